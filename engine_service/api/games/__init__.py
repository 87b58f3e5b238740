"""Each game's messages, to and from its rules."""
