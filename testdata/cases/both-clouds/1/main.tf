terraform {
  required_providers {
    hcloud     = { source = "hetznercloud/hcloud" }
    ionoscloud = { source = "ionos-cloud/ionoscloud" }
  }
}

resource "hcloud_server" "web" {
  name        = "web"
  server_type = "cx23"
  image       = "ubuntu-24.04"
  location    = "fsn1"
}

resource "ionoscloud_datacenter" "data" {
  name     = "data"
  location = "de/fra"
}

resource "ionoscloud_lan" "public" {
  datacenter_id = ionoscloud_datacenter.data.id
  public        = true
}

resource "ionoscloud_server" "database" {
  datacenter_id = ionoscloud_datacenter.data.id
  name          = "database"
  cores         = 1
  ram           = 1024

  nic {
    lan             = ionoscloud_lan.public.id
    firewall_active = true

    firewall {
      protocol  = "ANY"
      source_ip = hcloud_server.web.ipv4_address
    }
  }
}

resource "hcloud_firewall" "from_database" {
  name = "from-database"

  rule {
    direction  = "in"
    protocol   = "icmp"
    source_ips = ["${ionoscloud_server.database.primary_ip}/32"]
  }
}

output "ok_rule_names_the_other_cloud" {
  value = ionoscloud_server.database.nic[0].firewall[0].source_ip == hcloud_server.web.ipv4_address
}
