provider "cyrilgdn/postgresql" {
  evidence = "server"
  plainest = "postgresql_role"
  keeps    = ["superuser", "expected_version"]

  server "PostgreSQL 17.10" {
    port     = 5432
    protocol = "postgres"
    env      = { PGHOST = "127.0.0.1", PGUSER = "postgres", PGPASSWORD = "postgres", PGSSLMODE = "disable" }
    plumbing = "(?i)^(begin|commit|rollback|set |select (version|pg_advisory)|;?$)"
    gaps     = { "is not available" = "this server lacks the extension" }

    # initdb starts the server through a shell, and looks up its own user.
    shell = true
    files = { "etc/passwd" = "postgres:x:1000:1000::/scratch:/bin/sh\n" }

    program "initdb" {
      package = "postgresql=17.10"
      args    = ["-D", "/scratch/data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync",
      "-c", "dynamic_shared_memory_type=mmap", "-c", "shared_buffers=16MB", "-c", "max_connections=100", "-c", "timezone=UTC"]
      env     = { TZ = "UTC" }
    }
    program "postgres" {
      package    = "postgresql=17.10"
      args       = ["-D", "/scratch/data", "-F", "-h", "127.0.0.1", "-k", ""]
      ready_text = "ready to accept connections"
    }
  }

  missing {
    error  = "role \"([^\"]+)\" does not exist"
    create = "postgresql_role"
    body   = "name = \"NAME\""
  }
  missing {
    error  = "database \"([^\"]+)\" does not exist"
    create = "postgresql_database"
    body   = "name = \"NAME\""
  }
}
