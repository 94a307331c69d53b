resource "hcloud_ssh_key" "it" {
  name       = "it"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOefaGag2xo9gdnvWW3wU0uVC1IYgWq0H5K2M97AcJOD"
}

vary "hcloud_ssh_key.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_ssh_key.it" "name" {
  step { name = "renamed" }
}

data "hcloud_ssh_key" "it" {
  fingerprint = hcloud_ssh_key.it.fingerprint
}

data "hcloud_ssh_keys" "it" {
  depends_on = [hcloud_ssh_key.it]
}

resource "hcloud_placement_group" "it" {
  name = "it"
  type = "spread"
}

vary "hcloud_placement_group.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_placement_group.it" "name" {
  step { name = "renamed" }
}

data "hcloud_placement_group" "it" {
  name = hcloud_placement_group.it.name
}

data "hcloud_placement_groups" "it" {
  depends_on = [hcloud_placement_group.it]
}

resource "hcloud_snapshot" "it" {
  server_id = hcloud_server.a.id
}

vary "hcloud_snapshot.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_snapshot.it" "description" {
  sticks = true
  step { description = "one" }
  step { description = "two" }
}

data "hcloud_image" "it" {
  id = hcloud_snapshot.it.id
}

data "hcloud_images" "it" {
  depends_on = [hcloud_snapshot.it]
}
