# The provider's samples, as TestIonosStateMovesBothWays writes them with -record.

terraform {
  required_providers {
    ionoscloud = { source = "ionos-cloud/ionoscloud" }
  }
}
data "ionoscloud_application_loadbalancer" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_application_loadbalancer.it.id
}

data "ionoscloud_application_loadbalancer_forwardingrule" "it" {
  datacenter_id               = ionoscloud_datacenter.main.id
  application_loadbalancer_id = ionoscloud_application_loadbalancer.front.id
  id                          = ionoscloud_application_loadbalancer_forwardingrule.it.id
}

data "ionoscloud_backup_unit" "it" { id = ionoscloud_backup_unit.it.id }

data "ionoscloud_contracts" "it" {}

data "ionoscloud_cube_server" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_cube_server.it.id
}

data "ionoscloud_datacenter" "it" { id = ionoscloud_datacenter.it.id }

data "ionoscloud_firewall" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_server.host.id
  nic_id        = ionoscloud_nic.leader.id
  id            = ionoscloud_firewall.it.id
}

data "ionoscloud_gpu" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_gpu_server.it.id
  id            = data.ionoscloud_gpus.it.gpus[0].id
}

data "ionoscloud_gpu_server" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_gpu_server.it.id
}

data "ionoscloud_gpus" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_gpu_server.it.id
}

data "ionoscloud_group" "it" { id = ionoscloud_group.it.id }

data "ionoscloud_image" "cdrom" {
  image_alias = "debian:10_iso"
  location    = "de/fra"
}

data "ionoscloud_image" "old" {
  image_alias = "debian:11"
  location    = "de/fra"
}

data "ionoscloud_ipblock" "it" { id = ionoscloud_ipblock.it.id }

data "ionoscloud_ipfailover" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  lan_id        = ionoscloud_lan.public.id
  ip            = ionoscloud_ipfailover.it.ip
}

data "ionoscloud_k8s_cluster" "it" { id = ionoscloud_k8s_cluster.it.id }

data "ionoscloud_k8s_clusters" "it" {
  filter {
    name  = "name"
    value = ionoscloud_k8s_cluster.main.name
  }
  depends_on = [ionoscloud_k8s_node_pool.it]
}

data "ionoscloud_k8s_node_pool" "it" {
  k8s_cluster_id = ionoscloud_k8s_cluster.main.id
  id             = ionoscloud_k8s_node_pool.it.id
}

data "ionoscloud_k8s_node_pool_nodes" "it" {
  k8s_cluster_id = ionoscloud_k8s_cluster.main.id
  node_pool_id   = ionoscloud_k8s_node_pool.it.id
}

data "ionoscloud_lan" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_lan.it.id
}

data "ionoscloud_location" "it" { name = "frankfurt" }

data "ionoscloud_natgateway" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_natgateway.it.id
}

data "ionoscloud_natgateway_rule" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  natgateway_id = ionoscloud_natgateway.exit.id
  id            = ionoscloud_natgateway_rule.it.id
}

data "ionoscloud_networkloadbalancer" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_networkloadbalancer.it.id
}

data "ionoscloud_networkloadbalancer_forwardingrule" "it" {
  datacenter_id          = ionoscloud_datacenter.main.id
  networkloadbalancer_id = ionoscloud_networkloadbalancer.front.id
  id                     = ionoscloud_networkloadbalancer_forwardingrule.it.id
}

data "ionoscloud_nic" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_server.host.id
  id            = ionoscloud_nic.it.id
}

data "ionoscloud_nsg" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_nsg.it.id
}

data "ionoscloud_private_crossconnect" "it" { id = ionoscloud_private_crossconnect.it.id }

data "ionoscloud_resource" "it" {
  resource_type = "datacenter"
  resource_id   = ionoscloud_datacenter.main.id
}

data "ionoscloud_s3_key" "it" {
  user_id = ionoscloud_user.member.id
  id      = ionoscloud_s3_key.it.id
}

data "ionoscloud_server" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_server.it.id
}

data "ionoscloud_servers" "it" {
  datacenter_id = ionoscloud_server.it.datacenter_id
  filter {
    name  = "cores"
    value = "1"
  }
  depends_on = [ionoscloud_server.host]
}

data "ionoscloud_share" "it" {
  group_id    = ionoscloud_group.team.id
  resource_id = ionoscloud_share.it.id
}

data "ionoscloud_snapshot" "it" { id = ionoscloud_snapshot.it.id }

data "ionoscloud_target_group" "it" { id = ionoscloud_target_group.it.id }

data "ionoscloud_template" "small" { name = "Basic Cube XS" }

data "ionoscloud_user" "it" { id = ionoscloud_user.it.id }

data "ionoscloud_vcpu_server" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_vcpu_server.it.id
}

data "ionoscloud_volume" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_volume.it.id
}

resource "ionoscloud_application_loadbalancer" "front" {
  datacenter_id  = ionoscloud_datacenter.main.id
  name           = "front"
  listener_lan   = ionoscloud_lan.other.id
  target_lan     = ionoscloud_lan.private.id
  lb_private_ips = ["10.7.4.225/24"]
}

