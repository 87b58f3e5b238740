"""What a handler can do with its call, beside reading the request."""

from collections.abc import Sequence
from typing import Protocol

from engine_service.jobs.contract import Answer, Failure, Question


class Call(Protocol):
    async def ask(
        self, questions: Sequence[Question], *, bulk: bool = False
    ) -> list[Answer | Failure]:
        """Put questions to the AI, under this call's deadline and request id."""
