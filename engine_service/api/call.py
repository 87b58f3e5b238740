"""What a handler can do with its call, beside reading the request."""

from typing import Protocol

from engine_service.analysis.fanout import Workers
from engine_service.table.sealing import TokenKeys


class Call(Workers, Protocol):
    @property
    def token_keys(self) -> TokenKeys:
        """What seals and opens this server's tokens."""
