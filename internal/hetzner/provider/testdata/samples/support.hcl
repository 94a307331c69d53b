# What the resources under test refer to.

resource "hcloud_server" "a" {
  name        = "a"
  server_type = "cx23"
  image       = "ubuntu-24.04"
  location    = "fsn1"
}

resource "hcloud_server" "b" {
  name        = "b"
  server_type = "cx23"
  image       = "ubuntu-24.04"
  location    = "fsn1"
}

resource "hcloud_ssh_key" "a" {
  name       = "a"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"
}

resource "hcloud_network" "a" {
  name     = "a"
  ip_range = "10.0.0.0/16"
}

resource "hcloud_network_subnet" "a" {
  network_id   = hcloud_network.a.id
  type         = "cloud"
  network_zone = "eu-central"
  ip_range     = "10.0.1.0/24"
}

resource "hcloud_network_subnet" "b" {
  network_id   = hcloud_network.a.id
  type         = "cloud"
  network_zone = "eu-central"
  ip_range     = "10.0.2.0/24"
}

resource "hcloud_network" "b" {
  name     = "b"
  ip_range = "10.1.0.0/16"
}

resource "hcloud_network_subnet" "c" {
  network_id   = hcloud_network.b.id
  type         = "cloud"
  network_zone = "eu-central"
  ip_range     = "10.1.1.0/24"
}

resource "hcloud_firewall" "a" {
  name = "a"
}

resource "hcloud_firewall" "b" {
  name = "b"
}

resource "hcloud_load_balancer" "a" {
  name               = "a"
  load_balancer_type = "lb11"
  location           = "fsn1"
}

resource "hcloud_zone" "a" {
  name = "settle-samples.org"
  mode = "primary"
}
