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

data "ionoscloud_servers" "it" {
  datacenter_id = ionoscloud_server.it.datacenter_id
  filter {
    name  = "cores"
    value = "1"
  }
  depends_on = [ionoscloud_server.host]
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

data "ionoscloud_vcpu_server" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_vcpu_server.it.id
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

data "ionoscloud_cube_server" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_cube_server.it.id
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

data "ionoscloud_gpu_server" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_gpu_server.it.id
}

data "ionoscloud_gpus" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_gpu_server.it.id
}

data "ionoscloud_gpu" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_gpu_server.it.id
  id            = data.ionoscloud_gpus.it.gpus[0].id
}
