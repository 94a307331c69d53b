resource "ionoscloud_s3_bucket" "plain" {
  name = "plain"
}

resource "ionoscloud_s3_bucket" "locked" {
  name                = "locked"
  object_lock_enabled = true
  force_destroy       = true
}

resource "ionoscloud_s3_bucket" "it" {
  name = "bucket"
}

resource "ionoscloud_user_object_storage_bucket" "it" {
  name   = "own"
  region = "de"
}

vary "ionoscloud_s3_bucket.it" "ionoscloud_user_object_storage_bucket.it" "tags" {
  step { tags = { team = "web & <shop>", tier = "1" } }
  step { tags = { team = "" } }
}

vary "ionoscloud_s3_bucket.it" "ionoscloud_user_object_storage_bucket.it" "force_destroy" {
  unseen = true
  step { force_destroy = true }
}

vary "ionoscloud_s3_bucket.it" "ionoscloud_user_object_storage_bucket.it" "object_lock_enabled" {
  replaces = true
  step { object_lock_enabled = true }
}

vary "ionoscloud_s3_bucket.it" "region" {
  replaces = true
  step { region = "eu-central-4" }
}

vary "ionoscloud_user_object_storage_bucket.it" "region" {
  replaces = true
  step { region = "eu-south-2" }
}

resource "ionoscloud_s3_bucket_policy" "it" {
  bucket = ionoscloud_s3_bucket.plain.name
  policy = <<-JSON
    {"Version": "2012-10-17", "Statement": [{
      "Effect": "Allow", "Principal": ["arn:aws:iam:::user/31000000"],
      "Action": ["s3:PutObject", "s3:GetObject"], "Resource": ["arn:aws:s3:::plain/*"]
    }]}
  JSON
}

vary "ionoscloud_s3_bucket_policy.it" "policy" {
  step {
    policy = <<-JSON
      {"Statement": [{
        "Effect": "Allow", "Principal": "*", "Action": ["s3:GetObject"], "Resource": ["arn:aws:s3:::plain/*"],
        "Condition": {"IpAddress": ["192.0.2.0/24"]}
      }]}
    JSON
  }
}

resource "ionoscloud_s3_bucket_cors_configuration" "it" {
  bucket = ionoscloud_s3_bucket.plain.name
  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }
}

vary "ionoscloud_s3_bucket_cors_configuration.it" "cors_rule" {
  step {
    cors_rule {
      id              = 7
      allowed_methods = ["PUT", "GET"]
      allowed_origins = ["https://example.com"]
      allowed_headers = ["*"]
      expose_headers  = ["ETag"]
      max_age_seconds = 900
    }
    cors_rule {
      allowed_methods = ["GET"]
      allowed_origins = ["*"]
    }
  }
}

resource "ionoscloud_s3_bucket_lifecycle_configuration" "it" {
  bucket = ionoscloud_s3_bucket.plain.name
  rule {
    id     = "old"
    status = "Enabled"
    expiration { days = 30 }
  }
}

vary "ionoscloud_s3_bucket_lifecycle_configuration.it" "rule" {
  step {
    rule {
      status = "Disabled"
      filter { prefix = "logs/" }
      expiration { date = "2099-01-01T00:00:00Z" }
      noncurrent_version_expiration { noncurrent_days = 3 }
    }
    rule {
      id     = "old"
      status = "Enabled"
      expiration { expired_object_delete_marker = true }
      abort_incomplete_multipart_upload { days_after_initiation = 1 }
    }
  }
  step {
    amend "rule" { prefix = "drafts/" }
  }
}

resource "ionoscloud_s3_bucket_website_configuration" "it" {
  bucket = ionoscloud_s3_bucket.plain.name
  index_document { suffix = "index.html" }
}

vary "ionoscloud_s3_bucket_website_configuration.it" "pages" {
  step {
    error_document { key = "missing.html" }
  }
  step {
    routing_rule {
      condition { key_prefix_equals = "old/" }
      redirect { replace_key_prefix_with = "new/" }
    }
    routing_rule {
      condition { http_error_code_returned_equals = "404" }
      redirect {
        host_name          = "example.com"
        protocol           = "https"
        http_redirect_code = "302"
        replace_key_with   = "sorry.html"
      }
    }
  }
}

resource "ionoscloud_s3_bucket_website_configuration" "it_redirect" {
  bucket = ionoscloud_s3_bucket.locked.name
  redirect_all_requests_to {
    host_name = "example.com"
    protocol  = "https"
  }
}

resource "ionoscloud_s3_bucket_public_access_block" "it" {
  bucket = ionoscloud_s3_bucket.locked.name
}

vary "ionoscloud_s3_bucket_public_access_block.it" "flags" {
  step {
    block_public_acls   = true
    block_public_policy = true
  }
  step {
    ignore_public_acls      = true
    restrict_public_buckets = true
  }
}

resource "ionoscloud_s3_bucket" "kept" {
  name                = "kept"
  object_lock_enabled = true
}

resource "ionoscloud_s3_bucket_server_side_encryption_configuration" "it" {
  bucket = ionoscloud_s3_bucket.kept.name
  rule {
    apply_server_side_encryption_by_default { sse_algorithm = "AES256" }
  }
}

