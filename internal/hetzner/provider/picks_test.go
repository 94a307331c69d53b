package provider_test

import (
	"testing"

	"github.com/settle/settle/internal/testbed"
)

func TestPickedAddressesAreNoDifference(t *testing.T) {
	testbed.TestPicks(t, "hcloud", `
resource "hcloud_network" "n" {
  name     = "n"
  ip_range = "10.0.0.0/16"
}
resource "hcloud_network_subnet" "s" {
  network_id   = hcloud_network.n.id
  type         = "cloud"
  network_zone = "eu-central"
  ip_range     = "10.0.1.0/24"
}
resource "hcloud_server" "s" {
  name        = "s"
  server_type = "cx23"
  image       = "ubuntu-24.04"
  location    = "fsn1"
}
resource "hcloud_server_network" "s" {
  server_id = hcloud_server.s.id
  subnet_id = hcloud_network_subnet.s.id
}
resource "hcloud_load_balancer" "b" {
  name               = "b"
  load_balancer_type = "lb11"
  location           = "fsn1"
}
resource "hcloud_floating_ip" "f" {
  type          = "ipv6"
  home_location = "fsn1"
}
resource "hcloud_zone" "z" {
  name = "settle-picks.org"
  mode = "primary"
}
resource "hcloud_zone_rrset" "hosts" {
  zone    = hcloud_zone.z.id
  name    = "@"
  type    = "AAAA"
  records = [{ value = hcloud_load_balancer.b.ipv6 }, { value = hcloud_server.s.ipv6_address },
    { value = "${hcloud_floating_ip.f.ip_address}2" }]
}
resource "hcloud_firewall" "f" {
  name = "f"
  rule {
    direction   = "in"
    protocol    = "icmp"
    source_ips  = ["${hcloud_server.s.ipv4_address}/32", "${hcloud_server_network.s.ip}/32",
      hcloud_server.s.ipv6_network, "192.0.2.0/24"]
    description = "for https://${hcloud_load_balancer.b.ipv4}:6443"
  }
}`, "10.0.0.0/16", "10.0.1.0/24")
}
