package provider_test

import (
	"testing"

	"github.com/settle/settle/internal/testbed"
)

func TestPickedAddressesAreNoDifference(t *testing.T) {
	testbed.TestPicks(t, "ionoscloud", `
resource "ionoscloud_datacenter" "d" {
  name     = "d"
  location = "de/fra"
}
resource "ionoscloud_ipblock" "b" {
  name     = "b"
  location = "de/fra"
  size     = 1
}
resource "ionoscloud_lan" "l" {
  datacenter_id   = ionoscloud_datacenter.d.id
  name            = "l"
  ipv6_cidr_block = "AUTO"
}
resource "ionoscloud_server" "s" {
  datacenter_id = ionoscloud_datacenter.d.id
  name          = "s"
  cores         = 1
  ram           = 1024
}
resource "ionoscloud_nic" "n" {
  datacenter_id = ionoscloud_datacenter.d.id
  server_id     = ionoscloud_server.s.id
  lan           = ionoscloud_lan.l.id
  name          = "n"
}
resource "ionoscloud_firewall" "f" {
  datacenter_id = ionoscloud_datacenter.d.id
  server_id     = ionoscloud_server.s.id
  nic_id        = ionoscloud_nic.n.id
  protocol      = "TCP"
  source_ip     = ionoscloud_ipblock.b.ips[0]
  name          = "${sort(ionoscloud_nic.n.ips)[0]}:22 [${sort(ionoscloud_nic.n.ipv6_ips)[0]}]:22 of-${
    ionoscloud_server.s.id}"
}`)
}
