locals {
  google_network    = google_compute_network.example.id
  google_subnetwork = google_compute_subnetwork.example.id
  google_router     = google_compute_router.example.name
  google_bucket     = google_storage_bucket.example.name
  google_topic      = google_pubsub_topic.example.id
  google_key_ring   = google_kms_key_ring.example.id
  google_dataset_id = google_bigquery_dataset.example.dataset_id
}

resource "google_compute_network" "example" {
  name                    = "example"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "example" {
  name          = "example"
  network       = google_compute_network.example.id
  ip_cidr_range = "10.0.0.0/24"
}

resource "google_compute_router" "example" {
  name    = "example"
  network = google_compute_network.example.id
}

resource "google_storage_bucket" "example" {
  name     = "example-bucket"
  location = "US"
}

resource "google_pubsub_topic" "example" {
  name = "example"
}

resource "google_service_account" "example" {
  account_id = "example"
}

resource "google_kms_key_ring" "example" {
  name     = "example"
  location = "us-central1"
}

resource "google_kms_crypto_key" "example" {
  name     = "example"
  key_ring = google_kms_key_ring.example.id
}

resource "google_bigquery_dataset" "example" {
  dataset_id = "example"
}

resource "google_container_cluster" "example" {
  name               = "example"
  initial_node_count = 1
}

resource "google_sql_database_instance" "example" {
  name             = "example"
  database_version = "POSTGRES_14"
  settings {
    tier = "db-f1-micro"
  }
}

resource "google_compute_instance" "example" {
  name         = "example"
  machine_type = "e2-medium"
  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-12"
    }
  }
  network_interface {
    network = "default"
  }
}