resource "ionoscloud_application_loadbalancer" "it" {
  datacenter_id  = ionoscloud_datacenter.main.id
  location       = "de/fra"
  name           = "it"
  listener_lan   = ionoscloud_lan.public.id
  target_lan     = ionoscloud_lan.private.id
  lb_private_ips = ["10.7.4.225/24"]
}

resource "ionoscloud_application_loadbalancer_forwardingrule" "it" {
  datacenter_id               = ionoscloud_datacenter.main.id
  location                    = "de/fra"
  application_loadbalancer_id = ionoscloud_application_loadbalancer.front.id
  name                        = "it"
  protocol                    = "HTTP"
  listener_ip                 = "10.9.0.7"
  listener_port               = 80
}

resource "ionoscloud_backup_unit" "disks" {
  name     = "disks"
  email    = "disks@example.com"
  password = "Sample12345"
}

resource "ionoscloud_backup_unit" "it" {
  name     = "it"
  email    = "it@example.com"
  password = "Sample12345"
}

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

resource "ionoscloud_datacenter" "it" {
  name     = "it"
  location = "de/fra"
}

resource "ionoscloud_datacenter" "main" {
  name     = "main"
  location = "de/fra"
}

resource "ionoscloud_datacenter" "secured" {
  name     = "secured"
  location = "de/fra"
}

resource "ionoscloud_datacenter_nsg_selection" "it" {
  datacenter_id = ionoscloud_datacenter.secured.id
  location      = "de/fra"
  nsg_id        = ionoscloud_nsg.first.id
}

resource "ionoscloud_firewall" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  server_id     = ionoscloud_server.host.id
  nic_id        = ionoscloud_nic.leader.id
  protocol      = "TCP"
}

resource "ionoscloud_gpu_server" "it" {
  datacenter_id  = ionoscloud_datacenter.main.id
  location       = "de/fra"
  name           = "gpu_server"
  template_uuid  = "6913ed82-a143-4c15-89ac-08fb375a97c5"
  image_name     = "ubuntu:latest"
  image_password = "Sample12345"
  allow_replace  = true
  volume {
    name      = "gpu_server"
    disk_type = "SSD Premium"
  }
  nic {
    name = "gpu_server"
    lan  = ionoscloud_lan.private.id
  }
}

resource "ionoscloud_group" "it" { name = "it" }

resource "ionoscloud_group" "team" {
  name         = "team"
  s3_privilege = true
}

resource "ionoscloud_ipblock" "edge" {
  name     = "edge"
  location = "de/fra"
  size     = 5
}

resource "ionoscloud_ipblock" "it" {
  location = "de/fra"
  size     = 2
}

resource "ionoscloud_ipblock" "nics" {
  name     = "nics"
  location = "de/fra"
  size     = 6
}

resource "ionoscloud_ipblock" "nodes" {
  name     = "nodes"
  location = "de/fra"
  size     = 5
}

resource "ionoscloud_ipfailover" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  lan_id        = ionoscloud_lan.public.id
  nicuuid       = ionoscloud_nic.leader.id
  ip            = ionoscloud_ipblock.nics.ips[2]
}

resource "ionoscloud_k8s_cluster" "it" {
  name          = "it"
  k8s_version   = "1.31.2"
  allow_replace = true
}

resource "ionoscloud_k8s_cluster" "main" {
  name        = "main"
  k8s_version = "1.31.3"
}

resource "ionoscloud_k8s_node_pool" "it" {
  datacenter_id     = ionoscloud_datacenter.main.id
  location          = "de/fra"
  k8s_cluster_id    = ionoscloud_k8s_cluster.main.id
  name              = "it"
  k8s_version       = "1.31.2"
  node_count        = 1
  cores_count       = 1
  ram_size          = 2048
  availability_zone = "AUTO"
  storage_type      = "HDD"
  storage_size      = 10
  allow_replace     = true
}

resource "ionoscloud_lan" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  name          = "it"
}

resource "ionoscloud_lan" "other" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "OTHER"
}

resource "ionoscloud_lan" "private" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "private"
}

resource "ionoscloud_lan" "public" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "public"
  public        = true
}

resource "ionoscloud_lan" "six" {
  datacenter_id   = ionoscloud_datacenter.main.id
  name            = "six"
  public          = true
  ipv6_cidr_block = "AUTO"
}

resource "ionoscloud_loadbalancer" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  name          = "it"
  nic_ids       = [ionoscloud_nic.leader.id]
  dhcp          = true
}

resource "ionoscloud_natgateway" "exit" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "exit"
  public_ips    = [ionoscloud_ipblock.edge.ips[2]]
  lans {
    id          = ionoscloud_lan.private.id
    gateway_ips = ["10.8.0.1/24"]
  }
}

resource "ionoscloud_natgateway" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  name          = "it"
  public_ips    = [ionoscloud_ipblock.edge.ips[0]]
  lans { id = ionoscloud_lan.private.id }
}

resource "ionoscloud_natgateway_rule" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  natgateway_id = ionoscloud_natgateway.exit.id
  name          = "it"
  source_subnet = "10.8.0.0/24"
  public_ip     = ionoscloud_ipblock.edge.ips[2]
}

