provider "hashicorp/aws" {
  evidence = "simulated"
  docs     = "website/docs/r"
}
