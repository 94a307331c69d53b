resource "hcloud_network" "it" {
  name     = "it"
  ip_range = "10.9.0.0/24"
}

vary "hcloud_network.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_network.it" "name" {
  step { name = "renamed" }
}

vary "hcloud_network.it" "protection" {
  step { delete_protection = true }
  step { delete_protection = false }
}

vary "hcloud_network.it" "vswitch" {
  step { expose_routes_to_vswitch = true }
}

vary "hcloud_network.it" "range" {
  step { ip_range = "10.9.0.0/16" }
}

data "hcloud_network" "it" {
  name = hcloud_network.it.name
}

data "hcloud_networks" "it" {
  depends_on = [hcloud_network.it]
}

resource "hcloud_network_subnet" "it" {
  network_id   = hcloud_network.b.id
  type         = "cloud"
  network_zone = "eu-central"
  ip_range     = "10.1.7.0/24"
}

vary "hcloud_network_subnet.it" "range" {
  replaces = true
  step { ip_range = "10.1.8.0/24" }
}

resource "hcloud_network_route" "it" {
  network_id  = hcloud_network.a.id
  destination = "10.100.0.0/24"
  gateway     = "10.0.1.9"
}

vary "hcloud_network_route.it" "gateway" {
  replaces = true
  step { gateway = "10.0.1.10" }
}

resource "hcloud_server_network" "it" {
  server_id = hcloud_server.a.id
  subnet_id = hcloud_network_subnet.a.id
}

vary "hcloud_server_network.it" "aliases" {
  step { alias_ips = ["10.0.1.20", "10.0.1.21"] }
  step { alias_ips = ["10.0.1.22"] }
}

vary "hcloud_server_network.it" "ip" {
  unseen   = true
  replaces = true
  step { ip = "10.0.1.30" }
  step {
    subnet_id  = null
    network_id = hcloud_network_subnet.b.network_id
    ip         = "10.0.2.30"
  }
}

resource "hcloud_network_subnet" "it_vswitch" {
  network_id   = hcloud_network.b.id
  type         = "vswitch"
  network_zone = "eu-central"
  ip_range     = "10.1.9.0/24"
  vswitch_id   = 4000
}

data "hcloud_network_members" "it" {
  network_id = hcloud_server_network.it.network_id
}
