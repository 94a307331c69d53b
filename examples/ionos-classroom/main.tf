# A data center for each student: a public jump host, and a lab machine that only
# the jump host can reach.
#
#   settle check examples/ionos-classroom --var students=30

terraform {
  required_providers {
    ionoscloud = { source = "ionos-cloud/ionoscloud" }
  }
}

variable "students" {
  type    = number
  default = 2
}

variable "password" {
  description = "The first password of every machine. Set your own before a real apply."
  type        = string
  default     = "ChangeMe12345"
  sensitive   = true
}

variable "school_network" {
  description = "The range from which students connect."
  type        = string
  default     = "192.0.2.0/24"
}

data "ionoscloud_template" "lab" {
  name = "Basic Cube XS"
}

resource "ionoscloud_datacenter" "student" {
  count    = var.students
  name     = "student-${count.index + 1}"
  location = "de/fra"
}

resource "ionoscloud_ipblock" "jump" {
  count    = var.students
  name     = "student-${count.index + 1}"
  location = ionoscloud_datacenter.student[count.index].location
  size     = 1

  # One in use cannot be deleted, so its NICs move to the new one first.
  lifecycle {
    create_before_destroy = true
  }
}

resource "ionoscloud_lan" "internet" {
  count         = var.students
  datacenter_id = ionoscloud_datacenter.student[count.index].id
  name          = "internet"
  public        = true

  # One in use cannot be deleted, so its NICs move to the new one first.
  lifecycle {
    create_before_destroy = true
  }
}

resource "ionoscloud_lan" "lab" {
  count         = var.students
  datacenter_id = ionoscloud_datacenter.student[count.index].id
  name          = "lab"

  # One in use cannot be deleted, so its NICs move to the new one first.
  lifecycle {
    create_before_destroy = true
  }
}

resource "ionoscloud_vcpu_server" "jump" {
  count          = var.students
  datacenter_id  = ionoscloud_datacenter.student[count.index].id
  name           = "jump"
  cores          = 1
  ram            = 1024
  image_name     = "debian:latest"
  image_password = var.password

  volume {
    name      = "jump"
    disk_type = "HDD"
    size      = 10
  }

  nic {
    name            = "internet"
    lan             = ionoscloud_lan.internet[count.index].id
    ips             = ionoscloud_ipblock.jump[count.index].ips
    dhcp            = true
    firewall_active = true

    firewall {
      name             = "ssh"
      protocol         = "TCP"
      source_ip        = var.school_network
      port_range_start = 22
      port_range_end   = 22
    }
  }
}

resource "ionoscloud_nic" "jump_to_lab" {
  count         = var.students
  datacenter_id = ionoscloud_datacenter.student[count.index].id
  server_id     = ionoscloud_vcpu_server.jump[count.index].id
  name          = "jump-to-lab"
  lan           = ionoscloud_lan.lab[count.index].id
}

resource "ionoscloud_cube_server" "lab" {
  count          = var.students
  datacenter_id  = ionoscloud_datacenter.student[count.index].id
  name           = "lab"
  template_uuid  = data.ionoscloud_template.lab.id
  image_name     = "ubuntu:latest"
  image_password = var.password

  volume {
    name      = "lab"
    disk_type = "DAS"
  }

  nic {
    name = "lab"
    lan  = ionoscloud_lan.lab[count.index].id
    dhcp = true
  }

  # A wait that runs out names the request and what is ahead of it in the queue.
  timeouts {
    create = "30m"
  }
}

output "jump_hosts" {
  value = ionoscloud_vcpu_server.jump[*].primary_ip
}

output "ok_jump_hosts_have_their_reserved_address" {
  value = ionoscloud_vcpu_server.jump[*].primary_ip == [for block in ionoscloud_ipblock.jump : block.ips[0]]
}
