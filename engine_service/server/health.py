"""Which services can answer. The rules stay ready whatever becomes of the AI."""

import asyncio

from engine_service.api.routes import AI_SERVICE
from engine_service.jobs.scheduler import Carrier


class Health:
    def __init__(self, carrier: Carrier) -> None:
        self._carrier = carrier
        self.stopping = False
        self.changed = asyncio.Event()
        self._polled = False, False

    def poll(self) -> None:
        """Wake those who wait on `changed`, if anything has."""
        if (now := (self.stopping, bool(self.trouble(AI_SERVICE)))) != self._polled:
            self._polled = now
            self.changed.set()
            self.changed.clear()

    def trouble(self, service: str) -> str | None:
        """Why `service` cannot answer, if so. The empty name is the server as a whole."""
        if self.stopping:
            return "the server is stopping"
        failure = self._carrier.trouble() if service == AI_SERVICE else None
        return failure.message if failure else None
