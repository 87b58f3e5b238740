"""What an AI job and its answer are, and the carriers that take one to a worker."""
