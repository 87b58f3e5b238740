"""What tests and benchmarks both need: real servers, workers, Redis and GNU Backgammon."""
