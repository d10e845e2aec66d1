# Two gateways behind HAProxy. From the repository's root:
#   docker compose -f docker-compose.yml -f deploy/replicas/compose.yml up
x-replica: &replica
  environment:
    GATEHOUSE_MASTER_KEY_FILE: /run/gatehouse/keys/master.key
    GATEHOUSE_SIGNING_KEY_FILE: /run/gatehouse/keys/signing.key

x-config: &config ${GATEHOUSE_CONFIG_FOLDER:-./deploy/replicas/config}:/etc/gatehouse:ro

services:
  secrets:
    command: [database, keys]
    volumes: [keys:/run/gatehouse/keys]

  gateway:
    <<: *replica
    ports: !reset []
    volumes: [*config, keys:/run/gatehouse/keys:ro]

  gateway-2:
    <<: *replica
    extends: { file: docker-compose.yml, service: gateway }
    ports: !reset []
    volumes: [*config, keys:/run/gatehouse/keys:ro, gateway-2:/var/lib/gatehouse]

  scanner:
    volumes: [*config]

  proxy:
    image: haproxy:3.2
    ports: ['127.0.0.1:${GATEHOUSE_PORT:-8787}:8787']
    volumes:
      - ./deploy/replicas/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    depends_on:
      gateway: { condition: service_healthy }
      gateway-2: { condition: service_healthy }
    restart: unless-stopped

volumes:
  gateway-2:
  keys:
