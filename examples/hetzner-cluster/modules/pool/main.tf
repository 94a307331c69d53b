# One pool of nodes. Fixed addresses and volumes outlive the replacement of a node.
terraform {
  required_providers {
    hcloud = { source = "hetznercloud/hcloud" }
  }
}

locals {
  nodes = toset([for i in range(var.size) : "${var.name}-${i + 1}"])
}

data "hcloud_location" "here" {
  name = var.location
}

resource "hcloud_network_subnet" "pool" {
  network_id   = var.network_id
  type         = "cloud"
  network_zone = data.hcloud_location.here.network_zone
  ip_range     = var.ip_range
}

resource "hcloud_placement_group" "pool" {
  name   = var.name
  type   = "spread"
  labels = var.labels
}

resource "hcloud_primary_ip" "node" {
  for_each = var.fixed_addresses ? local.nodes : []

  name        = each.key
  type        = "ipv4"
  location    = var.location
  auto_delete = false
  labels      = var.labels
}

resource "hcloud_rdns" "node" {
  for_each = hcloud_primary_ip.node

  primary_ip_id = each.value.id
  ip_address    = each.value.ip_address
  dns_ptr       = "${each.key}.${var.domain}"
}

resource "hcloud_server" "node" {
  for_each = local.nodes

  name               = each.key
  server_type        = var.server_type
  image              = "ubuntu-24.04"
  location           = var.location
  ssh_keys           = [var.ssh_key_id]
  placement_group_id = hcloud_placement_group.pool.id
  labels             = var.labels
  user_data          = "#cloud-config\n${yamlencode({ fqdn = "${each.key}.${var.domain}", package_upgrade = true })}"

  public_net {
    ipv4 = var.fixed_addresses ? hcloud_primary_ip.node[each.key].id : null
  }
}

# A resource of its own, so that the engine detaches a node before it replaces the subnet.
resource "hcloud_server_network" "node" {
  for_each = local.nodes

  server_id = hcloud_server.node[each.key].id
  subnet_id = hcloud_network_subnet.pool.id
}

resource "hcloud_volume" "data" {
  for_each = var.volume_size > 0 ? local.nodes : []

  name     = "${each.key}-data"
  size     = var.volume_size
  location = var.location
  format   = "ext4"
  labels   = var.labels
}

resource "hcloud_volume_attachment" "data" {
  for_each = hcloud_volume.data

  volume_id = each.value.id
  server_id = hcloud_server.node[each.key].id
  automount = true
}

output "ip_range" {
  value = hcloud_network_subnet.pool.ip_range
}

output "nodes" {
  value = { for name, node in hcloud_server.node : name => { public = node.ipv4_address, private = hcloud_server_network.node[name].ip } }
}
