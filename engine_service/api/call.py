"""What a handler can do with its call, beside reading the request."""

from typing import Protocol

from rollwright_core.analysis.fanout import Workers
from rollwright_core.table.sealing import TokenKeys


class Call(Workers, Protocol):
    @property
    def token_keys(self) -> TokenKeys:
        """What seals and opens this server's tokens."""
