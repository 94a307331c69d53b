# A lookup for each data source of the managed services.

data "ionoscloud_pg_cluster" "found" {
  id = ionoscloud_pg_cluster.it.id
}

data "ionoscloud_pg_user" "found" {
  cluster_id = ionoscloud_pg_user.it.cluster_id
  username   = ionoscloud_pg_user.it.username
}

data "ionoscloud_pg_database" "found" {
  cluster_id = ionoscloud_pg_database.it.cluster_id
  name       = ionoscloud_pg_database.it.name
}

data "ionoscloud_pg_databases" "found" {
  cluster_id = ionoscloud_pg_database.it.cluster_id
  owner      = "clerk"
}

data "ionoscloud_pg_backups" "found" {
  cluster_id = ionoscloud_pg_cluster.it.id
}

data "ionoscloud_pg_versions" "found" {
  cluster_id = ionoscloud_pg_cluster.it.id
}

data "ionoscloud_pg_cluster_v2" "found" {
  location = "de/fra"
  id       = ionoscloud_pg_cluster_v2.it.id
}

data "ionoscloud_pg_clusters_v2" "found" {
  location = "de/fra"
  name     = "till"
}

data "ionoscloud_pg_backups_v2" "found" {
  location   = "de/fra"
  cluster_id = ionoscloud_pg_cluster_v2.it.id
}

data "ionoscloud_pg_versions_v2" "found" {
  location = "de/fra"
}

data "ionoscloud_pg_backup_location_v2" "found" {
  location = "de/fra"
}

data "ionoscloud_inmemorydb_versions_v2" "found" {
  location = "de/fra"
}

data "ionoscloud_inmemorydb_snapshot_locations_v2" "found" {
  location = "de/fra"
}

data "ionoscloud_inmemorydb_clusters_v2" "found" {
  location = "de/fra"
}

data "ionoscloud_mongo_cluster" "found" {
  id = ionoscloud_mongo_cluster.it.id
}

data "ionoscloud_mongo_user" "found" {
  cluster_id = ionoscloud_mongo_user.it.cluster_id
  username   = ionoscloud_mongo_user.it.username
}

data "ionoscloud_mariadb_cluster" "found" {
  location = ionoscloud_mariadb_cluster.it.location
  id       = ionoscloud_mariadb_cluster.it.id
}

data "ionoscloud_inmemorydb_replicaset" "found" {
  location = ionoscloud_inmemorydb_replicaset.it.location
  id       = ionoscloud_inmemorydb_replicaset.it.id
}

data "ionoscloud_inmemorydb_cluster_v2" "found" {
  location = ionoscloud_inmemorydb_cluster_v2.it.location
  id       = ionoscloud_inmemorydb_cluster_v2.it.id
}

data "ionoscloud_kafka_cluster" "found" {
  location = ionoscloud_kafka_cluster.it.location
  id       = ionoscloud_kafka_cluster.it.id
}

data "ionoscloud_auto_certificate" "found" {
  location = ionoscloud_auto_certificate.it.location
  id       = ionoscloud_auto_certificate.it.id
}

data "ionoscloud_auto_certificate_provider" "found" {
  location = ionoscloud_auto_certificate_provider.it.location
  id       = ionoscloud_auto_certificate_provider.it.id
}

data "ionoscloud_vpn_ipsec_gateway" "found" {
  location = ionoscloud_vpn_ipsec_gateway.it.location
  id       = ionoscloud_vpn_ipsec_gateway.it.id
}

data "ionoscloud_vpn_wireguard_gateway" "found" {
  location = ionoscloud_vpn_wireguard_gateway.it.location
  id       = ionoscloud_vpn_wireguard_gateway.it.id
}

data "ionoscloud_nfs_cluster" "found" {
  location = ionoscloud_nfs_cluster.it.location
  id       = ionoscloud_nfs_cluster.it.id
}

data "ionoscloud_logging_pipeline" "found" {
  location = ionoscloud_logging_pipeline.it.location
  id       = ionoscloud_logging_pipeline.it.id
}

data "ionoscloud_monitoring_pipeline" "found" {
  location = ionoscloud_monitoring_pipeline.it.location
  id       = ionoscloud_monitoring_pipeline.it.id
}

data "ionoscloud_mariadb_backups" "found" {
  location   = "de/fra"
  cluster_id = ionoscloud_mariadb_cluster.it.id
}

data "ionoscloud_inmemorydb_snapshots_v2" "found" {
  location   = "de/fra"
  cluster_id = ionoscloud_inmemorydb_cluster_v2.it.id
}

data "ionoscloud_kafka_cluster_topic" "found" {
  location   = "de/fra"
  cluster_id = ionoscloud_kafka_cluster_topic.it.cluster_id
  id         = ionoscloud_kafka_cluster_topic.it.id
}

data "ionoscloud_vpn_ipsec_tunnel" "found" {
  location   = "de/fra"
  gateway_id = ionoscloud_vpn_ipsec_tunnel.it.gateway_id
  id         = ionoscloud_vpn_ipsec_tunnel.it.id
}

data "ionoscloud_vpn_wireguard_peer" "found" {
  location   = "de/fra"
  gateway_id = ionoscloud_vpn_wireguard_peer.it.gateway_id
  id         = ionoscloud_vpn_wireguard_peer.it.id
}

data "ionoscloud_nfs_share" "found" {
  location   = "de/fra"
  cluster_id = ionoscloud_nfs_share.it.cluster_id
  id         = ionoscloud_nfs_share.it.id
}

data "ionoscloud_kafka_users" "found" {
  location   = "de/fra"
  cluster_id = ionoscloud_kafka_cluster.it.id
}

data "ionoscloud_kafka_user_credentials" "found" {
  cluster_id = ionoscloud_kafka_cluster.it.id
  username   = data.ionoscloud_kafka_users.found.users[0].username
}

data "ionoscloud_dns_zone" "found" {
  name = ionoscloud_dns_zone.it.name
}

data "ionoscloud_dns_record" "found" {
  zone_id = ionoscloud_dns_record.it.zone_id
  id      = ionoscloud_dns_record.it.id
}

data "ionoscloud_dns_reverse_record" "found" {
  ip = ionoscloud_dns_reverse_record.it.ip
}

data "ionoscloud_dns_reverse_records" "found" {
  ips = [ionoscloud_dns_reverse_record.it.ip]
}

data "ionoscloud_certificate" "found" {
  id = ionoscloud_certificate.it.id
}

data "ionoscloud_cdn_distribution" "found" {
  id = ionoscloud_cdn_distribution.it.id
}

data "ionoscloud_container_registry" "found" {
  id = ionoscloud_container_registry.it.id
}

data "ionoscloud_object_storage_accesskey" "found" {
  id = ionoscloud_object_storage_accesskey.it.id
}

data "ionoscloud_autoscaling_group" "found" {
  id = ionoscloud_autoscaling_group.it.id
}

data "ionoscloud_container_registry_token" "found" {
  registry_id = ionoscloud_container_registry_token.it.registry_id
  id          = ionoscloud_container_registry_token.it.id
}

data "ionoscloud_container_registry_locations" "found" {
}

data "ionoscloud_object_storage_region" "found" {
  id = "eu-central-3"
}

data "ionoscloud_autoscaling_group_servers" "found" {
  group_id = ionoscloud_autoscaling_group.it.id
}
