"""What a request may not exceed. `ListGames` states these."""

# Reading a request holds up every other call, so each kind may be only as large as it needs.
MAX_REQUEST_BYTES = 64 * 1024
MAX_BATCH_REQUEST_BYTES = 256 * 1024
MAX_RECORD_REQUEST_BYTES = 16 * 1024 * 1024
"""Room for the longest record as JSON, which is read in pieces."""
MAX_BINARY_REQUEST_BYTES = 4 * 1024 * 1024
"""Room for the same in binary protobuf, which is read at once."""

MAX_BATCH_SIZE = 256
MAX_BATCH_CANDIDATES = 16_384
"""Bounds the time that building one reply takes from other calls."""

MAX_INCLUDED_GAMES = 4000
"""Keeps a reply of `ApplyMoves` within the 4 MiB that gRPC clients take by default."""

MAX_WAIT_SECONDS = 120.0
"""How long a question may wait for the AI, even if the caller would wait longer."""
