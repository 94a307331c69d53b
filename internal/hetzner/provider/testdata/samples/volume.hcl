resource "hcloud_volume" "it" {
  name     = "it"
  size     = 10
  location = "fsn1"
}

vary "hcloud_volume.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_volume.it" "name" {
  step { name = "renamed" }
}

vary "hcloud_volume.it" "protection" {
  step { delete_protection = true }
  step { delete_protection = false }
}

vary "hcloud_volume.it" "server" {
  step { server_id = hcloud_server.a.id }
  step { server_id = hcloud_server.b.id }
}

data "hcloud_volume" "it" {
  name = hcloud_volume.it.name
}

data "hcloud_volumes" "it" {
  depends_on = [hcloud_volume.it]
}

resource "hcloud_volume" "it_attached" {
  name      = "attached"
  size      = 10
  server_id = hcloud_server.a.id
  format    = "ext4"
  automount = true
}

resource "hcloud_volume" "a" {
  name     = "a"
  size     = 10
  location = "fsn1"
  format   = "xfs"
}

vary "hcloud_volume.it" "size" {
  final = true
  step { size = 20 }
}

resource "hcloud_volume_attachment" "it" {
  volume_id = hcloud_volume.a.id
  server_id = hcloud_server.a.id
}

vary "hcloud_volume_attachment.it" "server" {
  replaces = true
  step {
    server_id = hcloud_server.b.id
    automount = true
  }
}
