provider "hashicorp/vault" {
  evidence = "server"
  plainest = "vault_policy"
  keeps    = ["skip_child_token", "max_lease_ttl_seconds", "skip_get_vault_version", "vault_version_override"]

  server "Vault 1.21.4" {
    port     = 8200
    protocol = "http"
    env      = { VAULT_ADDR = "http://127.0.0.1:8200", VAULT_TOKEN = "root" }
    plumbing = "^/v1/(auth/token/lookup-self|sys/(seal-status|health|internal/.*))$"
    gaps = {
      "enterprise-only feature" = "this is a feature of Vault Enterprise"
      "not found in the catalog" = "this Vault lacks the plugin, which may be one of Vault Enterprise"
    }

    program "vault" {
      package    = "vault=1.21.4"
      args       = ["server", "-dev", "-dev-root-token-id=root", "-dev-no-store-token", "-dev-listen-address=127.0.0.1:8200", "-log-level=warn"]
      ready_text = "Root Token:"
    }
  }

  missing {
    types  = "vault_kv_secret_v2"
    error  = "no handler for route \\\\?\"([^/\"]+)/"
    create = "vault_mount"
    body   = "path = \"NAME\"\ntype = \"kv-v2\""
  }

  missing {
    types  = "vault_generic_secret"
    error  = "no handler for route \\\\?\"([^/\"]+)/"
    create = "vault_mount"
    body   = "path = \"NAME\"\ntype = \"kv\""
  }

  missing {
    types  = "vault_pki_"
    error  = "no handler for route \\\\?\"([^/\"]+)/"
    create = "vault_mount"
    body   = "path = \"NAME\"\ntype = \"pki\""
  }

  missing {
    types  = "vault_transit_"
    error  = "no handler for route \\\\?\"([^/\"]+)/"
    create = "vault_mount"
    body   = "path = \"NAME\"\ntype = \"transit\""
  }

  missing {
    types  = "vault_database_"
    error  = "no handler for route \\\\?\"([^/\"]+)/"
    create = "vault_mount"
    body   = "path = \"NAME\"\ntype = \"database\""
  }

  missing {
    types  = "vault_ssh_"
    error  = "no handler for route \\\\?\"([^/\"]+)/"
    create = "vault_mount"
    body   = "path = \"NAME\"\ntype = \"ssh\""
  }

  missing {
    types  = "vault_approle_"
    error  = "no handler for route \\\\?\"auth/([^/\"]+)/"
    create = "vault_auth_backend"
    body   = "path = \"NAME\"\ntype = \"approle\""
  }

  missing {
    types  = "vault_kubernetes_auth_"
    error  = "no handler for route \\\\?\"auth/([^/\"]+)/"
    create = "vault_auth_backend"
    body   = "path = \"NAME\"\ntype = \"kubernetes\""
  }

  missing {
    types  = "vault_jwt_"
    error  = "no handler for route \\\\?\"auth/([^/\"]+)/"
    create = "vault_auth_backend"
    body   = "path = \"NAME\"\ntype = \"jwt\""
  }

  missing {
    types  = "vault_aws_auth_"
    error  = "no handler for route \\\\?\"auth/([^/\"]+)/"
    create = "vault_auth_backend"
    body   = "path = \"NAME\"\ntype = \"aws\""
  }
}
