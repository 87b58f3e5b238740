"""A failed call: its status, its stable reason and its sentence."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from google.protobuf.message import Message
from google.rpc import code_pb2, error_details_pb2

from engine_service.jobs.contract import Failure, Trouble
from rollwright.v1 import errors_pb2
from rollwright_core.games.errors import Reason, RuleError

_CODES: dict[Reason | Trouble, int] = {
    Reason.GAME_OVER: code_pb2.FAILED_PRECONDITION,
    Reason.UNAUTHENTICATED: code_pb2.UNAUTHENTICATED,
    Trouble.BROKER_UNAVAILABLE: code_pb2.UNAVAILABLE,
    Trouble.NO_WORKERS: code_pb2.UNAVAILABLE,
    Trouble.SHUTTING_DOWN: code_pb2.UNAVAILABLE,
    Trouble.QUEUE_FULL: code_pb2.RESOURCE_EXHAUSTED,
    Trouble.SHARE_USED: code_pb2.RESOURCE_EXHAUSTED,
    Trouble.LEVEL_NOT_ALLOWED: code_pb2.PERMISSION_DENIED,
    Trouble.DEADLINE_EXCEEDED: code_pb2.DEADLINE_EXCEEDED,
    Trouble.JOB_FAILED: code_pb2.INTERNAL,
    Reason.INTERNAL: code_pb2.INTERNAL,
}

# A message travels twice in gRPC's trailers, which clients cap at 8 KB.
_LONGEST_MESSAGE = 400
_LONGEST_FACT = 100


class Refusal(Exception):
    """Ends a call. `facts` are what the sentence says, as in a `RuleError`."""

    def __init__(
        self,
        cause: Reason | Trouble,
        message: str,
        /,
        retry_after: float | None = None,
        **facts: Any,
    ) -> None:
        if len(message) > _LONGEST_MESSAGE:
            message = message[:_LONGEST_MESSAGE] + "..."
        super().__init__(message)
        self.message = message
        self.cause = cause
        self.code: int = _CODES.get(cause, code_pb2.INVALID_ARGUMENT)
        self.retry_after = retry_after
        self.facts = {name.removesuffix("_"): _text(value) for name, value in facts.items()}

    @classmethod
    def of(cls, cause: "Refusal | RuleError | Failure") -> "Refusal":
        if isinstance(cause, Failure):
            return cls(cause.trouble, cause.message, cause.retry_after, **cause.facts)
        if isinstance(cause, RuleError):
            return cls(cause.reason, str(cause), None, **cause.facts)
        return cause

    def at(self, place: str, /, **facts: object) -> "Refusal":
        """The same refusal, said to be at a place in a record or a list."""
        return Refusal(self.cause, f"{place}: {self}", self.retry_after, **self.facts | facts)

    @property
    def reason(self) -> str:
        """The name of `cause` in the API, such as `ERROR_REASON_TOO_LARGE`."""
        return f"ERROR_REASON_{self.cause.name}"

    @property
    def status(self) -> str:
        """The name of `code`, such as `INVALID_ARGUMENT`."""
        return str(code_pb2.Code.Name(self.code))

    @property
    def retryable(self) -> bool:
        return self.code == code_pb2.UNAVAILABLE or self.retry_after is not None

    def details(self) -> Iterator[Message]:
        yield error_details_pb2.ErrorInfo(
            reason=self.reason, domain="rollwright", metadata=self.facts
        )
        if self.retry_after is not None:
            yield error_details_pb2.RetryInfo(retry_delay=timedelta(seconds=self.retry_after))

    def as_error(self) -> errors_pb2.RequestError:
        return errors_pb2.RequestError(
            code=self.code,
            reason=errors_pb2.ErrorReason.Value(self.reason),
            message=self.message,
            retry_after_seconds=self.retry_after,
            metadata=self.facts,
        )


def bad_request(message: str, /, **facts: Any) -> Refusal:
    return Refusal(Reason.INVALID_REQUEST, message, **facts)


def _text(fact: object) -> str:
    """A fact as `ErrorInfo.metadata` holds it: a list has commas between its items."""
    text = ",".join(map(str, fact)) if isinstance(fact, tuple | list) else str(fact)
    return text[:_LONGEST_FACT]
