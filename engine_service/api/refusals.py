"""A failed call: its status, its stable reason and its sentence."""

from collections.abc import Iterator
from datetime import timedelta

from google.protobuf.message import Message
from google.rpc import code_pb2, error_details_pb2

from engine_service.games.errors import RuleError
from engine_service.jobs.contract import Failure
from rollwright.v1 import errors_pb2

_CODES = {
    "GAME_OVER": code_pb2.FAILED_PRECONDITION,
    "UNAUTHENTICATED": code_pb2.UNAUTHENTICATED,
    "BROKER_UNAVAILABLE": code_pb2.UNAVAILABLE,
    "NO_WORKERS": code_pb2.UNAVAILABLE,
    "SHUTTING_DOWN": code_pb2.UNAVAILABLE,
    "QUEUE_FULL": code_pb2.RESOURCE_EXHAUSTED,
    "DEADLINE_EXCEEDED": code_pb2.DEADLINE_EXCEEDED,
    "JOB_FAILED": code_pb2.INTERNAL,
    "INTERNAL": code_pb2.INTERNAL,
}

# A message travels twice in gRPC's trailers, which clients cap at 8 KB.
_LONGEST_MESSAGE = 400


class Refusal(Exception):
    """Ends a call. `reason` is an `ErrorReason` name without its prefix, such as `TOO_LARGE`."""

    def __init__(self, reason: str, message: str, retry_after: float | None = None) -> None:
        if len(message) > _LONGEST_MESSAGE:
            message = message[:_LONGEST_MESSAGE] + "..."
        super().__init__(message)
        self.message = message
        self.reason = f"ERROR_REASON_{reason}"
        self.code: int = _CODES.get(reason, code_pb2.INVALID_ARGUMENT)
        self.retry_after = retry_after

    @classmethod
    def of(cls, cause: "Refusal | RuleError | Failure") -> "Refusal":
        if isinstance(cause, Failure):
            return cls(cause.trouble.name, cause.message, cause.retry_after)
        return cls(cause.reason.name, str(cause)) if isinstance(cause, RuleError) else cause

    @property
    def status(self) -> str:
        """The name of `code`, such as `INVALID_ARGUMENT`."""
        return str(code_pb2.Code.Name(self.code))

    @property
    def retryable(self) -> bool:
        return self.code == code_pb2.UNAVAILABLE or self.retry_after is not None

    def details(self) -> Iterator[Message]:
        yield error_details_pb2.ErrorInfo(reason=self.reason, domain="rollwright")
        if self.retry_after is not None:
            yield error_details_pb2.RetryInfo(retry_delay=timedelta(seconds=self.retry_after))

    def as_error(self) -> errors_pb2.RequestError:
        return errors_pb2.RequestError(
            code=self.code,
            reason=errors_pb2.ErrorReason.Value(self.reason),
            message=self.message,
            retry_after_seconds=self.retry_after,
        )


def bad_request(message: str) -> Refusal:
    return Refusal("INVALID_REQUEST", message)
