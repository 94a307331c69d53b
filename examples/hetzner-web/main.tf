# A web site: private servers behind a load balancer, with its DNS and a managed certificate.
terraform {
  required_providers {
    hcloud = {
      source  = "hetznercloud/hcloud"
      version = "~> 1.54"
    }
  }
}

variable "domain" {
  type    = string
  default = "settle-demo.org"
}

variable "servers" {
  type    = number
  default = 2
}

resource "hcloud_network" "web" {
  name     = "web"
  ip_range = "10.0.0.0/16"
}

resource "hcloud_network_subnet" "web" {
  network_id   = hcloud_network.web.id
  type         = "cloud"
  network_zone = "eu-central"
  ip_range     = "10.0.1.0/24"
}

# No rule, so nothing comes in on the public side. The load balancer uses the network.
resource "hcloud_firewall" "closed" {
  name = "web-closed"
}

resource "hcloud_server" "web" {
  count = var.servers

  name         = "web-${count.index + 1}"
  server_type  = "cx23"
  image        = "ubuntu-24.04"
  location     = "nbg1"
  firewall_ids = [hcloud_firewall.closed.id]
  user_data    = "#cloud-config\npackages: [nginx]\n"

  public_net {
    ipv4_enabled = false
  }
}

resource "hcloud_server_network" "web" {
  count = var.servers

  server_id = hcloud_server.web[count.index].id
  subnet_id = hcloud_network_subnet.web.id
}

resource "hcloud_load_balancer" "web" {
  name               = "web"
  load_balancer_type = "lb11"
  location           = "nbg1"

  algorithm {
    type = "least_connections"
  }
}

resource "hcloud_load_balancer_network" "web" {
  load_balancer_id = hcloud_load_balancer.web.id
  subnet_id        = hcloud_network_subnet.web.id
}

# The API drops a private target when either side leaves the network, so it is replaced along with them.
resource "hcloud_load_balancer_target" "web" {
  count = var.servers

  load_balancer_id = hcloud_load_balancer_network.web.load_balancer_id
  type             = "server"
  server_id        = hcloud_server_network.web[count.index].server_id
  use_private_ip   = true

  lifecycle {
    replace_triggered_by = [hcloud_load_balancer_network.web.id, hcloud_server_network.web[count.index].id]
  }
}

resource "hcloud_load_balancer_service" "https" {
  load_balancer_id = hcloud_load_balancer.web.id
  protocol         = "https"
  destination_port = 80

  http {
    certificates  = [hcloud_managed_certificate.site.id]
    redirect_http = true
  }

  health_check {
    protocol = "http"
    port     = 80
    interval = 10
    timeout  = 5
    retries  = 3

    http {
      path         = "/"
      status_codes = ["2??"]
    }
  }

  # A certificate in use cannot be deleted, so replacing it takes the service along.
  # Changing its domain_names needs no replacement, and leaves no gap.
  lifecycle {
    replace_triggered_by = [hcloud_managed_certificate.site.type]
  }
}

resource "hcloud_zone" "site" {
  name = var.domain
  mode = "primary"
}

resource "hcloud_zone_rrset" "site" {
  for_each = { A = hcloud_load_balancer.web.ipv4, AAAA = hcloud_load_balancer.web.ipv6 }

  zone    = hcloud_zone.site.id
  name    = "@"
  type    = each.key
  ttl     = 300
  records = [{ value = each.value }]
}

resource "hcloud_zone_rrset" "www" {
  zone    = hcloud_zone.site.id
  name    = "www"
  type    = "CNAME"
  records = [{ value = "${var.domain}." }]
}

resource "hcloud_managed_certificate" "site" {
  name         = "site"
  domain_names = [hcloud_zone.site.name, "www.${hcloud_zone.site.name}"]
}

output "url" {
  value = "https://${var.domain}/"
}

output "name_servers" {
  description = "Delegate the domain to these."
  value       = hcloud_zone.site.authoritative_nameservers.assigned
}
