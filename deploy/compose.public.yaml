# Opens the stack to the world: TLS, a rate limit and API keys. See docs/operations.md.
# To use it, put COMPOSE_FILE=compose.yaml:compose.public.yaml in deploy/.env.
services:
  engine:
    environment:
      ROLLWRIGHT_API_KEYS_FILE: /run/secrets/api-keys
      ROLLWRIGHT_ALLOWED_HOSTS: ${ROLLWRIGHT_ALLOWED_HOSTS:-*}
    secrets: [api-keys]

  proxy:
    environment:
      TLS_FILE: /run/secrets/tls.pem
      RATE_LIMIT: ${ROLLWRIGHT_RATE_LIMIT:-200}
    secrets: [tls.pem]
    ports: ["${ROLLWRIGHT_TLS_PORT:-443}:8443"]

  load:
    environment:
      ROLLWRIGHT_API_KEY_FILE: /run/secrets/api-keys
    secrets: [api-keys]

secrets:
  api-keys:
    file: ${ROLLWRIGHT_SECRETS:-./secrets}/api-keys
  tls.pem:
    file: ${ROLLWRIGHT_SECRETS:-./secrets}/tls.pem
