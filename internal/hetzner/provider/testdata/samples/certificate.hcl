resource "hcloud_certificate" "it" {
  name        = "first"
  certificate = var.first_chain
  private_key = var.first_key
}

vary "hcloud_certificate.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_certificate.it" "name" {
  step { name = "first-renamed" }
}

resource "hcloud_uploaded_certificate" "it" {
  name        = "second"
  certificate = var.second_chain
  private_key = var.second_key
}

vary "hcloud_uploaded_certificate.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_uploaded_certificate.it" "name" {
  step { name = "second-renamed" }
}

vary "hcloud_uploaded_certificate.it" "content" {
  step {
    certificate = var.third_chain
    private_key = var.third_key
  }
}

data "hcloud_certificate" "it" {
  name = hcloud_uploaded_certificate.it.name
}

data "hcloud_certificates" "it" {
  depends_on = [hcloud_uploaded_certificate.it]
}

resource "hcloud_managed_certificate" "it" {
  name         = "managed"
  domain_names = ["www.${hcloud_zone.a.name}"]
}

vary "hcloud_managed_certificate.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_managed_certificate.it" "name" {
  step { name = "managed-renamed" }
}

vary "hcloud_managed_certificate.it" "domains" {
  step { domain_names = [hcloud_zone.a.name, "*.${hcloud_zone.a.name}"] }
}
