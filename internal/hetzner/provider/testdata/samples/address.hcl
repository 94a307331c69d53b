resource "hcloud_primary_ip" "it" {
  name     = "it"
  type     = "ipv4"
  location = "fsn1"
}

vary "hcloud_primary_ip.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_primary_ip.it" "name" {
  step { name = "renamed" }
}

vary "hcloud_primary_ip.it" "protection" {
  step { delete_protection = true }
  step { delete_protection = false }
}

resource "hcloud_server" "without_ipv4" {
  name        = "without-ipv4"
  server_type = "cx23"
  image       = "ubuntu-24.04"
  location    = "fsn1"

  public_net {
    ipv4_enabled = false
  }
}

vary "hcloud_primary_ip.it" "auto_delete" {
  step { auto_delete = true }
  step {
    auto_delete       = true
    delete_protection = true
  }
}

vary "hcloud_primary_ip.it" "assignee" {
  step {
    location      = null
    assignee_id   = hcloud_server.without_ipv4.id
    assignee_type = "server"
  }
}

vary "hcloud_primary_ip.it" "location" {
  replaces = true
  step {
    location   = null
    datacenter = "nbg1-dc3"
  }
}

data "hcloud_primary_ip" "it" {
  ip_address = hcloud_primary_ip.it.ip_address
}

data "hcloud_primary_ips" "it" {
  depends_on = [hcloud_primary_ip.it]
}

resource "hcloud_floating_ip" "it" {
  type          = "ipv4"
  home_location = "fsn1"
}

vary "hcloud_floating_ip.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_floating_ip.it" "protection" {
  step { delete_protection = true }
  step { delete_protection = false }
}

vary "hcloud_floating_ip.it" "name" {
  sticks = true
  step { name = "one" }
  step { name = "two" }
}

vary "hcloud_floating_ip.it" "description" {
  step { description = "one" }
  step { description = "two" }
}

vary "hcloud_floating_ip.it" "server" {
  step { server_id = hcloud_server.a.id }
  step { server_id = hcloud_server.b.id }
}

data "hcloud_floating_ip" "it" {
  id = hcloud_floating_ip.it.id
}

data "hcloud_floating_ips" "it" {
  depends_on = [hcloud_floating_ip.it]
}

resource "hcloud_floating_ip" "it_assigned" {
  name      = "assigned"
  type      = "ipv6"
  server_id = hcloud_server.a.id
}

resource "hcloud_floating_ip" "a" {
  name          = "a"
  type          = "ipv4"
  home_location = "fsn1"
}

resource "hcloud_floating_ip_assignment" "it" {
  floating_ip_id = hcloud_floating_ip.a.id
  server_id      = hcloud_server.a.id
}

vary "hcloud_floating_ip_assignment.it" "server" {
  step { server_id = hcloud_server.b.id }
}

resource "hcloud_primary_ip" "named" {
  name     = "named"
  type     = "ipv4"
  location = "fsn1"
}

resource "hcloud_rdns" "it" {
  primary_ip_id = hcloud_primary_ip.named.id
  ip_address    = hcloud_primary_ip.named.ip_address
  dns_ptr       = "a.example.com"
}

vary "hcloud_rdns.it" "name" {
  step { dns_ptr = "b.example.com" }
}

resource "hcloud_rdns" "it_server" {
  server_id  = hcloud_server.a.id
  ip_address = hcloud_server.a.ipv6_address
  dns_ptr    = "c.example.com"
}

resource "hcloud_rdns" "it_floating_ip" {
  floating_ip_id = hcloud_floating_ip.a.id
  ip_address     = hcloud_floating_ip.a.ip_address
  dns_ptr        = "c.example.com"
}

resource "hcloud_rdns" "it_load_balancer" {
  load_balancer_id = hcloud_load_balancer.a.id
  ip_address       = hcloud_load_balancer.a.ipv4
  dns_ptr          = "c.example.com"
}
