resource "ionoscloud_ipblock" "edge" {
  name     = "edge"
  location = "de/fra"
  size     = 5
}

resource "ionoscloud_natgateway" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  name          = "it"
  public_ips    = [ionoscloud_ipblock.edge.ips[0]]
  lans { id = ionoscloud_lan.private.id }
}

vary "ionoscloud_natgateway.it" "lans" {
  sticks = true
  step {
    name       = "renamed"
    public_ips = [ionoscloud_ipblock.edge.ips[0], ionoscloud_ipblock.edge.ips[1]]
    lans {
      id          = ionoscloud_lan.other.id
      gateway_ips = ["10.9.0.1"]
    }
    lans { id = ionoscloud_lan.private.id }
  }
}

data "ionoscloud_natgateway" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_natgateway.it.id
}

resource "ionoscloud_natgateway" "exit" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "exit"
  public_ips    = [ionoscloud_ipblock.edge.ips[2]]
  lans {
    id          = ionoscloud_lan.private.id
    gateway_ips = ["10.8.0.1/24"]
  }
}

resource "ionoscloud_natgateway_rule" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  natgateway_id = ionoscloud_natgateway.exit.id
  name          = "it"
  source_subnet = "10.8.0.0/24"
  public_ip     = ionoscloud_ipblock.edge.ips[2]
}

vary "ionoscloud_natgateway_rule.it" "match" {
  sticks = true
  step {
    type          = "SNAT"
    protocol      = "TCP"
    target_subnet = "192.0.2.0/24"
    target_port_range {
      start = 80
      end   = 90
    }
  }
  step { protocol = "ICMP" }
}

data "ionoscloud_natgateway_rule" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  natgateway_id = ionoscloud_natgateway.exit.id
  id            = ionoscloud_natgateway_rule.it.id
}

resource "ionoscloud_nic" "balanced" {
  datacenter_id = ionoscloud_datacenter.main.id
  server_id     = ionoscloud_server.host.id
  lan           = ionoscloud_lan.private.id
  name          = "balanced"
}

resource "ionoscloud_loadbalancer" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  name          = "it"
  nic_ids       = [ionoscloud_nic.leader.id]
}

vary "ionoscloud_loadbalancer.it" "nics" {
  step {
    name    = "renamed"
    nic_ids = [ionoscloud_nic.balanced.id]
  }
}

vary "ionoscloud_loadbalancer.it" "address" {
  sticks = true
  step {
    ip   = "10.8.0.9"
    dhcp = false
  }
}

resource "ionoscloud_networkloadbalancer" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  name          = "it"
  listener_lan  = ionoscloud_lan.public.id
  target_lan    = ionoscloud_lan.private.id
}

vary "ionoscloud_networkloadbalancer.it" "settings" {
  step {
    name            = "renamed"
    ips             = [ionoscloud_ipblock.edge.ips[3]]
    central_logging = true
  }
}

vary "ionoscloud_networkloadbalancer.it" "flowlog" {
  final = true
  step {
    flowlog {
      name      = "log"
      bucket    = "logs"
      action    = "ALL"
      direction = "INGRESS"
    }
  }
}

data "ionoscloud_networkloadbalancer" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_networkloadbalancer.it.id
}

resource "ionoscloud_networkloadbalancer" "front" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "front"
  listener_lan  = ionoscloud_lan.other.id
  target_lan    = ionoscloud_lan.private.id
}

data "ionoscloud_networkloadbalancer_forwardingrule" "it" {
  datacenter_id          = ionoscloud_datacenter.main.id
  networkloadbalancer_id = ionoscloud_networkloadbalancer.front.id
  id                     = ionoscloud_networkloadbalancer_forwardingrule.it.id
}

resource "ionoscloud_application_loadbalancer" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  location      = "de/fra"
  name          = "it"
  listener_lan  = ionoscloud_lan.public.id
  target_lan    = ionoscloud_lan.private.id
}

vary "ionoscloud_application_loadbalancer.it" "settings" {
  step {
    name            = "renamed"
    ips             = [ionoscloud_ipblock.edge.ips[4]]
    central_logging = true
    flowlog {
      name      = "log"
      bucket    = "logs"
      action    = "ALL"
      direction = "INGRESS"
    }
  }
}

vary "ionoscloud_networkloadbalancer.it" "ionoscloud_application_loadbalancer.it" "target" {
  sticks = true
  step {
    target_lan     = ionoscloud_lan.other.id
    lb_private_ips = ["10.9.0.5/24"]
    logging_format = "short"
  }
}

