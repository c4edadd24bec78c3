resource "random_password" "a" {
  length = 96
}
