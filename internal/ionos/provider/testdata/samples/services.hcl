resource "ionoscloud_lan" "services_ipv6" {
  datacenter_id   = ionoscloud_datacenter.services.id
  name            = "services with IPv6"
  ipv6_cidr_block = "AUTO"
}

resource "ionoscloud_vpn_ipsec_gateway" "it" {
  name       = "sites"
  location   = "de/fra"
  gateway_ip = ionoscloud_ipblock.services.ips[0]
  version    = "IKEv2"
  connections {
    datacenter_id = ionoscloud_datacenter.services.id
    lan_id        = ionoscloud_lan.services_ipv6.id
    ipv4_cidr     = "192.168.8.2/24"
  }
}

vary "ionoscloud_vpn_ipsec_gateway.it" "ionoscloud_vpn_wireguard_gateway.it" "settings" {
  sticks = true
  step {
    description = "For the office"
    tier        = "ENHANCED"
    amend "connections" { ipv6_cidr = "2001:db8::2/80" }
    maintenance_window {
      day_of_the_week = "Wednesday"
      time            = "23:00:00"
    }
  }
}

resource "ionoscloud_vpn_ipsec_tunnel" "it" {
  name                = "branch"
  location            = "de/fra"
  gateway_id          = ionoscloud_vpn_ipsec_gateway.it.id
  remote_host         = "vpn.branch.example"
  cloud_network_cidrs = ["192.168.8.0/24"]
  peer_network_cidrs  = ["172.17.0.0/16", "172.16.0.0/16"]
  auth {
    method  = "PSK"
    psk_key = "SampleSecretSampleSecretSample01"
  }
  ike {}
  esp {}
}

vary "ionoscloud_vpn_ipsec_tunnel.it" "encryption" {
  step {
    ike {
      diffie_hellman_group = "19-ECP256"
      encryption_algorithm = "AES128"
      integrity_algorithm  = "SHA384"
      lifetime             = 7200
    }
    esp {
      diffie_hellman_group = "20-ECP384"
      encryption_algorithm = "AES256-CTR"
      integrity_algorithm  = "SHA512"
      lifetime             = 3600
    }
  }
}

resource "ionoscloud_vpn_wireguard_gateway" "it" {
  name                = "travellers"
  location            = "de/fra"
  gateway_ip          = ionoscloud_ipblock.services.ips[1]
  interface_ipv4_cidr = "172.30.0.1/24"
  private_key         = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAE="
  connections {
    ipv4_cidr     = "192.168.8.3/24"
    datacenter_id = ionoscloud_datacenter.services.id
    lan_id        = ionoscloud_lan.services_ipv6.id
  }
}

vary "ionoscloud_vpn_wireguard_gateway.it" "interface" {
  step {
    interface_ipv6_cidr = "fd00::1/64"
    listen_port         = 51821
    private_key         = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAI="
  }
}

resource "ionoscloud_vpn_wireguard_peer" "it" {
  name        = "notebook"
  location    = "de/fra"
  gateway_id  = ionoscloud_vpn_wireguard_gateway.it.id
  public_key  = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAM="
  allowed_ips = ["172.30.0.2/32"]
}

vary "ionoscloud_vpn_wireguard_peer.it" "endpoint" {
  step {
    description = "At home"
    endpoint {
      host = "203.0.113.4"
      port = 4000
    }
  }
}

resource "ionoscloud_nfs_cluster" "it" {
  name     = "archive"
  location = "de/fra"
  size     = 2
  connections {
    datacenter_id = ionoscloud_datacenter.services.id
    lan           = ionoscloud_lan.services.id
    ip_address    = "192.168.9.80/24"
  }
}

vary "ionoscloud_nfs_cluster.it" "size" {
  final = true
  step {
    size      = 3072
    size_unit = "GiB"
    nfs { min_version = "4.2" }
  }
}

resource "ionoscloud_nfs_share" "it" {
  name       = "scans"
  location   = "de/fra"
  cluster_id = ionoscloud_nfs_cluster.it.id
  client_groups {
    ip_networks = ["192.168.9.0/25"]
    hosts       = []
  }
}

vary "ionoscloud_nfs_share.it" "access" {
  sticks = true
  step {
    quota = 512
    uid   = 1001
    gid   = 1002
    amend "client_groups" {
      description = "scanners"
      hosts       = ["192.168.9.200"]
      nfs { squash = "all-anonymous" }
    }
  }
}

resource "ionoscloud_autoscaling_group" "it" {
  name              = "helpers"
  datacenter_id     = ionoscloud_datacenter.services.id
  min_replica_count = 0
  max_replica_count = 2
  policy {
    metric              = "INSTANCE_NETWORK_IN_BYTES"
    unit                = "PER_SECOND"
    scale_in_threshold  = 10
    scale_out_threshold = 90
    scale_in_action {
      amount         = 1
      amount_type    = "ABSOLUTE"
      delete_volumes = true
    }
    scale_out_action {
      amount      = 50
      amount_type = "PERCENTAGE"
    }
  }
  replica_configuration {
    availability_zone = "AUTO"
    cores             = 1
    ram               = 1024
    volume {
      name           = "boot"
      type           = "SSD"
      size           = 10
      boot_order     = "AUTO"
      image_alias    = "ubuntu:latest"
      image_password = "SampleSecret7"
    }
  }
}

vary "ionoscloud_autoscaling_group.it" "policy" {
  sticks = true
  step {
    amend "policy" {
      range = "5m"
      amend "scale_in_action" {
        cooldown_period         = "1h"
        termination_policy_type = "random"
      }
      amend "scale_out_action" { cooldown_period = "PT3M" }
    }
  }
}

resource "ionoscloud_target_group" "helpers" {
  name             = "helpers"
  algorithm        = "ROUND_ROBIN"
  protocol         = "HTTP"
  protocol_version = "HTTP1"
}

resource "ionoscloud_backup_unit" "helpers" {
  name     = "helpers"
  password = "SampleSecret8"
  email    = "helpers@pond.example"
}

data "ionoscloud_image" "helpers" {
  image_alias = "ubuntu:latest"
  location    = "de/fra"
}

vary "ionoscloud_autoscaling_group.it" "replica" {
  sticks = true
  step {
    amend "replica_configuration" {
      cpu_family = "INTEL_SKYLAKE"
      nic {
        name            = "inner"
        lan             = ionoscloud_lan.services.id
        dhcp            = false
        firewall_active = true
        firewall_type   = "BIDIRECTIONAL"
        firewall_rule {
          name             = "web"
          protocol         = "TCP"
          type             = "INGRESS"
          source_mac       = "02:00:00:00:00:01"
          source_ip        = "192.168.9.5"
          target_ip        = "192.168.9.6"
          port_range_start = 80
          port_range_end   = 81
        }
        firewall_rule {
          protocol  = "ICMP"
          icmp_type = 0
          icmp_code = 0
        }
        flow_log {
          name      = "all"
          action    = "ALL"
          direction = "INGRESS"
          bucket    = "flows"
        }
        target_group {
          target_group_id = ionoscloud_target_group.helpers.id
          port            = 80
          weight          = 1
        }
      }
      volume {
        name           = "boot"
        type           = "HDD"
        size           = 20
        boot_order     = "PRIMARY"
        bus            = "IDE"
        image          = data.ionoscloud_image.helpers.id
        backup_unit_id = ionoscloud_backup_unit.helpers.id
        user_data      = "I2Nsb3VkLWNvbmZpZwo="
        ssh_keys       = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"]
      }
    }
  }
}
