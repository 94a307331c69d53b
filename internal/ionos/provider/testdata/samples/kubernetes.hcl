resource "ionoscloud_ipblock" "nodes" {
  name     = "nodes"
  location = "de/fra"
  size     = 5
}

resource "ionoscloud_k8s_cluster" "it" {
  name          = "it"
  k8s_version   = "1.31.2"
  allow_replace = true
}

vary "ionoscloud_k8s_cluster.it" "access" {
  step {
    name                  = "renamed"
    api_subnet_allow_list = ["192.0.2.1", "198.51.100.0/24"]
    s3_buckets { name = "audit" }
  }
}

vary "ionoscloud_k8s_cluster.it" "upgrade" {
  final = true
  step {
    k8s_version = "1.32.3"
    maintenance_window {
      day_of_the_week = "Monday"
      time            = "03:30:00"
    }
  }
}

vary "ionoscloud_k8s_cluster.it" "private" {
  replaces = true
  sticks   = true
  step {
    public         = false
    location       = "de/fra"
    nat_gateway_ip = ionoscloud_ipblock.nodes.ips[4]
    node_subnet    = "10.20.0.0/16"
  }
}

data "ionoscloud_k8s_cluster" "it" { id = ionoscloud_k8s_cluster.it.id }

data "ionoscloud_k8s_clusters" "it" {
  filter {
    name  = "name"
    value = ionoscloud_k8s_cluster.main.name
  }
  depends_on = [ionoscloud_k8s_node_pool.it]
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

vary "ionoscloud_k8s_node_pool.it" "nodes" {
  step {
    node_count  = 2
    server_type = "VCPU"
    labels      = { a = "1" }
    annotations = { b = "2" }
    public_ips  = [ionoscloud_ipblock.nodes.ips[0], ionoscloud_ipblock.nodes.ips[1], ionoscloud_ipblock.nodes.ips[2]]
    lans {
      id   = ionoscloud_lan.private.id
      dhcp = false
      routes {
        network    = "10.30.0.0/16"
        gateway_ip = "10.8.0.1"
      }
    }
  }
}

vary "ionoscloud_k8s_node_pool.it" "scaling" {
  step {
    auto_scaling {
      min_node_count = 2
      max_node_count = 3
    }
  }
}

vary "ionoscloud_k8s_node_pool.it" "upgrade" {
  final = true
  step {
    k8s_version = "1.31.3"
    maintenance_window {
      day_of_the_week = "Monday"
      time            = "03:30:00"
    }
  }
}

vary "ionoscloud_k8s_node_pool.it" "hardware" {
  replaces = true
  step {
    cpu_family  = "AMD_EPYC"
    cores_count = 2
  }
}

data "ionoscloud_k8s_node_pool" "it" {
  k8s_cluster_id = ionoscloud_k8s_cluster.main.id
  id             = ionoscloud_k8s_node_pool.it.id
}

data "ionoscloud_k8s_node_pool_nodes" "it" {
  k8s_cluster_id = ionoscloud_k8s_cluster.main.id
  node_pool_id   = ionoscloud_k8s_node_pool.it.id
}
