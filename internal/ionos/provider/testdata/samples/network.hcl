resource "ionoscloud_datacenter" "main" {
  name     = "main"
  location = "de/fra"
}

resource "ionoscloud_lan" "public" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "public"
  public        = true
}

resource "ionoscloud_lan" "private" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "private"
}

resource "ionoscloud_lan" "other" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "other"
}

resource "ionoscloud_datacenter" "it" {
  name     = "it"
  location = "de/fra"
}

vary "ionoscloud_datacenter.it" "name" {
  step {
    name                = "renamed"
    sec_auth_protection = true
  }
}

vary "ionoscloud_datacenter.it" "description" {
  sticks = true
  step { description = "one" }
  step { description = "two" }
}

vary "ionoscloud_datacenter.it" "location" {
  replaces = true
  step { location = "de/txl" }
}

data "ionoscloud_datacenter" "it" { id = ionoscloud_datacenter.it.id }

resource "ionoscloud_private_crossconnect" "it" {
  name     = "it"
  location = "de/fra"
}

vary "ionoscloud_private_crossconnect.it" "description" {
  step {
    name        = "renamed"
    description = "one"
  }
}

data "ionoscloud_private_crossconnect" "it" { id = ionoscloud_private_crossconnect.it.id }

resource "ionoscloud_private_crossconnect" "link" { name = "link" }

resource "ionoscloud_lan" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  name          = "it"
}

vary "ionoscloud_lan.it" "public" {
  step {
    name   = "renamed"
    public = true
  }
}

vary "ionoscloud_lan.it" "pcc" {
  step { pcc = ionoscloud_private_crossconnect.link.id }
}

vary "ionoscloud_lan.it" "ipv6" {
  sticks = true
  unseen = true
  step { ipv6_cidr_block = "AUTO" }
  step { ipv6_cidr_block = "" }
}

data "ionoscloud_lan" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_lan.it.id
}

resource "ionoscloud_ipblock" "it" {
  location = "de/fra"
  size     = 2
}

vary "ionoscloud_ipblock.it" "name" {
  step { name = "named" }
}

vary "ionoscloud_ipblock.it" "size" {
  replaces = true
  step { size = 3 }
}

data "ionoscloud_ipblock" "it" { id = ionoscloud_ipblock.it.id }

resource "ionoscloud_ipblock" "nics" {
  name     = "nics"
  location = "de/fra"
  size     = 6
}

resource "ionoscloud_server" "host" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "host"
  cores         = 1
  ram           = 1024
}

resource "ionoscloud_nic" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  server_id     = ionoscloud_server.host.id
  lan           = ionoscloud_lan.public.id
  name          = "it"
}

vary "ionoscloud_nic.it" "settings" {
  step {
    name            = "renamed"
    dhcp            = false
    firewall_active = true
  }
}

vary "ionoscloud_nic.it" "addresses" {
  sticks = true
  step {
    ips           = [ionoscloud_ipblock.nics.ips[0], ionoscloud_ipblock.nics.ips[1]]
    firewall_type = "EGRESS"
  }
}

vary "ionoscloud_nic.it" "lan" {
  step { lan = ionoscloud_lan.private.id }
}

vary "ionoscloud_nic.it" "mac" {
  replaces = true
  sticks   = true
  step { mac = "02:00:00:00:00:01" }
}

vary "ionoscloud_nic.it" "groups" {
  step { security_groups_ids = [ionoscloud_nsg.web.id] }
}

vary "ionoscloud_nic.it" "flowlog" {
  final = true
  step {
    flowlog {
      name      = "log"
      bucket    = "logs"
      action    = "ALL"
      direction = "INGRESS"
    }
  }
  step {
    flowlog {
      name      = "renamed"
      bucket    = "logs"
      action    = "all"
      direction = "INGRESS"
    }
  }
}

data "ionoscloud_nic" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_server.host.id
  id            = ionoscloud_nic.it.id
}

resource "ionoscloud_lan" "six" {
  datacenter_id   = ionoscloud_datacenter.main.id
  name            = "six"
  public          = true
  ipv6_cidr_block = "AUTO"
}

