"""Plain facts about moves, and the reasons, position classes and puzzles made from them."""
