# A small cluster: pools of nodes in subnets of their own, behind firewalls that apply by label.
terraform {
  required_providers {
    hcloud = {
      source  = "hetznercloud/hcloud"
      version = "~> 1.45"
    }
  }
}

locals {
  labels = { cluster = var.name }
}

resource "hcloud_ssh_key" "admin" {
  name       = "${var.name}-admin"
  public_key = var.admin_key
  labels     = local.labels
}

resource "hcloud_network" "cluster" {
  name     = var.name
  ip_range = "10.0.0.0/16"
  labels   = local.labels
}

resource "hcloud_firewall" "nodes" {
  name   = "${var.name}-nodes"
  labels = local.labels

  rule {
    description = "SSH from the office"
    direction   = "in"
    protocol    = "tcp"
    port        = "22"
    source_ips  = var.admin_ranges
  }

  rule {
    direction  = "in"
    protocol   = "icmp"
    source_ips = ["0.0.0.0/0", "::/0"]
  }

  apply_to {
    label_selector = "cluster=${var.name}"
  }
}

resource "hcloud_firewall" "ingress" {
  name   = "${var.name}-ingress"
  labels = local.labels

  dynamic "rule" {
    for_each = ["80", "443"]
    content {
      direction  = "in"
      protocol   = "tcp"
      port       = rule.value
      source_ips = ["0.0.0.0/0", "::/0"]
    }
  }

  apply_to {
    label_selector = "cluster=${var.name},pool=ingress"
  }
}

module "pool" {
  source   = "./modules/pool"
  for_each = var.pools

  name            = "${var.name}-${each.key}"
  labels          = merge(local.labels, { pool = each.key })
  location        = var.location
  network_id      = hcloud_network.cluster.id
  ip_range        = cidrsubnet(hcloud_network.cluster.ip_range, 8, each.value.subnet)
  ssh_key_id      = hcloud_ssh_key.admin.id
  size            = each.value.size
  server_type     = each.value.server_type
  volume_size     = each.value.volume_size
  fixed_addresses = each.value.fixed_addresses
  domain          = var.domain
}

output "nodes" {
  description = "The addresses of each pool's nodes."
  value       = { for name, pool in module.pool : name => pool.nodes }
}

# settle check requires every output named ok_* to be true.
output "ok_each_node_in_its_subnet" {
  value = alltrue(flatten([
    for name, pool in module.pool : [
      for node in pool.nodes : cidrhost("${node.private}/24", 0) == cidrhost(pool.ip_range, 0)
    ]
  ]))
}