vary "ionoscloud_nic.it" "ipv6" {
  step {
    lan             = ionoscloud_lan.six.id
    dhcpv6          = false
    ipv6_cidr_block = replace(ionoscloud_lan.six.ipv6_cidr_block, "::/64", ":a::/80")
    ipv6_ips        = [replace(ionoscloud_lan.six.ipv6_cidr_block, "::/64", ":a::5")]
  }
}

resource "ionoscloud_nic" "leader" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_server.host.id
  lan           = ionoscloud_lan.public.id
  name          = "leader"
  ips           = [ionoscloud_ipblock.nics.ips[2]]
}

resource "ionoscloud_ipfailover" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  lan_id        = ionoscloud_lan.public.id
  nicuuid       = ionoscloud_nic.leader.id
  ip            = ionoscloud_ipblock.nics.ips[2]
}

data "ionoscloud_ipfailover" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  lan_id        = ionoscloud_lan.public.id
  ip            = ionoscloud_ipfailover.it.ip
}

resource "ionoscloud_nsg" "web" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "web"
  description   = "web"
}

resource "ionoscloud_nsg" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  name          = "it"
  description   = "one"
}

vary "ionoscloud_nsg.it" "name" {
  step {
    name        = "renamed"
    description = "two"
  }
}

data "ionoscloud_nsg" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_nsg.it.id
}

resource "ionoscloud_datacenter" "secured" {
  name     = "secured"
  location = "de/fra"
}

resource "ionoscloud_nsg" "first" {
  datacenter_id = ionoscloud_datacenter.secured.id
  name          = "first"
  description   = "first"
}

resource "ionoscloud_nsg" "second" {
  datacenter_id = ionoscloud_datacenter.secured.id
  name          = "second"
  description   = "second"
}

resource "ionoscloud_datacenter_nsg_selection" "it" {
  datacenter_id = ionoscloud_datacenter.secured.id
  location      = "de/fra"
  nsg_id        = ionoscloud_nsg.first.id
}

vary "ionoscloud_datacenter_nsg_selection.it" "group" {
  step { nsg_id = ionoscloud_nsg.second.id }
}


resource "ionoscloud_firewall" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  server_id     = ionoscloud_server.host.id
  nic_id        = ionoscloud_nic.leader.id
  protocol      = "TCP"
}

vary "ionoscloud_firewall.it" "ports" {
  step {
    name             = "ssh"
    port_range_start = 22
    port_range_end   = 23
    source_mac       = "02:00:00:00:00:0A"
  }
}

vary "ionoscloud_firewall.it" "addresses" {
  sticks = true
  step {
    source_ip = "192.0.2.0/24"
    target_ip = "198.51.100.1"
    type      = "EGRESS"
  }
  step { source_ip = "0.0.0.0/0" }
}

vary "ionoscloud_firewall.it" "icmp" {
  replaces = true
  step {
    protocol  = "icmp"
    icmp_type = "0"
    icmp_code = "0"
  }
}

resource "ionoscloud_nsg_firewallrule" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  nsg_id        = ionoscloud_nsg.web.id
  protocol      = "TCP"
}

vary "ionoscloud_nsg_firewallrule.it" "ports" {
  step {
    name             = "ssh"
    port_range_start = 22
    port_range_end   = 23
    source_mac       = "02:00:00:00:00:0A"
  }
}

vary "ionoscloud_nsg_firewallrule.it" "addresses" {
  sticks = true
  step {
    source_ip = "192.0.2.0/24"
    target_ip = "198.51.100.1"
    type      = "EGRESS"
  }
  step { source_ip = "0.0.0.0/0" }
}

vary "ionoscloud_nsg_firewallrule.it" "icmp" {
  replaces = true
  step {
    protocol  = "icmp"
    icmp_type = "0"
    icmp_code = "0"
  }
}

data "ionoscloud_firewall" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_server.host.id
  nic_id        = ionoscloud_nic.leader.id
  id            = ionoscloud_firewall.it.id
}
