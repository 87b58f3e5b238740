"""What a request may not exceed. `ListGames` states these."""

# Reading a request holds up every other call, so each kind may be only as large as it needs.
MAX_REQUEST_BYTES = 16 * 1024
MAX_BATCH_REQUEST_BYTES = 256 * 1024
MAX_RECORD_REQUEST_BYTES = 4 * 1024 * 1024

MAX_BATCH_SIZE = 256
MAX_BATCH_CANDIDATES = 16_384
"""Bounds the time that building one reply takes from other calls."""

MAX_WAIT_SECONDS = 120.0
"""How long a question may wait for the AI, even if the caller would wait longer."""
