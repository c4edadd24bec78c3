provider "hashicorp/aws" {
  evidence = "simulated"
}
