resource "hcloud_storage_box" "it" {
  name             = "it"
  storage_box_type = "bx11"
  location         = "fsn1"
  password         = "Sample-only-1234"
}

resource "hcloud_storage_box" "a" {
  name             = "a"
  storage_box_type = "bx11"
  location         = "fsn1"
  password         = "Sample-only-1234"
}

vary "hcloud_storage_box.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_storage_box.it" "name" {
  step { name = "renamed" }
}

vary "hcloud_storage_box.it" "protection" {
  step { delete_protection = true }
  step { delete_protection = false }
}

vary "hcloud_storage_box.it" "type" {
  step { storage_box_type = "bx21" }
}

vary "hcloud_storage_box.it" "password" {
  step { password = "Sample-only-5678" }
}

vary "hcloud_storage_box.it" "keys" {
  replaces = true
  step { ssh_keys = ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f\n"] }
}

vary "hcloud_storage_box.it" "access" {
  step { access_settings = { reachable_externally = true, samba_enabled = true, ssh_enabled = true } }
  step { access_settings = { webdav_enabled = true, zfs_enabled = true } }
}

vary "hcloud_storage_box.it" "plan" {
  step { snapshot_plan = { max_snapshots = 3, minute = 0, hour = 4, day_of_week = 0 } }
  step { snapshot_plan = { max_snapshots = 5, minute = 30, hour = 0, day_of_month = 1 } }
}

data "hcloud_storage_box" "it" {
  name = hcloud_storage_box.it.name
}

data "hcloud_storage_boxes" "it" {
  depends_on = [hcloud_storage_box.it]
}

resource "hcloud_storage_box_subaccount" "it" {
  storage_box_id = hcloud_storage_box.a.id
  home_directory = "backups/one"
  password       = "Sample-only-1234"
}

vary "hcloud_storage_box_subaccount.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_storage_box_subaccount.it" "name" {
  sticks = true
  step { name = "one" }
  step { name = "two" }
}

vary "hcloud_storage_box_subaccount.it" "description" {
  step { description = "one" }
  step { description = "two" }
}

vary "hcloud_storage_box_subaccount.it" "home" {
  step { home_directory = "backups/two" }
}

vary "hcloud_storage_box_subaccount.it" "password" {
  step { password = "Sample-only-5678" }
}

vary "hcloud_storage_box_subaccount.it" "access" {
  step { access_settings = { reachable_externally = true, samba_enabled = true, ssh_enabled = true } }
  step { access_settings = { webdav_enabled = true, readonly = true } }
}

data "hcloud_storage_box_subaccount" "it" {
  storage_box_id = hcloud_storage_box_subaccount.it.storage_box_id
  username       = hcloud_storage_box_subaccount.it.username
}

data "hcloud_storage_box_subaccounts" "it" {
  storage_box_id = hcloud_storage_box_subaccount.it.storage_box_id
  depends_on     = [hcloud_storage_box_subaccount.it]
}

resource "hcloud_storage_box_snapshot" "it" {
  storage_box_id = hcloud_storage_box.a.id
}

vary "hcloud_storage_box_snapshot.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_storage_box_snapshot.it" "description" {
  step { description = "one" }
  step { description = "two" }
}

data "hcloud_storage_box_snapshot" "it" {
  storage_box_id = hcloud_storage_box_snapshot.it.storage_box_id
  name           = hcloud_storage_box_snapshot.it.name
}

data "hcloud_storage_box_snapshots" "it" {
  storage_box_id = hcloud_storage_box_snapshot.it.storage_box_id
  depends_on     = [hcloud_storage_box_snapshot.it]
}
