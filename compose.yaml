# Postgres, the server and a worker. docs/deployment.md says how to make ./secrets.
name: reprodesk

x-environment: &environment
  DATABASE_URL: postgres://reprodesk@postgres/reprodesk?sslmode=disable
  PGPASSWORD_FILE: /run/secrets/database_password
  REPRODESK_GITHUB_TOKEN_FILE: /run/secrets/github_token
  REPRODESK_PUBLIC_URL: ${REPRODESK_PUBLIC_URL:-http://localhost:8080}

x-reprodesk: &reprodesk
  build: .
  # Settings of your own, one NAME=value a line.
  env_file:
    - path: reprodesk.env
      required: false
  depends_on:
    postgres:
      condition: service_healthy
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  volumes:
    - cache:/var/cache/reprodesk

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: reprodesk
      POSTGRES_PASSWORD_FILE: /run/secrets/database_password
    secrets: [database_password]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, as the server that sets up a new volume listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, reprodesk]
      interval: 5s
      retries: 30

  server:
    <<: *reprodesk
    command: [serve, --no-workers, --log-format, json]
    environment:
      <<: *environment
      REPRODESK_WEBHOOK_SECRET_FILE: /run/secrets/webhook_secret
    secrets: [database_password, github_token, webhook_secret]
    ports:
      - 127.0.0.1:8080:8080
    security_opt:
      - no-new-privileges:true

  worker:
    <<: *reprodesk
    command: [worker, --metrics-addr, ":8080", --log-format, json]
    environment: *environment
    secrets: [database_password, github_token]
    # Jobs under way get 30 seconds to go back to the queue.
    stop_grace_period: 40s
    # Docker's defaults forbid the namespaces that bubblewrap makes. No other service is loosened.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined

volumes:
  cache:
  database:

secrets:
  database_password:
    file: secrets/database_password
  github_token:
    file: secrets/github_token
  webhook_secret:
    file: secrets/webhook_secret
