resource "ionoscloud_server" "it" {
  datacenter_id  = ionoscloud_datacenter.main.id
  location       = "de/fra"
  name           = "server"
  cores          = 1
  ram            = 1024
  image_name     = "ubuntu:latest"
  image_password = "Sample12345"
  allow_replace  = true
  volume {
    name      = "server"
    disk_type = "SSD"
    size      = 10
  }
  nic {
    name = "server"
    lan  = ionoscloud_lan.private.id
  }
}

vary "ionoscloud_server.it" "parts" {
  step {
    name                = "renamed"
    security_groups_ids = [ionoscloud_nsg.web.id]
    volume {
      name      = "renamed"
      disk_type = "SSD"
      size      = 10
    }
    nic {
      name                = "server"
      lan                 = ionoscloud_lan.private.id
      dhcp                = true
      firewall_active     = true
      security_groups_ids = [ionoscloud_nsg.web.id]
      firewall {
        name             = "ssh"
        protocol         = "TCP"
        port_range_start = 22
        port_range_end   = 22
        source_ip        = "0.0.0.0/0"
        source_mac       = "02:00:00:00:00:0a"
      }
    }
  }
  step {
    nic {
      name = "server"
      lan  = ionoscloud_lan.private.id
      firewall {
        protocol  = "ICMP"
        icmp_type = "8"
        icmp_code = "0"
        type      = "EGRESS"
        target_ip = "192.0.2.1"
      }
      firewall { protocol = "UDP" }
    }
  }
}

vary "ionoscloud_server.it" "power" {
  sticks = true
  step { vm_state = "SHUTOFF" }
  step { vm_state = "RUNNING" }
}

vary "ionoscloud_server.it" "settings" {
  sticks = true
  step {
    hostname = "web"
    volume {
      name                = "server"
      disk_type           = "SSD"
      size                = 10
      bus                 = "IDE"
      licence_type        = "other"
      expose_serial       = true
      require_legacy_bios = true
    }
    nic {
      name            = "six"
      lan             = ionoscloud_lan.six.id
      firewall_type   = "EGRESS"
      ips             = [ionoscloud_ipblock.nics.ips[3]]
      dhcpv6          = false
      ipv6_cidr_block = replace(ionoscloud_lan.six.ipv6_cidr_block, "::/64", ":a::/80")
      ipv6_ips        = [replace(ionoscloud_lan.six.ipv6_cidr_block, "::/64", ":a::5")]
    }
  }
}

vary "ionoscloud_server.it" "fixed" {
  replaces = true
  final    = true
  step {
    image_name        = "debian:12"
    ssh_keys          = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"]
    availability_zone = "ZONE_1"
    volume {
      name              = "server"
      disk_type         = "SSD"
      size              = 10
      availability_zone = "ZONE_2"
      user_data         = "aGVsbG8="
      backup_unit_id    = ionoscloud_backup_unit.disks.id
    }
    nic {
      name = "server"
      lan  = ionoscloud_lan.private.id
      mac  = "02:00:00:00:00:02"
    }
  }
  step {
    image_name = null
    boot_image = data.ionoscloud_image.old.id
    volume {
      name      = "server"
      disk_type = "SSD"
      size      = 10
      user_data = "Ynll"
    }
    nic {
      name = "server"
      lan  = ionoscloud_lan.private.id
      mac  = "02:00:00:00:00:03"
    }
  }
}

vary "ionoscloud_server.it" "cdrom" {
  sticks = true
  step { boot_cdrom = data.ionoscloud_image.cdrom.id }
}

vary "ionoscloud_server.it" "old_places" {
  replaces = true
  final    = true
  step {
    image_name     = "debian:12"
    image_password = null
    ssh_key_path   = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"]
    volume {
      name           = "server"
      disk_type      = "SSD"
      size           = 10
      image_password = "Other12345"
      ssh_key_path   = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC"]
      ssh_keys       = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"]
    }
  }
}

vary "ionoscloud_server.it" "size" {
  step {
    cores           = 2
    ram             = 2048
    nic_multi_queue = true
    label {
      key   = "role"
      value = "web"
    }
  }
  step {
    label {
      key   = "role"
      value = "db"
    }
    label {
      key   = "tier"
      value = "one"
    }
  }
}

vary "ionoscloud_server.it" "growth" {
  final = true
  step {
    volume {
      name      = "server"
      disk_type = "SSD"
      size      = 20
    }
  }
}

vary "ionoscloud_server.it" "family" {
  sticks = true
  step { cpu_family = "AMD_EPYC" }
}

vary "ionoscloud_server.it" "type" {
  replaces = true
  final    = true
  step {
    type          = "cube"
    template_uuid = data.ionoscloud_template.small.id
    cores         = null
    ram           = null
    volume { disk_type = "DAS" }
  }
}

data "ionoscloud_server" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_server.it.id
}

resource "ionoscloud_server" "it_bare" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "bare"
  cores         = 1
  ram           = 1024
}

vary "ionoscloud_server.it_bare" "blocks" {
  sticks = true
  step {
    volume {
      name         = "late"
      disk_type    = "HDD"
      size         = 5
      licence_type = "OTHER"
    }
    nic {
      name = "late"
      lan  = ionoscloud_lan.private.id
      firewall { protocol = "ANY" }
    }
  }
}

data "ionoscloud_servers" "it" {
  datacenter_id = ionoscloud_server.it.datacenter_id
  filter {
    name  = "cores"
    value = "1"
  }
  depends_on = [ionoscloud_server.host]
}
