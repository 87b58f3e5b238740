"""What backgammon's formats share: a file's games as entries, and the headers beside them."""
