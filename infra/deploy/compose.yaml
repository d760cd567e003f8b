# Moot on one Docker host: see docs/operations.md. Settings go in .env.
# The lists in settings/ say which of them each container gets. What is in moot.env goes to all, and wins.
name: moot

x-nats: &nats
  image: nats:2.15-alpine
  command: [nats-server, --config, /etc/moot/nats.conf]
  restart: unless-stopped
  healthcheck:
    test: [CMD-SHELL, "wget -q -O /dev/null http://$$NATS_MONITOR/healthz"]
    interval: 5s
    start_period: 60s

x-nats-environment: &nats-environment
  NATS_LISTEN: '"0.0.0.0:4222"'
  NATS_CLUSTER_LISTEN: '"0.0.0.0:6222"'
  NATS_MONITOR: 127.0.0.1:8222
  NATS_STORE: /data
  NATS_ROUTE_1: nats://cluster:${NATS_PASSWORD_CLUSTER}@nats-1:6222
  NATS_ROUTE_2: nats://cluster:${NATS_PASSWORD_CLUSTER}@nats-2:6222
  NATS_ROUTE_3: nats://cluster:${NATS_PASSWORD_CLUSTER}@nats-3:6222
  NATS_PASSWORD_OPERATOR: ${NATS_PASSWORD_OPERATOR:?run new-secrets.sh}
  NATS_PASSWORD_GATEWAY: ${NATS_PASSWORD_GATEWAY:?run new-secrets.sh}
  NATS_PASSWORD_COORDINATOR: ${NATS_PASSWORD_COORDINATOR:?run new-secrets.sh}
  NATS_PASSWORD_SPECIALISTS: ${NATS_PASSWORD_SPECIALISTS:?run new-secrets.sh}
  NATS_PASSWORD_FOLLOWUP: ${NATS_PASSWORD_FOLLOWUP:?run new-secrets.sh}
  NATS_PASSWORD_CONTEXT: ${NATS_PASSWORD_CONTEXT:?run new-secrets.sh}
  NATS_PASSWORD_MEMORY: ${NATS_PASSWORD_MEMORY:?run new-secrets.sh}
  NATS_PASSWORD_AUDIT: ${NATS_PASSWORD_AUDIT:?run new-secrets.sh}
  NATS_PASSWORD_WORKSPACE: ${NATS_PASSWORD_WORKSPACE:?run new-secrets.sh}
  NATS_PASSWORD_READER: ${NATS_PASSWORD_READER:?run new-secrets.sh}
  NATS_PASSWORD_CLUSTER: ${NATS_PASSWORD_CLUSTER:?run new-secrets.sh}

x-build: &build
  context: ../..
  dockerfile: infra/deploy/Dockerfile
  args:
    PROVIDER_EXTRAS: ${PROVIDER_EXTRAS:-}

x-own-settings: &own-settings { path: moot.env, required: false }

x-moot: &moot
  init: true
  restart: unless-stopped
  stop_grace_period: 15s
  cap_drop: [ALL]
  volumes: [./teams:/teams:ro]
  depends_on: &after-nats
    nats-1: { condition: service_healthy }
    nats-2: { condition: service_healthy }
    nats-3: { condition: service_healthy }
  # A service touches this file every second for as long as it is running and connected to NATS.
  healthcheck:
    test: [CMD-SHELL, "find $$MOOT_HEALTH_FILE -newermt '10 seconds ago' | grep -q ."]
    interval: 5s
    start_period: 60s

x-moot-environment: &environment
  MOOT_NATS_URL: nats://nats-1:4222,nats://nats-2:4222,nats://nats-3:4222
  MOOT_NATS_REPLICAS: "3"
  MOOT_PUBLIC_URL: https://${MOOT_DOMAIN:-localhost}

x-database: &database
  MOOT_DATABASE_URL: postgresql://moot:${POSTGRES_PASSWORD}@postgres:5432/moot

