resource "random_string" "suffix" {
  length  = 16
  special = false
}
