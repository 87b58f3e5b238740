"""The serving process: gRPC and HTTP over the same handlers, with keys, health and metrics."""