services:
  nats-1:
    <<: *nats
    environment: { <<: *nats-environment, NATS_NAME: nats-1 }
    volumes: [nats-1:/data, ./nats.conf:/etc/moot/nats.conf:ro, ./nats-accounts.conf:/etc/moot/nats-accounts.conf:ro]

  nats-2:
    <<: *nats
    environment: { <<: *nats-environment, NATS_NAME: nats-2 }
    volumes: [nats-2:/data, ./nats.conf:/etc/moot/nats.conf:ro, ./nats-accounts.conf:/etc/moot/nats-accounts.conf:ro]

  nats-3:
    <<: *nats
    environment: { <<: *nats-environment, NATS_NAME: nats-3 }
    volumes: [nats-3:/data, ./nats.conf:/etc/moot/nats.conf:ro, ./nats-accounts.conf:/etc/moot/nats-accounts.conf:ro]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: moot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run new-secrets.sh}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=moot]
      interval: 5s
      start_period: 60s

  gateway:
    <<: *moot
    image: ${MOOT_IMAGE:-moot}-gateway:${GATEWAY_TAG:-0.2.0}
    build: { <<: *build, target: gateway }
    command: [serve, gateway]
    env_file:
      - settings/shared.txt
      - settings/gateway.txt
      - settings/payments.txt
      - settings/notifications.txt
      - settings/channels.txt
      - *own-settings
    environment:
      <<: *environment
      MOOT_NATS_USER: gateway
      MOOT_NATS_PASSWORD: ${NATS_PASSWORD_GATEWAY}
      MOOT_OPERATOR_TOKEN: ${MOOT_OPERATOR_TOKEN:?run new-secrets.sh}
      MOOT_HOST_FOLLOWUP: "off"
      MOOT_TRUSTED_PROXIES: ${EDGE_SUBNET:-172.30.80.0/24}
      # So that the memory of streams that have closed is given back.
      PYTHONMALLOC: malloc
    networks: [default, edge]

  coordinator:
    <<: *moot
    image: ${MOOT_IMAGE:-moot}-coordinator:${COORDINATOR_TAG:-0.2.0}
    build: { <<: *build, target: coordinator }
    command: [serve, coordinator]
    env_file: [settings/shared.txt, settings/agents.txt, settings/payments.txt, *own-settings]
    environment:
      <<: *environment
      MOOT_NATS_USER: coordinator
      MOOT_NATS_PASSWORD: ${NATS_PASSWORD_COORDINATOR}

  specialists:
    <<: *moot
    image: ${MOOT_IMAGE:-moot}-specialists:${SPECIALISTS_TAG:-0.2.0}
    build: { <<: *build, target: specialists }
    command: [serve, specialists]
    env_file: [settings/shared.txt, settings/agents.txt, settings/payments.txt, *own-settings]
    environment:
      <<: *environment
      MOOT_NATS_USER: specialists
      MOOT_NATS_PASSWORD: ${NATS_PASSWORD_SPECIALISTS}

  followup:
    <<: *moot
    image: ${MOOT_IMAGE:-moot}-followup:${FOLLOWUP_TAG:-0.2.0}
    build: { <<: *build, target: followup }
    command: [serve, followup]
    env_file: [settings/shared.txt, settings/notifications.txt, settings/channels.txt, *own-settings]
    environment:
      <<: *environment
      MOOT_NATS_USER: followup
      MOOT_NATS_PASSWORD: ${NATS_PASSWORD_FOLLOWUP}

  context:
    <<: *moot
    image: ${MOOT_IMAGE:-moot}-context:${CONTEXT_TAG:-0.2.0}
    build: { <<: *build, target: context }
    command: [serve, context]
    env_file: [settings/shared.txt, *own-settings]
    environment:
      <<: *environment
      MOOT_NATS_USER: context
      MOOT_NATS_PASSWORD: ${NATS_PASSWORD_CONTEXT}

  memory:
    <<: *moot
    image: ${MOOT_IMAGE:-moot}-memory:${MEMORY_TAG:-0.2.0}
    build: { <<: *build, target: memory }
    command: [serve, memory]
    env_file: [settings/shared.txt, settings/database.txt, *own-settings]
    environment:
      <<: [*environment, *database]
      MOOT_NATS_USER: memory
      MOOT_NATS_PASSWORD: ${NATS_PASSWORD_MEMORY}
    depends_on: { <<: *after-nats, postgres: { condition: service_healthy } }

  audit:
    <<: *moot
    image: ${MOOT_IMAGE:-moot}-audit:${AUDIT_TAG:-0.2.0}
    build: { <<: *build, target: audit }
    command: [serve, audit]
    env_file: [settings/shared.txt, settings/database.txt, *own-settings]
    environment:
      <<: [*environment, *database]
      MOOT_NATS_USER: audit
      MOOT_NATS_PASSWORD: ${NATS_PASSWORD_AUDIT}
    depends_on: { <<: *after-nats, postgres: { condition: service_healthy } }

  # It shares no network with anything but the gateway, so it can reach the gateway only from the trusted subnet.
  proxy:
    image: caddy:2-alpine
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      MOOT_DOMAIN: ${MOOT_DOMAIN:-localhost}
      MOOT_GATEWAY: gateway:8000
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, proxy:/data]
    networks: [edge]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2019/config/"]
      interval: 5s

  # docker compose run --rm moot status
  moot:
    <<: *moot
    profiles: [command-line]
    image: ${MOOT_IMAGE:-moot}-cli:${CLI_TAG:-0.2.0}
    build: { <<: *build, target: cli }
    env_file:
      - settings/shared.txt
      - settings/agents.txt
      - settings/database.txt
      - settings/notifications.txt
      - settings/channels.txt
      - settings/payments.txt
      - *own-settings
    restart: "no"
    healthcheck: { disable: true }
    depends_on: {}
    environment:
      <<: [*environment, *database]
      MOOT_NATS_USER: operator
      MOOT_NATS_PASSWORD: ${NATS_PASSWORD_OPERATOR}
      MOOT_OPERATOR_TOKEN: ${MOOT_OPERATOR_TOKEN}
      MOOT_URL: http://gateway:8000
      # Whom a route change or an erasure is recorded for.
      LOGNAME: ${USER:-operator}

networks:
  edge:
    ipam:
      config:
        - subnet: ${EDGE_SUBNET:-172.30.80.0/24}

volumes:
  nats-1:
  nats-2:
  nats-3:
  postgres:
  proxy:
