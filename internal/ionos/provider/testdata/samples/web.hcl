resource "ionoscloud_dns_zone" "it" { name = "pond.example" }

vary "ionoscloud_dns_zone.it" "settings" {
  sticks = true
  step {
    description = "Of the pond"
    enabled     = false
  }
}

resource "ionoscloud_dns_record" "it" {
  zone_id = ionoscloud_dns_zone.it.id
  name    = "Reeds"
  type    = "AAAA"
  content = "2001:db8:0:0::1"
  ttl     = 3600
  enabled = true
}

vary "ionoscloud_dns_record.it" "types" {
  step {
    type     = "MX"
    content  = "Mail.pond.example"
    priority = 10
  }
  step {
    type    = "MX"
    content = "mail.pond.example"
  }
  step {
    type     = "TXT"
    content  = "v=spf1 -all"
    priority = 5
    ttl      = 60
  }
}

resource "ionoscloud_ipblock" "services" {
  name     = "services"
  location = "de/fra"
  size     = 3
}

resource "ionoscloud_dns_reverse_record" "it" {
  name = "mail.pond.example"
  ip   = ionoscloud_ipblock.services.ips[2]
}

vary "ionoscloud_dns_reverse_record.it" "ionoscloud_vpn_ipsec_tunnel.it" "description" {
  step { description = "For the office" }
}

resource "ionoscloud_certificate" "it" {
  name              = "pond"
  certificate       = var.pond_chain
  certificate_chain = var.pond_chain
  private_key       = var.pond_key
}

vary "ionoscloud_certificate.it" "ionoscloud_auto_certificate.it" "ionoscloud_monitoring_pipeline.it" "name" {
  step { name = "renamed" }
}

resource "ionoscloud_auto_certificate_provider" "it" {
  name     = "issuer"
  location = "de/fra"
  email    = "keeper@pond.example"
  server   = "https://acme.pond.example/directory"
  external_account_binding {
    key_id     = "sample"
    key_secret = "Sample-secret-6"
  }
}

resource "ionoscloud_auto_certificate" "it" {
  name                      = "issued"
  location                  = "de/fra"
  provider_id               = ionoscloud_auto_certificate_provider.it.id
  common_name               = ionoscloud_dns_zone.it.name
  subject_alternative_names = ["www.pond.example"]
  key_algorithm             = "rsa2048"
}

resource "ionoscloud_cdn_distribution" "it" {
  domain = "files.pond.example"
  routing_rules {
    scheme = "http"
    prefix = "/"
    upstream {
      host             = "origin.pond.example"
      caching          = true
      waf              = false
      sni_mode         = "origin"
      rate_limit_class = "R10"
    }
  }
}

vary "ionoscloud_cdn_distribution.it" "rules" {
  step {
    certificate_id = ionoscloud_certificate.it.id
    amend "routing_rules" {
      scheme = "https"
      amend "upstream" {
        geo_restrictions { allow_list = ["FR", "DE"] }
      }
    }
  }
  step {
    amend "routing_rules" {
      amend "upstream" {
        geo_restrictions { block_list = ["AQ"] }
      }
    }
  }
}

resource "ionoscloud_container_registry" "it" {
  name     = "pond-images"
  location = "de/fra"
  features { vulnerability_scanning = false }
  garbage_collection_schedule {
    days = ["Sunday", "Monday"]
    time = "02:00:00Z"
  }
}

vary "ionoscloud_container_registry.it" "allow_list" {
  step { api_subnet_allow_list = ["203.0.113.9", "198.51.100.0/24"] }
}

resource "ionoscloud_container_registry_token" "it" {
  registry_id = ionoscloud_container_registry.it.id
  location    = "de/fra"
  name        = "builder"
  status      = "enabled"
}

vary "ionoscloud_container_registry_token.it" "limits" {
  step {
    status      = "disabled"
    expiry_date = "2099-01-02 03:04:05Z"
    scopes {
      type    = "repository"
      name    = "*"
      actions = ["push", "pull"]
    }
  }
}

resource "ionoscloud_logging_pipeline" "it" {
  name     = "journals"
  location = "de/fra"
  log {
    source   = "docker"
    tag      = "containers"
    protocol = "http"
  }
}

vary "ionoscloud_logging_pipeline.it" "logs" {
  step {
    log {
      source   = "systemd"
      tag      = "hosts"
      protocol = "tcp"
      destinations {
        type              = "loki"
        retention_in_days = 7
      }
    }
  }
}

resource "ionoscloud_monitoring_pipeline" "it" {
  name     = "gauges"
  location = "fr/par"
}

resource "ionoscloud_object_storage_accesskey" "it" { description = "uploads" }

vary "ionoscloud_object_storage_accesskey.it" "description" {
  step { description = "downloads" }
}
