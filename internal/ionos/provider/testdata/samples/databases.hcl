resource "ionoscloud_datacenter" "services" {
  name     = "services"
  location = "de/fra"
}

resource "ionoscloud_lan" "services" {
  datacenter_id = ionoscloud_datacenter.services.id
  name          = "services"
}

resource "ionoscloud_pg_cluster" "it" {
  display_name         = "books"
  location             = "de/fra"
  postgres_version     = "15"
  instances            = 1
  cores                = 1
  ram                  = 4096
  storage_size         = 10240
  storage_type         = "SSD Premium"
  synchronization_mode = "ASYNCHRONOUS"
  allow_replace        = true
  connections {
    datacenter_id = ionoscloud_datacenter.services.id
    lan_id        = ionoscloud_lan.services.id
    cidr          = "192.168.9.10/24"
  }
  credentials {
    username = "clerk"
    password = "Sample-secret-1"
  }
  maintenance_window {
    day_of_the_week = "Monday"
    time            = "01:00:00"
  }
}

vary "ionoscloud_pg_cluster.it" "size" {
  step {
    cores     = 2
    instances = 2
    amend "connections" { cidr = "192.168.9.11/24" }
    amend "maintenance_window" { time = "02:00:00" }
  }
}

vary "ionoscloud_pg_cluster.it" "upgrade" {
  final = true
  step {
    postgres_version = "16"
    connection_pooler {
      enabled   = true
      pool_mode = "session"
    }
  }
}

vary "ionoscloud_pg_cluster.it" "backup_location" {
  replaces = true
  final    = true
  step { backup_location = "eu-south-2" }
}

resource "ionoscloud_pg_user" "it" {
  cluster_id = ionoscloud_pg_cluster.it.id
  location   = "de/fra"
  username   = "reader"
  password   = "Sample-secret-2"
}

vary "ionoscloud_pg_user.it" "ionoscloud_mongo_user.it" "password" {
  step { password = "Sample-secret-3" }
}

resource "ionoscloud_pg_database" "it" {
  cluster_id = ionoscloud_pg_cluster.it.id
  location   = "de/fra"
  name       = "loans"
  owner      = "clerk"
}

resource "ionoscloud_pg_cluster_v2" "it" {
  name               = "tills"
  location           = "de/fra"
  version            = "16"
  replication_mode   = "ASYNCHRONOUS"
  instances          = { count = 1, cores = 1, ram = 4, storage_size = 10 }
  credentials        = { username = "clerk", database = "tills", password = "Sample-secret-1!", password_version = "1" }
  backup             = { location = "eu-central-3", retention_days = 7 }
  maintenance_window = { day_of_the_week = "Friday", time = "04:00:00" }
  logs_enabled       = false
  metrics_enabled    = false
  connection_pooler  = "DISABLED"
  connections = {
    datacenter_id            = ionoscloud_datacenter.services.id
    lan_id                   = ionoscloud_lan.services.id
    primary_instance_address = "192.168.9.20/24"
  }
}

vary "ionoscloud_pg_cluster_v2.it" "ionoscloud_inmemorydb_cluster_v2.it" "settings" {
  step {
    description  = "For the shop"
    logs_enabled = true
  }
}

vary "ionoscloud_pg_cluster_v2.it" "password" {
  step {
    credentials = { username = "clerk", database = "tills", password = "Sample-secret-2!", password_version = "2" }
  }
}

resource "ionoscloud_mongo_cluster" "it" {
  display_name    = "shelves"
  location        = "de/fra"
  mongodb_version = "6.0"
  edition         = "enterprise"
  type            = "sharded-cluster"
  shards          = 2
  instances       = 3
  cores           = 1
  ram             = 2048
  storage_size    = 10240
  storage_type    = "HDD"
  connections {
    datacenter_id = ionoscloud_datacenter.services.id
    lan_id        = ionoscloud_lan.services.id
    cidr_list     = ["192.168.9.31/24", "192.168.9.32/24", "192.168.9.33/24"]
  }
  maintenance_window {
    day_of_the_week = "Sunday"
    time            = "03:00:00"
  }
  backup {
    location                   = "de"
    snapshot_interval_hours    = 12
    point_in_time_window_hours = 6
  }
}

vary "ionoscloud_mongo_cluster.it" "growth" {
  final = true
  step {
    mongodb_version = "7.0"
    storage_size    = 20480
    bi_connector { enabled = true }
  }
}

