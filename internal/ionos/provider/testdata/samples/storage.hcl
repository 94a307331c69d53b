data "ionoscloud_template" "small" { name = "Basic Cube XS" }

data "ionoscloud_image" "old" {
  image_alias = "debian:11"
  location    = "de/fra"
}

data "ionoscloud_image" "cdrom" {
  image_alias = "debian:10_iso"
  location    = "de/fra"
}

data "ionoscloud_location" "it" { name = "frankfurt" }

data "ionoscloud_contracts" "it" {}

data "ionoscloud_resource" "it" {
  resource_type = "datacenter"
  resource_id   = ionoscloud_datacenter.main.id
}

resource "ionoscloud_server" "spare" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "spare"
  cores         = 1
  ram           = 1024
}

resource "ionoscloud_volume" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  server_id     = ionoscloud_server.host.id
  name          = "it"
  size          = 5
  disk_type     = "HDD"
  licence_type  = "OTHER"
  allow_replace = true
}

vary "ionoscloud_volume.it" "server" {
  step {
    name      = "renamed"
    server_id = ionoscloud_server.spare.id
  }
}

vary "ionoscloud_volume.it" "settings" {
  final = true
  step {
    size                = 10
    bus                 = "IDE"
    licence_type        = "linux"
    expose_serial       = true
    require_legacy_bios = false
  }
}

vary "ionoscloud_volume.it" "fixed" {
  replaces = true
  final    = true
  step {
    disk_type         = "SSD"
    availability_zone = "ZONE_3"
    image_name        = "ubuntu:latest"
    image_password    = "Sample12345"
    ssh_keys          = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"]
    ssh_key_path      = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC"]
    user_data         = "aGVsbG8="
    backup_unit_id    = ionoscloud_backup_unit.disks.id
  }
}

data "ionoscloud_volume" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_volume.it.id
}

resource "ionoscloud_volume" "data" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_server.host.id
  name          = "data"
  size          = 5
  disk_type     = "HDD"
  licence_type  = "LINUX"
}

resource "ionoscloud_snapshot" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  volume_id     = ionoscloud_volume.data.id
  name          = "it"
}

vary "ionoscloud_snapshot.it" "settings" {
  sticks = true
  step {
    name                   = "renamed"
    description            = "one"
    licence_type           = "other"
    sec_auth_protection    = true
    require_legacy_bios    = false
    cpu_hot_plug           = true
    ram_hot_plug           = true
    nic_hot_plug           = true
    nic_hot_unplug         = true
    disc_virtio_hot_plug   = true
    disc_virtio_hot_unplug = true
  }
}

data "ionoscloud_snapshot" "it" { id = ionoscloud_snapshot.it.id }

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

resource "ionoscloud_server_boot_device_selection" "it" {
  datacenter_id  = ionoscloud_datacenter.main.id
  location       = "de/fra"
  server_id      = ionoscloud_server.booting.id
  boot_device_id = data.ionoscloud_image.cdrom.id
}

vary "ionoscloud_server_boot_device_selection.it" "device" {
  sticks = true
  step { boot_device_id = ionoscloud_server.booting.inline_volume_ids[0] }
  step { boot_device_id = null }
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

vary "ionoscloud_backup_unit.it" "login" {
  step {
    email    = "other@example.com"
    password = "Other12345"
  }
}

data "ionoscloud_backup_unit" "it" { id = ionoscloud_backup_unit.it.id }
