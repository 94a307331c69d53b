# Every resource type, mostly twice: with the least and with the most arguments.

terraform {
  required_providers {
    hcloud = { source = "hetznercloud/hcloud" }
  }
}

variable "certificates" {
  type = list(object({ certificate = string, key = string }))
}

variable "stage" {
  default = "one"
}

locals {
  labels     = { stage = var.stage }
  password   = "Not-a-secret-1"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEy1q/atefv1q7zK/MJp2FzSZR7UuIW1hp8kGu3wpbop"
}

resource "hcloud_ssh_key" "key" {
  name       = "key"
  public_key = "${local.public_key} someone@example.org\n"
  labels     = local.labels
}

resource "hcloud_placement_group" "least" {
  name = "least"
  type = "spread"
}

resource "hcloud_network" "least" {
  name     = "least"
  ip_range = "192.168.0.0/16"
}

resource "hcloud_network" "most" {
  name                     = "most"
  ip_range                 = "10.0.0.0/16"
  labels                   = local.labels
  delete_protection        = false
  expose_routes_to_vswitch = true
}

resource "hcloud_network_subnet" "cloud" {
  network_id   = hcloud_network.most.id
  type         = "cloud"
  network_zone = "eu-central"
  ip_range     = "10.0.1.0/24"
}

resource "hcloud_network_subnet" "server" {
  network_id   = hcloud_network.least.id
  type         = "server"
  network_zone = "eu-central"
  ip_range     = "192.168.1.0/24"
}

resource "hcloud_network_route" "default" {
  network_id  = hcloud_network.most.id
  destination = "0.0.0.0/0"
  gateway     = "10.0.1.10"
}

resource "hcloud_primary_ip" "four" {
  name        = "four"
  type        = "ipv4"
  location    = "fsn1"
  auto_delete = false
  labels      = local.labels
}

resource "hcloud_primary_ip" "six" {
  name     = "six"
  type     = "ipv6"
  location = "hel1"
}

resource "hcloud_firewall" "least" {
  name = "least"
}

# Its labels stay as they are: on any update, the official provider drops a rule
# whose addresses are not spelled as the API spells them.
resource "hcloud_firewall" "direct" {
  name   = "direct"
  labels = {}
  rule {
    direction  = "in"
    protocol   = "icmp"
    source_ips = ["192.0.2.1", "2001:DB8::/48"]
  }
}

resource "hcloud_firewall" "most" {
  name   = "most"
  labels = local.labels
  rule {
    description = "ssh"
    direction   = "in"
    protocol    = "tcp"
    port        = "22"
    source_ips  = ["0.0.0.0/0", "::/0"]
  }
  rule {
    direction       = "out"
    protocol        = "udp"
    port            = "any"
    destination_ips = ["198.51.100.0/24"]
  }
  apply_to {
    label_selector = "role=none"
  }
  apply_to {
    server = hcloud_server.least.id
  }
}

resource "hcloud_firewall_attachment" "least" {
  firewall_id     = hcloud_firewall.least.id
  server_ids      = [hcloud_server.least.id]
  label_selectors = ["role=none"]
}

resource "hcloud_server" "least" {
  name        = "least"
  server_type = "cx23"
  image       = "ubuntu-24.04"
}

resource "hcloud_server" "most" {
  name                     = "most"
  server_type              = "cx23"
  image                    = "161547269"
  location                 = "fsn1"
  labels                   = local.labels
  user_data                = "#cloud-config\n"
  ssh_keys                 = [hcloud_ssh_key.key.id]
  firewall_ids             = [hcloud_firewall.direct.id]
  placement_group_id       = hcloud_placement_group.least.id
  backups                  = true
  keep_disk                = true
  iso                      = "virtio-win-0.1.285.iso"
  rescue                   = "linux64"
  allow_deprecated_images  = true
  shutdown_before_deletion = true
  delete_protection        = false
  rebuild_protection       = false
  public_net {
    ipv4         = hcloud_primary_ip.four.id
    ipv6_enabled = false
  }
  network {
    network_id = hcloud_network_subnet.cloud.network_id
    ip         = "10.0.1.10"
    alias_ips  = ["10.0.1.11"]
  }
  timeouts {
    create = "20m"
  }
}

