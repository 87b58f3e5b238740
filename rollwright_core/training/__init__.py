"""Makes the weights, by self-play. Serving never imports this."""
