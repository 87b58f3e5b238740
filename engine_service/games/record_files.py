"""Goes once cli/review imports this from records.files."""

MAX_RECORD_BYTES = 1024 * 1024