resource "hcloud_server" "private" {
  name                       = "private"
  server_type                = "cax11"
  image                      = "debian-13"
  location                   = "nbg1"
  labels                     = {}
  user_data                  = ""
  ssh_keys                   = [hcloud_ssh_key.key.name]
  ignore_remote_firewall_ids = true
  public_net {
    ipv4_enabled = false
    ipv6_enabled = false
  }
  network {
    subnet_id = hcloud_network_subnet.server.id
    alias_ips = []
  }
}

resource "hcloud_server_network" "least" {
  server_id = hcloud_server.least.id
  subnet_id = hcloud_network_subnet.server.id
}

resource "hcloud_server_network" "most" {
  server_id  = hcloud_server.least.id
  network_id = hcloud_network_subnet.cloud.network_id
  ip         = "10.0.1.20"
  alias_ips  = ["10.0.1.22", "10.0.1.21"]
}

resource "hcloud_snapshot" "least" {
  server_id = hcloud_server.least.id
}

resource "hcloud_snapshot" "most" {
  server_id   = hcloud_server.most.id
  description = "most"
  labels      = local.labels
}

resource "hcloud_volume" "least" {
  name     = "least"
  size     = 10
  location = "fsn1"
}

resource "hcloud_volume" "most" {
  name              = "most"
  size              = 20
  server_id         = hcloud_server.most.id
  automount         = true
  format            = "ext4"
  labels            = local.labels
  delete_protection = false
}

resource "hcloud_volume_attachment" "least" {
  volume_id = hcloud_volume.least.id
  server_id = hcloud_server.least.id
}

resource "hcloud_floating_ip" "least" {
  type          = "ipv6"
  home_location = "fsn1"
}

resource "hcloud_floating_ip" "most" {
  name        = "most"
  type        = "ipv4"
  server_id   = hcloud_server.most.id
  description = "most"
  labels      = local.labels
}

resource "hcloud_floating_ip_assignment" "least" {
  floating_ip_id = hcloud_floating_ip.least.id
  server_id      = hcloud_server.least.id
}

resource "hcloud_rdns" "server" {
  server_id  = hcloud_server.least.id
  ip_address = hcloud_server.least.ipv6_address
  dns_ptr    = "server.example.org"
}

resource "hcloud_rdns" "primary_ip" {
  primary_ip_id = hcloud_primary_ip.four.id
  ip_address    = hcloud_primary_ip.four.ip_address
  dns_ptr       = "primary.example.org"
}

resource "hcloud_rdns" "floating_ip" {
  floating_ip_id = hcloud_floating_ip.most.id
  ip_address     = hcloud_floating_ip.most.ip_address
  dns_ptr        = "floating.example.org"
}

resource "hcloud_rdns" "load_balancer" {
  load_balancer_id = hcloud_load_balancer.least.id
  ip_address       = hcloud_load_balancer.least.ipv4
  dns_ptr          = "balancer.example.org"
}

resource "hcloud_certificate" "least" {
  name        = "least"
  certificate = var.certificates[0].certificate
  private_key = var.certificates[0].key
}

resource "hcloud_uploaded_certificate" "most" {
  name        = "most"
  certificate = var.certificates[1].certificate
  private_key = var.certificates[1].key
  labels      = local.labels
}

resource "hcloud_managed_certificate" "managed" {
  name         = "managed"
  domain_names = [hcloud_zone.least.name, "*.${hcloud_zone.least.name}"]
}

resource "hcloud_load_balancer" "least" {
  name               = "least"
  load_balancer_type = "lb11"
  network_zone       = "eu-central"
}

resource "hcloud_load_balancer" "most" {
  name               = "most"
  load_balancer_type = "lb21"
  location           = "nbg1"
  labels             = local.labels
  algorithm {
    type = "least_connections"
  }
  target {
    type      = "server"
    server_id = hcloud_server.least.id
  }
}

resource "hcloud_load_balancer_network" "least" {
  load_balancer_id = hcloud_load_balancer.least.id
  subnet_id        = hcloud_network_subnet.server.id
}

resource "hcloud_load_balancer_network" "most" {
  load_balancer_id        = hcloud_load_balancer.most.id
  network_id              = hcloud_network_subnet.cloud.network_id
  ip                      = "10.0.1.30"
  enable_public_interface = true
}

