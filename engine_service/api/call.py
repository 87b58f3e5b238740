"""What a handler can do with its call, beside reading the request."""

from collections.abc import Sequence
from typing import Protocol

from engine_service.jobs.contract import Failure
from rollwright_core.questions import A, Answer, Question
from rollwright_core.table.sealing import TokenKeys


class Call(Protocol):
    @property
    def token_keys(self) -> TokenKeys:
        """What seals and opens this server's tokens."""

    async def ask(
        self, questions: Sequence[Question[A]], *, bulk: bool = False, admitted: bool = False
    ) -> list[A | Failure]:
        """Put questions to the AI, under this call's deadline and request id."""

    def estimate(self, question: Question[Answer]) -> float:
        """The seconds that it is likely to hold a worker."""

    def workers(self) -> int:
        """How many jobs the fleet can run at once."""
