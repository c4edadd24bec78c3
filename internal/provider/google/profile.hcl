provider "hashicorp/google" {
  plainest = "google_pubsub_topic"
  evidence = "simulated"
}

provider "hashicorp/google-beta" {
  plainest = "google_pubsub_topic"
  evidence = "simulated"
}
