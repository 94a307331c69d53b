variable "name" {
  type = string
}

variable "labels" {
  type = map(string)
}

variable "location" {
  type = string
}

variable "network_id" {
  type = number
}

variable "ip_range" {
  description = "The pool's subnet."
  type        = string
}

variable "ssh_key_id" {
  type = string
}

variable "size" {
  description = "The number of nodes."
  type        = number
}

variable "server_type" {
  type = string
}

variable "volume_size" {
  description = "GB of data volume for each node, or 0 for none."
  type        = number
}

variable "fixed_addresses" {
  description = "Whether each node keeps its IPv4 address, with reverse DNS."
  type        = bool
}

variable "domain" {
  type = string
}