data "ionoscloud_mongo_template" "playground" { name = "MongoDB Playground" }

resource "ionoscloud_mongo_cluster" "it_from_template" {
  display_name    = "trial"
  location        = "de/fra"
  mongodb_version = "7.0"
  instances       = 1
  template_id     = data.ionoscloud_mongo_template.playground.id
  connections {
    datacenter_id = ionoscloud_datacenter.services.id
    lan_id        = ionoscloud_lan.services.id
    cidr_list     = ["192.168.9.35/24"]
  }
}

resource "ionoscloud_mongo_user" "it" {
  cluster_id = ionoscloud_mongo_cluster.it.id
  location   = "de/fra"
  username   = "reader"
  password   = "Sample-secret-2"
}

vary "ionoscloud_mongo_user.it" "roles" {
  step {
    roles {
      database = "shelves"
      role     = "read"
    }
  }
}

resource "ionoscloud_mariadb_cluster" "it" {
  display_name    = "diary"
  location        = "de/fra"
  mariadb_version = "10.6"
  instances       = 1
  cores           = 1
  ram             = 4
  storage_size    = 10
  allow_replace   = true
  connections {
    cidr          = "192.168.9.40/24"
    datacenter_id = ionoscloud_datacenter.services.id
    lan_id        = ionoscloud_lan.services.id
  }
  backup { location = "de" }
  credentials {
    username = "scribe"
    password = "Sample-secret-4"
  }
}

vary "ionoscloud_mariadb_cluster.it" "ionoscloud_inmemorydb_replicaset.it" "window" {
  sticks = true
  step {
    display_name = "renamed"
    maintenance_window {
      day_of_the_week = "Tuesday"
      time            = "05:06:07"
    }
  }
}

resource "ionoscloud_inmemorydb_replicaset" "it" {
  display_name     = "carts"
  location         = "de/fra"
  version          = "7.2"
  replicas         = 1
  persistence_mode = "RDB"
  eviction_policy  = "noeviction"
  resources {
    cores = 1
    ram   = 4
  }
  connections {
    lan_id        = ionoscloud_lan.services.id
    cidr          = "192.168.9.50/24"
    datacenter_id = ionoscloud_datacenter.services.id
  }
  credentials {
    username            = "porter"
    plain_text_password = "Sample-secret-5"
  }
}

vary "ionoscloud_inmemorydb_replicaset.it" "memory" {
  final = true
  step {
    amend "resources" { ram = 8 }
  }
}

vary "ionoscloud_inmemorydb_replicaset.it" "hash" {
  replaces = true
  step {
    credentials {
      username = "porter"
      hashed_password {
        algorithm = "SHA-256"
        hash      = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
      }
    }
  }
}

resource "ionoscloud_inmemorydb_cluster_v2" "it" {
  name               = "scores"
  location           = "de/fra"
  version            = "8.0"
  persistence_mode   = "RDB"
  eviction_policy    = "allkeys-lru"
  instances          = { count = 1, cores = 1, ram = 4 }
  snapshot           = { location = "eu-central-3", retention_days = 2, snapshot_hours = [18, 6] }
  maintenance_window = { day_of_the_week = "Saturday", time = "04:30:00" }
  logs_enabled       = false
  metrics_enabled    = true
  credentials = {
    username = "porter"
    password = { algorithm = "SHA-256", hash = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef" }
  }
  connections = {
    primary_instance_address = "192.168.9.60/24"
    datacenter_id            = ionoscloud_datacenter.services.id
    lan_id                   = ionoscloud_lan.services.id
  }
}

resource "ionoscloud_kafka_cluster" "it" {
  name     = "news"
  location = "de/fra"
  version  = "3.9.0"
  size     = "XS"
  connections {
    broker_addresses = ["192.168.9.71/24", "192.168.9.72/24", "192.168.9.73/24"]
    datacenter_id    = ionoscloud_datacenter.services.id
    lan_id           = ionoscloud_lan.services.id
  }
}

resource "ionoscloud_kafka_cluster_topic" "it" {
  cluster_id = ionoscloud_kafka_cluster.it.id
  name       = "headlines"
}

vary "ionoscloud_kafka_cluster_topic.it" "settings" {
  replaces = true
  step {
    location             = "de/fra"
    replication_factor   = 1
    number_of_partitions = 5
    retention_time       = 3600000
    segment_bytes        = 1048576
  }
}
