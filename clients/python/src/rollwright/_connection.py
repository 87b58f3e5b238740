"""What the blocking client and the asyncio one share: settings, deadlines and retries."""

import math
import random
import time
from typing import Any, Generic, TypeVar

import grpc

from rollwright._calls import Call
from rollwright._errors import UnavailableError, translate

Channel = TypeVar("Channel", grpc.Channel, grpc.aio.Channel)

_CHANNEL_OPTIONS = (
    ("grpc.max_receive_message_length", -1),
    # gRPC waits up to two minutes to reconnect, which would outlast every retry.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
)
_LONG_CALLS = ("ApplyMoves", "ChooseMoves", "ReplayRecord", "ReviewRecord", "Rollout")
_LONG_SECONDS = 600.0


class Attempts:
    """The tries of one call, which share its deadline."""

    def __init__(self, timeout: float, retries: int) -> None:
        self._deadline = time.monotonic() + timeout
        self._retries = retries
        self._backoff = 0.1

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def stop_retrying(self) -> None:
        self._retries = 0

    def pause_after(self, failure: grpc.RpcError) -> float:
        """How long to wait before the next try. Raises the failure if there is to be none."""
        error = translate(failure)
        # The jitter keeps clients that failed together from coming back together.
        pause = (error.retry_after or 0) + self._backoff * random.uniform(0.5, 1)
        if not (
            isinstance(error, UnavailableError) and self._retries and pause < self.seconds_left
        ):
            raise error from None
        self._retries -= 1
        self._backoff = min(self._backoff * 2, 2.0)
        return pause


class Connection(Generic[Channel]):
    _grpc: Any

    def __init__(
        self,
        address: str = "127.0.0.1:50051",
        *,
        api_key: str | None = None,
        tls: bool | grpc.ChannelCredentials = False,
        timeout: float = 30.0,
        retries: int = 20,
    ) -> None:
        """Connect to `address`, a `host:port`, when the first call is made.

        `tls` is True for the system's certificates, or credentials of your own. `timeout` is the
        deadline of each call in seconds, retries included, or `math.inf` for none; a batch, a
        replay, a review or a rollout gets at least ten minutes. A call is tried up to `retries`
        more times while the server is unreachable or busy.
        """
        self._channel: Channel
        if tls:
            credentials = grpc.ssl_channel_credentials() if tls is True else tls
            self._channel = self._grpc.secure_channel(address, credentials, _CHANNEL_OPTIONS)
        else:
            self._channel = self._grpc.insecure_channel(address, _CHANNEL_OPTIONS)
        self._metadata = (("authorization", f"Bearer {api_key}"),) if api_key else ()
        self._timeout = timeout
        self._retries = max(retries, 0)
        self._stubs: dict[type, object] = {}

    def _attempts(self, call: Call[Any]) -> Attempts:
        usual = max(self._timeout, _LONG_SECONDS) if call.method in _LONG_CALLS else self._timeout
        return Attempts(usual if call.timeout is None else call.timeout, self._retries)

    def _send(self, call: Call[Any], attempts: Attempts) -> Any:
        if call.stub not in self._stubs:
            self._stubs[call.stub] = call.stub(self._channel)
        method = getattr(self._stubs[call.stub], call.method)
        # gRPC takes an infinite timeout for one that has passed.
        timeout = None if (left := attempts.seconds_left) == math.inf else left
        return method(call.request, timeout=timeout, metadata=self._metadata)
