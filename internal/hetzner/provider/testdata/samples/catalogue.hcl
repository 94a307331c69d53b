data "hcloud_location" "it" {
  name = "fsn1"
}

data "hcloud_locations" "it" {}

data "hcloud_server_type" "it" {
  name = "cx23"
}

data "hcloud_server_types" "it" {}

data "hcloud_load_balancer_type" "it" {
  name = "lb11"
}

data "hcloud_load_balancer_types" "it" {}

data "hcloud_storage_box_type" "it" {
  name = "bx11"
}

data "hcloud_storage_box_types" "it" {}
