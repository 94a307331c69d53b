resource "hcloud_zone" "it" {
  name = "settle-sample.org"
  mode = "primary"
}

vary "hcloud_zone.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_zone.it" "protection" {
  step { delete_protection = true }
  step { delete_protection = false }
}

vary "hcloud_zone.it" "ttl" {
  step { ttl = 600 }
  step { ttl = 7200 }
}

data "hcloud_zone" "it" {
  name = hcloud_zone.it.name
}

data "hcloud_zones" "it" {
  depends_on = [hcloud_zone.it]
}

resource "hcloud_zone" "it_secondary" {
  name                = "settle-secondary.org"
  mode                = "secondary"
  primary_nameservers = [{ address = "203.0.113.53" }]
}

vary "hcloud_zone.it_secondary" "servers" {
  step { primary_nameservers = [{ address = "203.0.113.54", port = 5353, tsig_algorithm = "hmac-sha256", tsig_key = "c2FtcGxl" }, { address = "2001:DB8:0::53" }] }
}

resource "hcloud_zone_rrset" "it" {
  zone    = hcloud_zone.a.name
  name    = "www"
  type    = "AAAA"
  records = [{ value = "2001:DB8:0::1" }]
}

vary "hcloud_zone_rrset.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_zone_rrset.it" "ttl" {
  step { ttl = 600 }
  step { ttl = 60 }
}

vary "hcloud_zone_rrset.it" "records" {
  step { records = [{ value = "2001:db8::2", comment = "two" }, { value = "2001:db8::3" }] }
}

vary "hcloud_zone_rrset.it" "protection" {
  step { change_protection = true }
  step {
    change_protection = false
    ttl               = 120
  }
}

data "hcloud_zone_rrset" "it" {
  zone = hcloud_zone_rrset.it.zone
  id   = hcloud_zone_rrset.it.id
}

data "hcloud_zone_rrsets" "it" {
  zone       = hcloud_zone_rrset.it.zone
  depends_on = [hcloud_zone_rrset.it]
}

resource "hcloud_zone_record" "it" {
  zone  = hcloud_zone.a.id
  name  = "@"
  type  = "TXT"
  value = "\"v=spf1 -all\""
}

vary "hcloud_zone_record.it" "comment" {
  step { comment = "one" }
  step { comment = "two" }
}
