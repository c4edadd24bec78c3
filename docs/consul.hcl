provider "hashicorp/consul" {
  evidence = "server"
  settings = <<-HCL
    provider "consul" {
      address = "127.0.0.1:8500"
    }
  HCL

  server "Consul 1.7.3" {
    port     = 8500
    protocol = "http"

    program "consul" {
      package    = "consul=1.7.3"
      args       = ["agent", "-dev", "-bind=127.0.0.1"]
      ready_text = "Synced node info"
    }
  }
}