data "ionoscloud_application_loadbalancer" "it" {
  datacenter_id = ionoscloud_datacenter.main.id
  id            = ionoscloud_application_loadbalancer.it.id
}

resource "ionoscloud_application_loadbalancer" "front" {
  datacenter_id = ionoscloud_datacenter.main.id
  name          = "front"
  listener_lan  = ionoscloud_lan.other.id
  target_lan    = ionoscloud_lan.private.id
}

data "ionoscloud_application_loadbalancer_forwardingrule" "it" {
  datacenter_id               = ionoscloud_datacenter.main.id
  application_loadbalancer_id = ionoscloud_application_loadbalancer.front.id
  id                          = ionoscloud_application_loadbalancer_forwardingrule.it.id
}

resource "ionoscloud_networkloadbalancer_forwardingrule" "it" {
  datacenter_id          = ionoscloud_datacenter.main.id
  location               = "de/fra"
  networkloadbalancer_id = ionoscloud_networkloadbalancer.front.id
  name                   = "it"
  algorithm              = "RANDOM"
  protocol               = "TCP"
  listener_ip            = "10.9.0.6"
  listener_port          = 80
  targets {
    ip     = "10.8.0.20"
    port   = 80
    weight = 1
  }
}

vary "ionoscloud_networkloadbalancer_forwardingrule.it" "targets" {
  sticks = true
  step {
    health_check {
      client_timeout  = 100
      connect_timeout = 200
      target_timeout  = 300
      retries         = 0
    }
    targets {
      ip             = "10.8.0.21"
      port           = 80
      weight         = 0
      proxy_protocol = "v2"
      health_check {
        check          = false
        check_interval = 500
        maintenance    = true
      }
    }
    targets {
      ip     = "10.8.0.20"
      port   = 80
      weight = 2
    }
  }
}

resource "ionoscloud_target_group" "pool" {
  name             = "pool"
  algorithm        = "RANDOM"
  protocol         = "HTTP"
  protocol_version = "HTTP1"
}

resource "ionoscloud_application_loadbalancer_forwardingrule" "it" {
  datacenter_id               = ionoscloud_datacenter.main.id
  location                    = "de/fra"
  application_loadbalancer_id = ionoscloud_application_loadbalancer.front.id
  name                        = "it"
  protocol                    = "HTTP"
  listener_ip                 = "10.9.0.7"
  listener_port               = 80
}

vary "ionoscloud_application_loadbalancer_forwardingrule.it" "rules" {
  step {
    server_certificates = ["00000000-0000-4000-8000-000000000002"]
    http_rules {
      name        = "moved"
      type        = "REDIRECT"
      location    = "example.com"
      drop_query  = true
      status_code = 301
      conditions {
        type      = "HEADER"
        condition = "equals"
        key       = "a"
        value     = "b"
        negate    = true
      }
    }
    http_rules {
      name         = "rest"
      type         = "FORWARD"
      target_group = ionoscloud_target_group.pool.id
    }
  }
  step {
    http_rules {
      name         = "rest"
      type         = "FORWARD"
      target_group = ionoscloud_target_group.pool.id
    }
    http_rules {
      name             = "down"
      type             = "STATIC"
      response_message = "down"
      content_type     = "text/plain"
      status_code      = 503
    }
  }
}

vary "ionoscloud_application_loadbalancer_forwardingrule.it" "timeout" {
  sticks = true
  step { client_timeout = 1000 }
}

resource "ionoscloud_target_group" "it" {
  name             = "it"
  algorithm        = "RANDOM"
  protocol         = "HTTP"
  protocol_version = "HTTP1"
}

vary "ionoscloud_target_group.it" "targets" {
  step {
    protocol_version = "HTTP2"
    targets {
      ip                   = "10.8.0.20"
      port                 = 80
      weight               = 1
      proxy_protocol       = "v1"
      health_check_enabled = false
      maintenance_enabled  = true
    }
  }
}

vary "ionoscloud_target_group.it" "checks" {
  sticks = true
  step {
    health_check {
      check_timeout  = 100
      check_interval = 200
      retries        = 1
    }
    http_health_check {
      path       = "/up"
      method     = "HEAD"
      match_type = "STATUS_CODE"
      response   = "200"
      regex      = true
      negate     = true
    }
  }
}

data "ionoscloud_target_group" "it" { id = ionoscloud_target_group.it.id }
