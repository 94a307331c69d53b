resource "hcloud_load_balancer" "it" {
  name               = "it"
  load_balancer_type = "lb11"
  location           = "fsn1"
}

vary "hcloud_load_balancer.it" "labels" {
  step { labels = { env = "test", "example.org/team" = "" } }
  step { labels = { env = "live" } }
}

vary "hcloud_load_balancer.it" "name" {
  step { name = "renamed" }
}

vary "hcloud_load_balancer.it" "protection" {
  step { delete_protection = true }
  step { delete_protection = false }
}

vary "hcloud_load_balancer.it" "type" {
  step { load_balancer_type = "lb21" }
}

vary "hcloud_load_balancer.it" "algorithm" {
  step {
    algorithm {
      type = "least_connections"
    }
  }
}

vary "hcloud_load_balancer.it" "zone" {
  replaces = true
  step {
    location     = null
    network_zone = "us-east"
  }
}

vary "hcloud_load_balancer.it" "targets" {
  step {
    target {
      type           = "server"
      server_id      = hcloud_server.a.id
      use_private_ip = false
    }
  }
  step {
    target {
      type      = "server"
      server_id = hcloud_server.b.id
    }
  }
}

data "hcloud_load_balancer" "it" {
  id = hcloud_load_balancer_service.it.load_balancer_id
}

data "hcloud_load_balancers" "it" {
  depends_on = [hcloud_load_balancer_service.it]
}

resource "hcloud_load_balancer" "b" {
  name               = "b"
  load_balancer_type = "lb11"
  location           = "fsn1"
}

resource "hcloud_load_balancer_network" "it" {
  load_balancer_id = hcloud_load_balancer.b.id
  subnet_id        = hcloud_network_subnet.b.id
}

vary "hcloud_load_balancer_network.it" "public" {
  step { enable_public_interface = false }
}

vary "hcloud_load_balancer_network.it" "ip" {
  replaces = true
  step {
    subnet_id  = null
    network_id = hcloud_network_subnet.c.network_id
    ip         = "10.1.1.40"
  }
}

resource "hcloud_load_balancer_service" "it" {
  load_balancer_id = hcloud_load_balancer.a.id
  protocol         = "http"
}

vary "hcloud_load_balancer_service.it" "ports" {
  sticks = true
  step {
    destination_port = 8080
    proxyprotocol    = true
  }
  step { destination_port = 8081 }
}

vary "hcloud_load_balancer_service.it" "listen" {
  replaces = true
  sticks   = true
  step { listen_port = 8000 }
}

vary "hcloud_load_balancer_service.it" "http" {
  step {
    http {
      sticky_sessions = true
      cookie_name     = "ONE"
      cookie_lifetime = 600
      timeout_idle    = 60
    }
  }
  step {
    http {
      cookie_name = "TWO"
    }
  }
}

vary "hcloud_load_balancer_service.it" "health_check" {
  step {
    health_check {
      protocol = "http"
      port     = 8080
      interval = 20
      timeout  = 5
      retries  = 2
      http {
        domain       = "example.com"
        path         = "/up"
        response     = "ok"
        tls          = true
        status_codes = ["204", "200"]
      }
    }
  }
  step {
    health_check {
      protocol = "http"
      port     = 8080
      interval = 20
      timeout  = 5
      retries  = 2
      http {
        response = "fine"
      }
    }
  }
  step {
    health_check {
      protocol = "tcp"
      port     = 8080
      interval = 20
      timeout  = 5
      retries  = 2
    }
  }
}

resource "hcloud_uploaded_certificate" "a" {
  name        = "a"
  certificate = var.fourth_chain
  private_key = var.fourth_key
}

resource "hcloud_load_balancer" "c" {
  name               = "c"
  load_balancer_type = "lb11"
  location           = "fsn1"
}

resource "hcloud_load_balancer_service" "it_https" {
  load_balancer_id = hcloud_load_balancer.c.id
  protocol         = "https"

  http {
    certificates = [hcloud_uploaded_certificate.a.id]
  }
}

vary "hcloud_load_balancer_service.it_https" "redirect" {
  step {
    http {
      certificates  = [hcloud_uploaded_certificate.a.id]
      redirect_http = true
    }
  }
}

resource "hcloud_load_balancer_network" "a" {
  load_balancer_id = hcloud_load_balancer.a.id
  subnet_id        = hcloud_network_subnet.c.id
  ip               = "10.1.1.5"
}

resource "hcloud_server_network" "b" {
  server_id = hcloud_server.b.id
  subnet_id = hcloud_network_subnet.c.id
  ip        = "10.1.1.6"
}

resource "hcloud_load_balancer_target" "it" {
  load_balancer_id = hcloud_load_balancer_network.a.load_balancer_id
  type             = "server"
  server_id        = hcloud_server_network.b.server_id
}

vary "hcloud_load_balancer_target.it" "private" {
  step { use_private_ip = true }
}

vary "hcloud_load_balancer_target.it" "selector" {
  replaces = true
  step {
    type           = "label_selector"
    server_id      = null
    label_selector = "tier=web"
  }
}

resource "hcloud_load_balancer_target" "it_dedicated" {
  load_balancer_id = hcloud_load_balancer_network.a.load_balancer_id
  type             = "ip"
  ip               = "10.1.9.20"
  depends_on       = [hcloud_network_subnet.it_vswitch]
}
