# From this folder: docker compose up --build --wait
# docs/operations.md describes the variables, and compose.public.yaml adds TLS and API keys.
name: rollwright

x-confined: &confined
  read_only: true
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  user: "10001:10001"
  restart: unless-stopped
  # Stated, since on some cgroup v2 hosts an unset weight is 2.5 times this one.
  cpu_shares: 1024
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

x-rollwright: &rollwright
  <<: *confined
  image: ${ROLLWRIGHT_IMAGE:-rollwright:local}
  pull_policy: never
  tmpfs: ["/tmp:size=256m,mode=1777"]

x-queue-user: &queue-user
  <<: *rollwright
  volumes: ["redis-password:/run/redis:ro"]
  # While Redis is stopped its name is unknown, and looking it up could stall for 10 s.
  dns_opt: ["timeout:1", "attempts:1"]
  stop_grace_period: 15s
  depends_on:
    redis: {condition: service_healthy}

x-queue-settings: &queue-settings
  ROLLWRIGHT_REDIS_URL: redis://redis:6379
  ROLLWRIGHT_REDIS_PASSWORD_FILE: /run/redis/password
  ROLLWRIGHT_LOG_LEVEL: ${ROLLWRIGHT_LOG_LEVEL:-info}
  OTEL_EXPORTER_OTLP_ENDPOINT:
  OTEL_EXPORTER_OTLP_HEADERS:
  OTEL_TRACES_SAMPLER:
  OTEL_TRACES_SAMPLER_ARG:

x-checks: &checks
  interval: 3s
  timeout: 3s
  retries: 3
  start_period: 5m

x-http-check: &http-check
  <<: *checks
  # The images have bash but no curl, and starting Python for each check would cost far more.
  test:
    - CMD
    - bash
    - -c
    - >-
      exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /healthz HTTP/1.0\r\n\r\n' >&3
      && read -r _ status _ <&3 && [ "$$status" = 200 ]

services:
  # Makes Redis's password and the token key on the first start. Each stays in a volume.
  password:
    <<: *confined
    image: &redis-image ${ROLLWRIGHT_REDIS_IMAGE:-redis:7.4-alpine}
    user: "0:0"
    restart: "no"
    network_mode: none
    volumes: ["redis-password:/run/redis", "token-key:/run/tokens"]
    entrypoint:
      - sh
      - -ec
      - |
        keep() { [ -s "$$1" ] || od -An -v -N"$$2" -tx1 /dev/urandom | tr -d ' \n' >"$$1"; }
        keep /run/tokens/token.key 32
        cd /run/redis
        keep password 24
        echo "requirepass $$(cat password)" >password.conf

  redis:
    <<: *confined
    image: *redis-image
    entrypoint: [redis-server, /etc/redis.conf, --include, /run/redis/password.conf]
    networks: [queue]
    volumes: ["./helm/files/redis.conf:/etc/redis.conf:ro", "redis-password:/run/redis:ro"]
    depends_on:
      password: {condition: service_completed_successfully}
    healthcheck:
      <<: *checks
      test: REDISCLI_AUTH=$$(cat /run/redis/password) redis-cli ping | grep -q PONG

  engine:
    <<: *queue-user
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        PYTHON_IMAGE: ${ROLLWRIGHT_PYTHON_IMAGE:-python:3.11-slim}
        CPU_LEVELS: ${ROLLWRIGHT_CPU_LEVELS:-x86-64-v4 x86-64-v3}
    command: [serve]
    volumes: ["redis-password:/run/redis:ro", "token-key:/run/tokens:ro"]
    environment:
      <<: *queue-settings
      ROLLWRIGHT_METRICS_PORT: 9090
      ROLLWRIGHT_TOKEN_KEY_FILE: /run/tokens/token.key
      ROLLWRIGHT_NO_SEAL:
      # The ports are on loopback, where a web page could reach them under a name of its own.
      ROLLWRIGHT_ALLOWED_HOSTS: ${ROLLWRIGHT_ALLOWED_HOSTS:-proxy,engine}
      ROLLWRIGHT_PROCESSES:
      ROLLWRIGHT_MAX_QUEUE_SECONDS:
      ROLLWRIGHT_CORS_ORIGINS:
    networks: [default, queue]
    deploy:
      replicas: ${ROLLWRIGHT_ENGINE_REPLICAS:-2}
    healthcheck: *http-check

  worker:
    <<: *queue-user
    command: [worker]
    # Half the others' weight, so that rule calls stay quick when searches fill every core.
    cpu_shares: 512
    environment:
      <<: *queue-settings
      ROLLWRIGHT_CONCURRENCY: ${ROLLWRIGHT_CONCURRENCY:-1}
      ROLLWRIGHT_HEALTH_FILE: /tmp/healthy
    networks: [queue]
    deploy:
      replicas: ${ROLLWRIGHT_WORKER_REPLICAS:-2}
    healthcheck:
      <<: *checks
      test: find /tmp/healthy -newermt '5 seconds ago' | grep -q .

  proxy:
    <<: *confined
    image: ${ROLLWRIGHT_HAPROXY_IMAGE:-haproxy:3.0}
    entrypoint: [haproxy, -W, -db, -f, /etc/haproxy.cfg]
    environment:
      ENGINES: engine
    stop_signal: SIGUSR1
    stop_grace_period: 15s
    volumes: ["./helm/files/haproxy.cfg:/etc/haproxy.cfg:ro"]
    ports:
      - 127.0.0.1:${ROLLWRIGHT_GRPC_PORT:-50051}:50051
      - 127.0.0.1:${ROLLWRIGHT_HTTP_PORT:-8080}:8080
    depends_on:
      engine: {condition: service_healthy}
    healthcheck:
      <<: *http-check
      # The check goes through to an engine, and `up --wait` must not fail while it replaces them all.
      retries: 40

  # docker compose run --rm load [FLAGS]
  # It has no depends_on, with which `run` would undo an `up --scale`.
  load:
    <<: *rollwright
    profiles: [load]
    restart: "no"
    entrypoint: [rollwright, load]
    command: []
    environment:
      ROLLWRIGHT_ADDRESS: proxy:50051

networks:
  queue:
    internal: true

volumes:
  redis-password:
  token-key:
