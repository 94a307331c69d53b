vary "ionoscloud_server.it" "ionoscloud_vcpu_server.it" "ionoscloud_cube_server.it" "ionoscloud_gpu_server.it" "parts" {
  step {
    name                = "renamed"
    security_groups_ids = [ionoscloud_nsg.web.id]
    amend "volume" {
      name = "renamed"
    }
    amend "nic" {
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
    amend "nic" {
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

vary "ionoscloud_server.it" "ionoscloud_vcpu_server.it" "rules" {
  step {
    amend "nic" {
      firewall { protocol = "TCP" }
    }
  }
  step {
    amend "nic" {
      firewall { protocol = "ICMP" }
      firewall { protocol = "UDP" }
    }
  }
}

vary "ionoscloud_server.it" "ionoscloud_vcpu_server.it" "power" {
  sticks = true
  step { vm_state = "SHUTOFF" }
  step { vm_state = "RUNNING" }
}

vary "ionoscloud_cube_server.it" "power" {
  sticks = true
  step { vm_state = "SUSPENDED" }
  step { vm_state = "RUNNING" }
}

vary "ionoscloud_gpu_server.it" "power" {
  sticks = true
  step { vm_state = "SUSPENDED" }
  step { vm_state = "RUNNING" }
  step { vm_state = "PAUSED" }
  step { vm_state = "RUNNING" }
}

vary "ionoscloud_server.it" "ionoscloud_vcpu_server.it" "ionoscloud_cube_server.it" "ionoscloud_gpu_server.it" "settings" {
  sticks = true
  step {
    hostname = "web"
    amend "volume" {
      bus                 = "IDE"
      licence_type        = "other"
      expose_serial       = true
      require_legacy_bios = true
    }
    amend "nic" {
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

vary "ionoscloud_server.it" "ionoscloud_vcpu_server.it" "fixed" {
  replaces = true
  final    = true
  step {
    image_name        = "debian:12"
    ssh_keys          = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"]
    availability_zone = "ZONE_1"
    amend "volume" {
      availability_zone = "ZONE_2"
      user_data         = "aGVsbG8="
      backup_unit_id    = ionoscloud_backup_unit.disks.id
    }
    amend "nic" {
      mac = "02:00:00:00:00:02"
    }
  }
  step {
    image_name = null
    boot_image = data.ionoscloud_image.old.id
    amend "volume" {
      user_data = "Ynll"
    }
    amend "nic" {
      mac = "02:00:00:00:00:03"
    }
  }
}

vary "ionoscloud_cube_server.it" "ionoscloud_gpu_server.it" "fixed" {
  replaces = true
  final    = true
  step {
    image_name        = "debian:12"
    ssh_key_path      = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"]
    availability_zone = "AUTO"
    amend "volume" {
      availability_zone = "AUTO"
      user_data         = "aGVsbG8="
      backup_unit_id    = ionoscloud_backup_unit.disks.id
    }
    amend "nic" {
      mac = "02:00:00:00:00:02"
    }
  }
  step {
    image_name = null
    boot_image = data.ionoscloud_image.old.id
    amend "volume" {
      user_data = "Ynll"
    }
    amend "nic" {
      mac = "02:00:00:00:00:03"
    }
  }
}

vary "ionoscloud_server.it" "ionoscloud_vcpu_server.it" "ionoscloud_cube_server.it" "cdrom" {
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
    amend "volume" {
      image_password = "Other12345"
      ssh_key_path   = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC"]
      ssh_keys       = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"]
    }
  }
}

vary "ionoscloud_cube_server.it" "old_places" {
  replaces = true
  final    = true
  step {
    image_name     = "debian:12"
    image_password = null
    amend "volume" {
      image_password = "Other12345"
      ssh_key_path   = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC"]
    }
  }
}

vary "ionoscloud_server.it" "ionoscloud_vcpu_server.it" "size" {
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

vary "ionoscloud_server.it" "ionoscloud_vcpu_server.it" "growth" {
  final = true
  step {
    amend "volume" {
      size = 20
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
