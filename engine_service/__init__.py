"""The Rollwright service: the rules of each game and the API over them."""
