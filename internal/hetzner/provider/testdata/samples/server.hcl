resource "hcloud_server" "it" {
  name        = "it"
  server_type = "cx23"
  image       = "ubuntu-24.04"
  location    = "fsn1"
}

vary "hcloud_server.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_server.it" "name" {
  step { name = "renamed" }
}

resource "hcloud_placement_group" "a" {
  name = "a"
  type = "spread"
}

resource "hcloud_placement_group" "b" {
  name = "b"
  type = "spread"
}

resource "hcloud_primary_ip" "v4" {
  name     = "v4"
  type     = "ipv4"
  location = "fsn1"
}

resource "hcloud_primary_ip" "other" {
  name     = "other"
  type     = "ipv4"
  location = "fsn1"
}

resource "hcloud_primary_ip" "v6" {
  name     = "v6"
  type     = "ipv6"
  location = "fsn1"
}

vary "hcloud_server.it" "protection" {
  step {
    delete_protection  = true
    rebuild_protection = true
  }
}

vary "hcloud_server.it" "backups" {
  step { backups = true }
}

vary "hcloud_server.it" "type" {
  sticks = true
  step {
    server_type = "cx33"
    keep_disk   = true
  }
  step {
    server_type = "cpx22"
    keep_disk   = true
  }
}

vary "hcloud_server.it" "image" {
  replaces = true
  step { image = "debian-12" }
}

vary "hcloud_server.it" "location" {
  replaces = true
  step { location = "nbg1" }
  step {
    location   = null
    datacenter = "hel1-dc2"
  }
}

vary "hcloud_server.it" "ssh_keys" {
  replaces = true
  step { ssh_keys = [hcloud_ssh_key.a.name] }
}

vary "hcloud_server.it" "user_data" {
  replaces = true
  step { user_data = "#cloud-config\n" }
  step { user_data = "#!/bin/sh\n" }
}

vary "hcloud_server.it" "iso" {
  step { iso = "debian-13.3.0-amd64-netinst.iso" }
  step { iso = "122900" }
}

vary "hcloud_server.it" "rescue" {
  unseen = true
  step { rescue = "linux64" }
}

vary "hcloud_server.it" "placement_group" {
  step { placement_group_id = hcloud_placement_group.a.id }
  step { placement_group_id = hcloud_placement_group.b.id }
}

vary "hcloud_server.it" "firewalls" {
  step { firewall_ids = [hcloud_firewall.a.id] }
  step { firewall_ids = [hcloud_firewall.b.id] }
  step { firewall_ids = [] }
}

vary "hcloud_server.it" "power" {
  step { power_state = "off" }
  step { power_state = "running" }
}

vary "hcloud_server.it" "settings" {
  unseen = true
  step {
    shutdown_before_deletion   = true
    shutdown_timeout           = "2m"
    ignore_remote_firewall_ids = true
    allow_deprecated_images    = true
  }
  step { shutdown_timeout = "5s" }
}

vary "hcloud_server.it" "network" {
  step {
    network {
      subnet_id = hcloud_network_subnet.a.id
    }
  }
  step {
    network {
      network_id = hcloud_network_subnet.b.network_id
      ip         = "10.0.2.9"
      alias_ips  = ["10.0.2.10"]
    }
  }
  step {
    network {
      network_id = hcloud_network_subnet.b.network_id
      ip         = "10.0.2.9"
    }
    network {
      subnet_id = hcloud_network_subnet.c.id
    }
  }
}

vary "hcloud_server.it" "public_net" {
  step {
    public_net {
      ipv4         = hcloud_primary_ip.v4.id
      ipv6_enabled = false
    }
  }
  step {
    public_net {
      ipv4 = hcloud_primary_ip.other.id
      ipv6 = hcloud_primary_ip.v6.id
    }
  }
  step {
    public_net {
      ipv4_enabled = false
    }
  }
}

data "hcloud_server" "it" {
  id = hcloud_server.it.id
}

data "hcloud_servers" "it" {
  depends_on = [hcloud_server.it]
}

resource "hcloud_server" "it_rebuilds" {
  name                    = "it-rebuilds"
  server_type             = "cx23"
  image                   = "ubuntu-24.04"
  location                = "fsn1"
  rebuild_on_image_change = true
}

vary "hcloud_server.it_rebuilds" "image" {
  step { image = "debian-12" }
}

resource "hcloud_primary_ip" "fixed" {
  name     = "fixed"
  type     = "ipv4"
  location = "fsn1"
}

resource "hcloud_server" "it_has_all" {
  name                     = "it-has-all"
  server_type              = "cx23"
  image                    = "ubuntu-24.04"
  location                 = "fsn1"
  ssh_keys                 = [hcloud_ssh_key.a.id]
  firewall_ids             = [hcloud_firewall.a.id]
  backups                  = true
  shutdown_before_deletion = true

  public_net {
    ipv4 = hcloud_primary_ip.fixed.id
  }

  network {
    subnet_id = hcloud_network_subnet.a.id
    ip        = "10.0.1.50"
    alias_ips = ["10.0.1.51"]
  }
}
