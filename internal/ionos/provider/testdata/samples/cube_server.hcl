resource "ionoscloud_cube_server" "it" {
  datacenter_id  = ionoscloud_datacenter.main.id
  location       = "de/fra"
  name           = "cube_server"
  template_uuid  = data.ionoscloud_template.small.id
  image_name     = "ubuntu:latest"
  image_password = "Sample12345"
  allow_replace  = true
  volume {
    name      = "cube_server"
    disk_type = "DAS"
  }
  nic {
    name = "cube_server"
    lan  = ionoscloud_lan.private.id
  }
}

vary "ionoscloud_cube_server.it" "parts" {
  step {
    name                = "renamed"
    security_groups_ids = [ionoscloud_nsg.web.id]
    volume {
      name      = "renamed"
      disk_type = "DAS"
    }
    nic {
      name                = "cube_server"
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
      name = "cube_server"
      lan  = ionoscloud_lan.private.id
      firewall {
        protocol  = "ICMP"
        icmp_type = "8"
        icmp_code = "0"
        type      = "EGRESS"
        target_ip = "192.0.2.1"
      }
    }
  }
}

vary "ionoscloud_cube_server.it" "power" {
  sticks = true
  step { vm_state = "SUSPENDED" }
  step { vm_state = "RUNNING" }
}

vary "ionoscloud_cube_server.it" "settings" {
  sticks = true
  step {
    hostname = "web"
    volume {
      name                = "cube_server"
      disk_type           = "DAS"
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

vary "ionoscloud_cube_server.it" "fixed" {
  replaces = true
  final    = true
  step {
    image_name        = "debian:12"
    ssh_key_path      = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"]
    availability_zone = "AUTO"
    volume {
      name              = "cube_server"
      disk_type         = "DAS"
      availability_zone = "AUTO"
      user_data         = "aGVsbG8="
      backup_unit_id    = ionoscloud_backup_unit.disks.id
    }
    nic {
      name = "cube_server"
      lan  = ionoscloud_lan.private.id
      mac  = "02:00:00:00:00:02"
    }
  }
  step {
    image_name = null
    boot_image = data.ionoscloud_image.old.id
    volume {
      name      = "cube_server"
      disk_type = "DAS"
      user_data = "Ynll"
    }
    nic {
      name = "cube_server"
      lan  = ionoscloud_lan.private.id
      mac  = "02:00:00:00:00:03"
    }
  }
}

vary "ionoscloud_cube_server.it" "cdrom" {
  sticks = true
  step { boot_cdrom = data.ionoscloud_image.cdrom.id }
}

vary "ionoscloud_cube_server.it" "old_places" {
  replaces = true
  final    = true
  step {
    image_name     = "debian:12"
    image_password = null
    volume {
      name           = "cube_server"
      disk_type      = "DAS"
      image_password = "Other12345"
      ssh_key_path   = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC"]
    }
  }
}

data "ionoscloud_cube_server" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_cube_server.it.id
}
