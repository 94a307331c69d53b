resource "hcloud_firewall" "it" {
  name = "it"
}

vary "hcloud_firewall.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_firewall.it" "name" {
  step { name = "renamed" }
}

vary "hcloud_firewall.it" "rules" {
  step {
    rule {
      direction   = "in"
      protocol    = "tcp"
      port        = "80-80"
      source_ips  = ["::0/0", "203.0.113.9"]
      description = "web"
    }
    rule {
      direction  = "in"
      protocol   = "icmp"
      port       = "any"
      source_ips = ["2001:DB8:0::/48"]
    }
  }
  step {
    rule {
      direction       = "out"
      protocol        = "udp"
      destination_ips = ["0.0.0.0/0"]
    }
  }
}

vary "hcloud_firewall.it" "targets" {
  step {
    apply_to {
      server = hcloud_server.a.id
    }
    apply_to {
      label_selector = "tier=web"
    }
  }
  step {
    apply_to {
      server = hcloud_server.b.id
    }
  }
}

data "hcloud_firewall" "it" {
  name = hcloud_firewall.it.name
}

data "hcloud_firewalls" "it" {
  depends_on = [hcloud_firewall.it]
}

resource "hcloud_firewall" "it_applied" {
  name = "applied"

  apply_to {
    server = hcloud_server.b.id
  }
}

resource "hcloud_firewall_attachment" "it" {
  firewall_id = hcloud_firewall.b.id
  server_ids  = [hcloud_server.a.id]
}

vary "hcloud_firewall_attachment.it" "targets" {
  step {
    server_ids      = [hcloud_server.b.id]
    label_selectors = ["tier=db"]
  }
  step {
    server_ids      = null
    label_selectors = ["tier=web"]
  }
}
