# PostgreSQL, the gateway and the scanner. `docker compose up` is all it takes; see docs/deployment.md.
name: gatehouse

x-image: &image
  image: gatehouse:local
  # It is built here. A registry's image of the same name would be a stranger's.
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-logging: &logging
  driver: json-file
  options: { max-size: 10m, max-file: '5' }

x-serving: &serving
  <<: *image
  # Root only until the entry point has joined the group of the engine's socket. Gatehouse runs as uid 1000.
  user: '0:0'
  init: true
  cap_add: [SETUID, SETGID, KILL]
  tmpfs: [/tmp]
  environment:
    DATABASE_URL_FILE: /run/gatehouse/database/url
  networks: [default, database]
  depends_on:
    postgres: { condition: service_healthy }
  restart: unless-stopped
  stop_grace_period: 45s
  logging: *logging

services:
  secrets:
    <<: *image
    pull_policy: build
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args: [NODE_IMAGE, NPM_REGISTRY, EXTRA_CA]
    entrypoint: [gatehouse-make-secrets]
    command: [database]
    healthcheck: { disable: true }
    network_mode: none
    volumes:
      - database-secret:/run/gatehouse/database

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: gatehouse
      POSTGRES_DB: gatehouse
      POSTGRES_PASSWORD_FILE: /run/gatehouse/database/password
    volumes:
      - postgres:/var/lib/postgresql
      - database-secret:/run/gatehouse/database:ro
    networks: [database]
    shm_size: 256mb
    healthcheck:
      # Over TCP, since the server that the image runs while it sets up listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gatehouse]
      interval: 3s
      start_period: 2m
    depends_on:
      secrets: { condition: service_completed_successfully }
    restart: unless-stopped
    stop_grace_period: 1m
    logging: *logging

  gateway:
    <<: *serving
    command: [serve, --only, gateway, --config, /etc/gatehouse/gatehouse.yaml]
    environment:
      DATABASE_URL_FILE: /run/gatehouse/database/url
      GATEHOUSE_METRICS_TOKEN: ${GATEHOUSE_METRICS_TOKEN:-}
      OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}
    ports: ['127.0.0.1:${GATEHOUSE_PORT:-8787}:8787']
    volumes:
      # The master key and the signing key are made in here at the first start.
      - gateway:/var/lib/gatehouse
      - database-secret:/run/gatehouse/database:ro
      - ${GATEHOUSE_CONFIG_FOLDER:-./deploy/config}:/etc/gatehouse:ro
      # Whoever holds this socket is root on the host.
      - ${ENGINE_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock

  scanner:
    <<: *serving
    command: [serve, --only, scanner, --config, /etc/gatehouse/gatehouse.yaml]
    volumes:
      - scanner:/var/lib/gatehouse
      - database-secret:/run/gatehouse/database:ro
      - ${GATEHOUSE_CONFIG_FOLDER:-./deploy/config}:/etc/gatehouse:ro
      # For start tests, which run servers in sandboxes.
      - ${ENGINE_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock

networks:
  database: { internal: true }

volumes:
  database-secret:
  gateway:
  postgres:
  scanner:
