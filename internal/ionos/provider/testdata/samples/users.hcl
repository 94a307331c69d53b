resource "ionoscloud_user" "member" {
  first_name = "Test"
  last_name  = "Member"
  email      = "member@example.com"
  password   = "Sample12345"
}

resource "ionoscloud_group" "team" {
  name         = "team"
  s3_privilege = true
}

resource "ionoscloud_user" "it" {
  first_name = "Test"
  last_name  = "User"
  email      = "It@example.com"
  password   = "Sample12345"
}

vary "ionoscloud_user.it" "settings" {
  step {
    last_name      = "Renamed"
    active         = true
    administrator  = true
    force_sec_auth = true
    password       = "Other12345"
    group_ids      = [ionoscloud_group.team.id]
  }
}

vary "ionoscloud_user.it" "write_only" {
  step {
    password            = null
    password_wo         = "First12345"
    password_wo_version = 1
  }
  step {
    password            = null
    password_wo         = "Second12345"
    password_wo_version = 2
  }
}

data "ionoscloud_user" "it" { id = ionoscloud_user.it.id }

resource "ionoscloud_group" "it" { name = "it" }

vary "ionoscloud_group.it" "privileges" {
  step {
    access_activity_log                    = true
    access_and_manage_ai_model_hub         = true
    access_and_manage_api_gateway          = true
    access_and_manage_cdn                  = true
    access_and_manage_certificates         = true
    access_and_manage_dns                  = true
    access_and_manage_iam_resources        = true
    access_and_manage_kaas                 = true
    access_and_manage_logging              = true
    access_and_manage_monitoring           = true
    access_and_manage_network_file_storage = true
    access_and_manage_vpn                  = true
    create_backup_unit                     = true
    create_datacenter                      = true
    create_flow_log                        = true
    create_internet_access                 = true
    create_k8s_cluster                     = true
    create_network_security_groups         = true
    create_pcc                             = true
    create_snapshot                        = true
    manage_dataplatform                    = true
    manage_dbaas                           = true
    manage_registry                        = true
    reserve_ip                             = true
    s3_privilege                           = true
  }
}

vary "ionoscloud_group.it" "members" {
  step { user_ids = [ionoscloud_user.member.id] }
  step { get_users_data = false }
  step { user_id = ionoscloud_user.member.id }
}

data "ionoscloud_group" "it" { id = ionoscloud_group.it.id }

resource "ionoscloud_share" "it" {
  group_id    = ionoscloud_group.team.id
  resource_id = ionoscloud_datacenter.main.id
}

vary "ionoscloud_share.it" "privileges" {
  step {
    edit_privilege  = true
    share_privilege = true
  }
}

data "ionoscloud_share" "it" {
  group_id    = ionoscloud_group.team.id
  resource_id = ionoscloud_share.it.id
}

resource "ionoscloud_s3_key" "it" { user_id = ionoscloud_user.member.id }

vary "ionoscloud_s3_key.it" "active" {
  step { active = false }
}

data "ionoscloud_s3_key" "it" {
  user_id = ionoscloud_user.member.id
  id      = ionoscloud_s3_key.it.id
}
