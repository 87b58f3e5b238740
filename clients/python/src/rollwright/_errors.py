"""Failed calls as exceptions."""

from collections.abc import Mapping

import grpc
from google.rpc import error_details_pb2, status_pb2

from rollwright.v1.errors_pb2 import ErrorReason


class RollwrightError(Exception):
    """A call failed. As a string, it is a sentence that a frontend can show."""

    def __init__(
        self,
        message: str,
        code: grpc.StatusCode = grpc.StatusCode.UNKNOWN,
        reason: ErrorReason.ValueType = ErrorReason.ERROR_REASON_UNSPECIFIED,
        retry_after: float | None = None,
        facts: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.reason = reason
        """An `ErrorReason`. Unspecified if no server answered, or a newer one gave a new reason."""
        self.retry_after = retry_after
        """How many seconds the server asked us to wait, if it did."""
        self.facts = dict(facts or {})
        """What the sentence names, such as `from` and `to`, for wording it in another language."""


class InvalidInputError(RollwrightError):
    """The request is malformed, or its move is illegal."""


class GameOverError(RollwrightError):
    """The game has ended."""


class UnavailableError(RollwrightError):
    """The server or its AI is down or busy. The same call may work later."""


class DeadlineError(RollwrightError):
    """There was no answer in time."""


_CLASSES = {
    grpc.StatusCode.INVALID_ARGUMENT: InvalidInputError,
    grpc.StatusCode.FAILED_PRECONDITION: GameOverError,
    grpc.StatusCode.UNAVAILABLE: UnavailableError,
    # A stopping server's word for a call that it had not yet taken.
    grpc.StatusCode.CANCELLED: UnavailableError,
    grpc.StatusCode.DEADLINE_EXCEEDED: DeadlineError,
}


def translate(error: grpc.RpcError) -> RollwrightError:
    reason, retry_after = ErrorReason.ERROR_REASON_UNSPECIFIED, None
    trailers = dict(iter(error.trailing_metadata() or ()))  # type: ignore[arg-type, var-annotated]
    info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
    for detail in status_pb2.Status.FromString(
        trailers.get("grpc-status-details-bin", b"")
    ).details:
        if detail.Unpack(info):
            reason = dict(ErrorReason.items()).get(info.reason, reason)
        elif detail.Unpack(retry):
            retry_after = retry.retry_delay.ToTimedelta().total_seconds()
    kind = _CLASSES.get(error.code(), RollwrightError) if retry_after is None else UnavailableError
    message = error.details() or error.code().name
    return kind(message, error.code(), reason, retry_after, info.metadata)
