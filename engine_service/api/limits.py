"""What a request may not exceed. `ListGames` states these."""

MAX_REQUEST_BYTES = 4 * 1024 * 1024
MAX_BATCH_SIZE = 256

MAX_WAIT_SECONDS = 120.0
"""How long a question may wait for the AI, even if the caller would wait longer."""
