variable "name" {
  type    = string
  default = "demo"
}

variable "location" {
  type    = string
  default = "fsn1"
}

variable "domain" {
  description = "The domain of the reverse DNS names."
  type        = string
  default     = "example.com"
}

variable "admin_key" {
  description = "The public key for root. The default is a placeholder that nobody holds."
  type        = string
  default     = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f admin"
}

variable "admin_ranges" {
  description = "Where SSH may come from."
  type        = list(string)
  default     = ["203.0.113.0/24"]
}

variable "pools" {
  type = map(object({
    subnet          = number
    size            = number
    server_type     = string
    volume_size     = optional(number, 0)
    fixed_addresses = optional(bool, false)
  }))
  default = {
    control = { subnet = 1, size = 3, server_type = "cx23" }
    ingress = { subnet = 2, size = 2, server_type = "cx23", fixed_addresses = true }
    storage = { subnet = 3, size = 2, server_type = "cx33", volume_size = 50 }
  }
}