resource "ionoscloud_s3_bucket_object_lock_configuration" "it" {
  bucket              = ionoscloud_s3_bucket.kept.name
  object_lock_enabled = "Enabled"
  rule {
    default_retention {
      mode = "GOVERNANCE"
      days = 1
    }
  }
}

vary "ionoscloud_s3_bucket_object_lock_configuration.it" "rule" {
  step {
    rule {
      default_retention {
        mode  = "COMPLIANCE"
        years = 1
      }
    }
  }
}

resource "ionoscloud_s3_bucket" "versioned" {
  name = "versioned"
}

resource "ionoscloud_s3_bucket_versioning" "it" {
  bucket = ionoscloud_s3_bucket.versioned.name
  versioning_configuration { status = "Enabled" }
}

vary "ionoscloud_s3_bucket_versioning.it" "status" {
  step {
    versioning_configuration {
      status     = "Suspended"
      mfa_delete = "Disabled"
    }
  }
}

vary "ionoscloud_s3_bucket_versioning.it" "ionoscloud_s3_bucket_object_lock_configuration.it" "life" {
  sticks = true
}

resource "ionoscloud_s3_object" "original" {
  bucket  = ionoscloud_s3_bucket.plain.name
  key     = "pages/original.txt"
  content = "original"
}

resource "ionoscloud_s3_object" "it" {
  bucket        = ionoscloud_s3_bucket.locked.name
  key           = "pages/it.txt"
  content       = "first"
  force_destroy = true
}

resource "ionoscloud_s3_object_copy" "it" {
  bucket        = ionoscloud_s3_bucket.locked.name
  key           = "pages/copy.txt"
  source        = "${ionoscloud_s3_object.original.bucket}/${ionoscloud_s3_object.original.key}"
  force_destroy = true
}

vary "ionoscloud_s3_object.it" "content" {
  step { content = "second" }
  step { content = "" }
}

vary "ionoscloud_s3_object_copy.it" "metadata" {
  sticks = true
  step {
    metadata_directive = "REPLACE"
    metadata           = { owner = "web" }
  }
}

vary "ionoscloud_s3_object.it" "ionoscloud_s3_object_copy.it" "headers" {
  sticks = true
  step {
    cache_control          = "no-cache"
    content_disposition    = "attachment; filename=\"a.txt\""
    content_encoding       = "identity"
    content_language       = "de"
    content_type           = "text/html"
    expires                = "2099-01-01T01:00:00+01:00"
    website_redirect       = "https://example.com"
    metadata               = { Owner = "web" }
    storage_class          = "STANDARD"
    server_side_encryption = "AES256"
  }
}

vary "ionoscloud_s3_object.it" "ionoscloud_s3_object_copy.it" "tags" {
  step { tags = { team = "a+b c&d" } }
}

vary "ionoscloud_s3_object.it" "ionoscloud_s3_object_copy.it" "lock" {
  step {
    object_lock_mode              = "GOVERNANCE"
    object_lock_retain_until_date = "2099-01-01T00:00:00Z"
    object_lock_legal_hold        = "ON"
  }
  step {
    object_lock_mode              = "GOVERNANCE"
    object_lock_retain_until_date = "2098-01-01T00:00:00Z"
    object_lock_legal_hold        = "OFF"
  }
}

vary "ionoscloud_s3_object.it" "ionoscloud_s3_object_copy.it" "customer_key" {
  step {
    server_side_encryption_customer_algorithm = "AES256"
    server_side_encryption_customer_key       = "MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY="
    server_side_encryption_customer_key_md5   = "hRasmdxgYDKV3nvbahU1MA=="
  }
}

vary "ionoscloud_s3_object.it" "ionoscloud_s3_object_copy.it" "key" {
  replaces = true
  step { key = "/odd//k+y ü%2F?#/" }
}

vary "ionoscloud_s3_object.it" "requests" {
  unseen = true
  step {
    request_payer                  = "requester"
    mfa                            = "device 123456"
    server_side_encryption_context = "e30="
  }
}

vary "ionoscloud_s3_object_copy.it" "conditions" {
  unseen = true
  step {
    copy_if_match            = ionoscloud_s3_object.original.etag
    copy_if_none_match       = "other"
    copy_if_modified_since   = "1999-01-01T00:00:00Z"
    copy_if_unmodified_since = "2099-01-01T00:00:00Z"
    tagging_directive        = "COPY"
  }
}

data "ionoscloud_s3_bucket" "it" {
  name = ionoscloud_s3_bucket.it.id
}

data "ionoscloud_user_object_storage_bucket" "it" {
  name   = ionoscloud_user_object_storage_bucket.it.id
  region = "de"
}

data "ionoscloud_s3_bucket_policy" "it" {
  bucket = ionoscloud_s3_bucket_policy.it.bucket
}

data "ionoscloud_s3_object" "it" {
  bucket = ionoscloud_s3_object.original.bucket
  key    = ionoscloud_s3_object.original.key
}

data "ionoscloud_s3_objects" "it" {
  bucket = ionoscloud_s3_object.original.bucket
}