resource "hcloud_load_balancer_service" "tcp" {
  load_balancer_id = hcloud_load_balancer.least.id
  protocol         = "tcp"
  listen_port      = 22
  destination_port = 2222
}

resource "hcloud_load_balancer_service" "http" {
  load_balancer_id = hcloud_load_balancer.least.id
  protocol         = "http"
}

resource "hcloud_load_balancer_service" "https" {
  load_balancer_id = hcloud_load_balancer.most.id
  protocol         = "https"
  listen_port      = 443
  destination_port = 8080
  proxyprotocol    = true
  http {
    certificates    = [hcloud_uploaded_certificate.most.id, hcloud_managed_certificate.managed.id]
    redirect_http   = true
    sticky_sessions = true
    cookie_name     = "session"
    cookie_lifetime = 600
    timeout_idle    = 90
  }
  health_check {
    protocol = "http"
    port     = 8081
    interval = 10
    timeout  = 5
    retries  = 2
    http {
      domain       = "example.org"
      path         = "/health"
      response     = "ok"
      status_codes = ["200", "3??"]
      tls          = true
    }
  }
}

resource "hcloud_load_balancer_target" "server" {
  load_balancer_id = hcloud_load_balancer_network.least.load_balancer_id
  type             = "server"
  server_id        = hcloud_server.private.id
  use_private_ip   = true
}

resource "hcloud_load_balancer_target" "selector" {
  load_balancer_id = hcloud_load_balancer.least.id
  type             = "label_selector"
  label_selector   = "stage"
}

resource "hcloud_load_balancer_target" "ip" {
  load_balancer_id = hcloud_load_balancer.least.id
  type             = "ip"
  ip               = "192.0.2.80"
}

resource "hcloud_zone" "least" {
  name = "example.org"
  mode = "primary"
}

resource "hcloud_zone" "most" {
  name              = "example.net"
  mode              = "secondary"
  ttl               = 600
  labels            = local.labels
  delete_protection = false
  primary_nameservers = [
    { address = "192.0.2.53" },
    { address = "192.0.2.54", port = 5353, tsig_algorithm = "hmac-sha256", tsig_key = base64encode(local.password) },
  ]
}

resource "hcloud_zone_rrset" "least" {
  zone    = hcloud_zone.least.name
  name    = "www"
  type    = "A"
  records = [{ value = "192.0.2.2" }, { value = "192.0.2.1" }]
}

resource "hcloud_zone_rrset" "most" {
  zone              = hcloud_zone.least.id
  name              = "@"
  type              = "TXT"
  ttl               = 120
  labels            = local.labels
  change_protection = false
  records           = [{ value = "\"v=spf1 -all\"", comment = "no mail" }]
}

resource "hcloud_zone_record" "least" {
  zone  = hcloud_zone.least.name
  name  = "@"
  type  = "MX"
  value = "10 mail.example.org."
}

resource "hcloud_zone_record" "most" {
  zone    = hcloud_zone.least.name
  name    = "six"
  type    = "AAAA"
  value   = "2001:db8::6"
  comment = "most"
}

resource "hcloud_storage_box" "least" {
  name             = "least"
  storage_box_type = "bx11"
  location         = "fsn1"
  password         = local.password
}

resource "hcloud_storage_box" "most" {
  name              = "most"
  storage_box_type  = "bx21"
  location          = "hel1"
  password          = local.password
  ssh_keys          = [local.public_key]
  labels            = local.labels
  delete_protection = false
  access_settings   = { ssh_enabled = true, zfs_enabled = true }
  snapshot_plan     = { max_snapshots = 3, hour = 0, minute = 30, day_of_week = 0 }
}

resource "hcloud_storage_box_snapshot" "least" {
  storage_box_id = hcloud_storage_box.least.id
}

resource "hcloud_storage_box_snapshot" "most" {
  storage_box_id = hcloud_storage_box.most.id
  description    = "most"
  labels         = local.labels
}

resource "hcloud_storage_box_subaccount" "least" {
  storage_box_id = hcloud_storage_box.least.id
  home_directory = "least"
  password       = local.password
}

resource "hcloud_storage_box_subaccount" "most" {
  storage_box_id  = hcloud_storage_box.most.id
  name            = "most"
  home_directory  = "users/most/"
  password        = local.password
  description     = "most"
  labels          = local.labels
  access_settings = { readonly = true, samba_enabled = true }
}
