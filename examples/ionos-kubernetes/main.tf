# A Kubernetes cluster whose nodes scale with the load, leave from reserved
# addresses and share a private LAN with a database server.
#
#   settle check --thorough --faults all examples/ionos-kubernetes

terraform {
  required_providers {
    ionoscloud = { source = "ionos-cloud/ionoscloud" }
  }
}

variable "office_network" {
  description = "The range that may reach the cluster's API."
  type        = string
  default     = "192.0.2.0/24"
}

variable "password" {
  description = "The first password of the database server. Set your own before a real apply."
  type        = string
  default     = "ChangeMe12345"
  sensitive   = true
}

locals {
  most_nodes = 3
}

resource "ionoscloud_datacenter" "shop" {
  name     = "shop"
  location = "de/txl"
}

resource "ionoscloud_lan" "backend" {
  datacenter_id = ionoscloud_datacenter.shop.id
  name          = "backend"

  # A LAN cannot go while nodes are in it, so a new one has to come first.
  lifecycle {
    create_before_destroy = true
  }
}

# One address more than nodes, for the node that replaces another.
resource "ionoscloud_ipblock" "nodes" {
  name     = "nodes"
  location = ionoscloud_datacenter.shop.location
  size     = local.most_nodes + 1

  lifecycle {
    create_before_destroy = true
  }
}

resource "ionoscloud_k8s_cluster" "shop" {
  name                  = "shop"
  api_subnet_allow_list = [var.office_network]

  maintenance_window {
    day_of_the_week = "Sunday"
    time            = "03:00:00Z"
  }
}

resource "ionoscloud_k8s_node_pool" "workers" {
  k8s_cluster_id    = ionoscloud_k8s_cluster.shop.id
  datacenter_id     = ionoscloud_datacenter.shop.id
  name              = "workers"
  k8s_version       = ionoscloud_k8s_cluster.shop.k8s_version
  node_count        = 2
  cores_count       = 2
  ram_size          = 4096
  storage_type      = "SSD"
  storage_size      = 40
  availability_zone = "AUTO"
  public_ips        = ionoscloud_ipblock.nodes.ips
  labels            = { role = "worker" }

  auto_scaling {
    min_node_count = 1
    max_node_count = local.most_nodes
  }

  lans {
    id = ionoscloud_lan.backend.id
  }
}

resource "ionoscloud_server" "database" {
  datacenter_id  = ionoscloud_datacenter.shop.id
  name           = "database"
  cores          = 2
  ram            = 4096
  image_name     = "debian:latest"
  image_password = var.password

  volume {
    name      = "database"
    disk_type = "SSD Standard"
    size      = 50
  }

  nic {
    name = "backend"
    lan  = ionoscloud_lan.backend.id
    dhcp = true
  }
}

data "ionoscloud_k8s_cluster" "shop" {
  id = ionoscloud_k8s_node_pool.workers.k8s_cluster_id
}

output "kubeconfig" {
  value     = data.ionoscloud_k8s_cluster.shop.kube_config
  sensitive = true
}

output "database_address" {
  value = ionoscloud_server.database.primary_ip
}