resource "ionoscloud_networkloadbalancer" "front" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "front"
  listener_lan  = ionoscloud_lan.other.id
  target_lan    = ionoscloud_lan.private.id
}

resource "ionoscloud_networkloadbalancer" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  name          = "it"
  listener_lan  = ionoscloud_lan.public.id
  target_lan    = ionoscloud_lan.private.id
}

resource "ionoscloud_networkloadbalancer_forwardingrule" "it" {
  datacenter_id          = ionoscloud_datacenter.main.id
  location               = "de/fra"
  networkloadbalancer_id = ionoscloud_networkloadbalancer.front.id
  name                   = "it"
  algorithm              = "RANDOM"
  protocol               = "TCP"
  listener_ip            = "10.9.0.6"
  listener_port          = 80
  targets {
    ip     = "10.8.0.20"
    port   = 80
    weight = 1
    health_check {
      check          = true
      check_interval = 2000
      maintenance    = false
    }
  }
}

resource "ionoscloud_nic" "balanced" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_server.host.id
  lan           = ionoscloud_lan.private.id
  name          = "balanced"
}

resource "ionoscloud_nic" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  server_id     = ionoscloud_server.host.id
  lan           = ionoscloud_lan.public.id
  name          = "it"
}

resource "ionoscloud_nic" "leader" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_server.host.id
  lan           = ionoscloud_lan.public.id
  name          = "leader"
  ips           = [ionoscloud_ipblock.nics.ips[2]]
}

resource "ionoscloud_nsg" "first" {
  datacenter_id = ionoscloud_datacenter.secured.id
  name          = "first"
  description   = "first"
}

resource "ionoscloud_nsg" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  name          = "it"
  description   = "one"
}

resource "ionoscloud_nsg" "second" {
  datacenter_id = ionoscloud_datacenter.secured.id
  name          = "second"
  description   = "second"
}

resource "ionoscloud_nsg" "web" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "web"
  description   = "web"
}

resource "ionoscloud_nsg_firewallrule" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  nsg_id        = ionoscloud_nsg.web.id
  protocol      = "TCP"
}

resource "ionoscloud_private_crossconnect" "it" {
  name     = "it"
  location = "de/fra"
}

resource "ionoscloud_private_crossconnect" "link" { name = "link" }

resource "ionoscloud_s3_key" "it" { user_id = ionoscloud_user.member.id }

resource "ionoscloud_server" "booting" {
  datacenter_id  = ionoscloud_datacenter.main.id
  name           = "booting"
  image_name     = "debian:12"
  image_password = "Sample12345"
  cores          = 1
  ram            = 1024
  volume {
    name         = "first"
    disk_type    = "HDD"
    size         = 5
    licence_type = "LINUX"
  }
}

resource "ionoscloud_server" "host" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "host"
  cores         = 1
  ram           = 1024
}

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


resource "ionoscloud_server" "spare" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "spare"
  cores         = 1
  ram           = 1024
}

resource "ionoscloud_server_boot_device_selection" "it" {
  datacenter_id  = ionoscloud_datacenter.main.id
  location       = "de/fra"
  server_id      = ionoscloud_server.booting.id
  boot_device_id = data.ionoscloud_image.cdrom.id
}

resource "ionoscloud_share" "it" {
  group_id    = ionoscloud_group.team.id
  resource_id = ionoscloud_datacenter.main.id
}

resource "ionoscloud_snapshot" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  volume_id     = ionoscloud_volume.data.id
  name          = "it"
}

resource "ionoscloud_target_group" "it" {
  name             = "it"
  algorithm        = "RANDOM"
  protocol         = "HTTP"
  protocol_version = "HTTP1"
}

resource "ionoscloud_target_group" "pool" {
  name             = "pool"
  algorithm        = "RANDOM"
  protocol         = "HTTP"
  protocol_version = "HTTP1"
}

resource "ionoscloud_user" "it" {
  first_name = "Test"
  last_name  = "User"
  email      = "It@example.com"
  password   = "Sample12345"
}

resource "ionoscloud_user" "member" {
  first_name = "Test"
  last_name  = "Member"
  email      = "member@example.com"
  password   = "Sample12345"
}

resource "ionoscloud_vcpu_server" "it" {
  datacenter_id  = ionoscloud_datacenter.main.id
  location       = "de/fra"
  name           = "vcpu_server"
  cores          = 1
  ram            = 1024
  image_name     = "ubuntu:latest"
  image_password = "Sample12345"
  volume {
    name      = "vcpu_server"
    disk_type = "HDD"
    size      = 10
  }
  nic {
    name = "vcpu_server"
    lan  = ionoscloud_lan.private.id
  }
}

resource "ionoscloud_volume" "data" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_server.host.id
  name          = "data"
  size          = 5
  disk_type     = "HDD"
  licence_type  = "LINUX"
}

resource "ionoscloud_volume" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  server_id     = ionoscloud_server.host.id
  name          = "it"
  size          = 5
  disk_type     = "HDD"
  licence_type  = "OTHER"
}
