"""The AI players, and the workers that run them."""
