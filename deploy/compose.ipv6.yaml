# Lets the proxy see each IPv6 caller's own address, for the rate limit. See docs/operations.md.
# To use it, put COMPOSE_FILE=compose.yaml:compose.public.yaml:compose.ipv6.yaml in deploy/.env.
services:
  proxy:
    environment:
      IPV6: "yes"

networks:
  default:
    enable_ipv6: true
    ipam:
      config:
        - subnet: ${ROLLWRIGHT_IPV6_SUBNET:-fd52:7767:6874::/64}
