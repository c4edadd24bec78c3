# These providers need no cloud and no network, so they have no backend.

provider "hashicorp/archive" {
  evidence       = "local"
  helper_version = "2.7.1"
}

provider "hashicorp/cloudinit" {
  evidence       = "local"
  helper_version = "2.3.7"
}

provider "hashicorp/local" {
  evidence       = "local"
  helper_version = "2.4.1"
}

provider "hashicorp/null" {
  evidence       = "local"
  helper_version = "3.2.4"
}

provider "hashicorp/random" {
  evidence       = "local"
  helper_version = "3.7.2"
}

provider "hashicorp/template" {
  evidence       = "local"
  helper_version = "2.2.0"
}

provider "hashicorp/time" {
  evidence       = "local"
  helper_version = "0.13.1"
}

provider "hashicorp/tls" {
  plainest       = "tls_private_key"
  evidence       = "local"
  helper_version = "4.1.0"
}
