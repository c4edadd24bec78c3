locals {
  aws_role               = aws_iam_role.example.arn
  aws_role_arn           = aws_iam_role.example.arn
  aws_execution_role_arn = aws_iam_role.example.arn
  aws_bucket             = aws_s3_bucket.example.id
  aws_zone_id            = aws_route53_zone.example.zone_id
  aws_kms_key_id         = aws_kms_key.example.arn
  aws_kms_key_arn        = aws_kms_key.example.arn
  aws_user_pool_id       = aws_cognito_user_pool.example.id
  aws_rest_api_id        = aws_api_gateway_rest_api.example.id
}

resource "aws_vpc" "example" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "example" {
  vpc_id     = aws_vpc.example.id
  cidr_block = "10.0.1.0/24"
}

resource "aws_security_group" "example" {
  name   = "example"
  vpc_id = aws_vpc.example.id
}

resource "aws_s3_bucket" "example" {
  bucket = "example-bucket"
}

resource "aws_route53_zone" "example" {
  name = "example.com"
}

resource "aws_kms_key" "example" {
  description = "example"
}

resource "aws_sns_topic" "example" {
  name = "example"
}

resource "aws_sqs_queue" "example" {
  name = "example"
}

resource "aws_cognito_user_pool" "example" {
  name = "example"
}

resource "aws_api_gateway_rest_api" "example" {
  name = "example"
}

resource "aws_iam_role" "example" {
  name = "example"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_dynamodb_table" "example" {
  name         = "example"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
}
