provider "hashicorp/aws" {
  plainest = "aws_vpc"
  evidence = "simulated"
}
