"""The one way from a transport to a handler: keys, limits, decoding, errors, metrics and logs."""

import inspect
import logging
import math
import random
import re
import time
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import cached_property, partial

from google.protobuf.message import Message

from engine_service.api.limits import MAX_RECORD_REQUEST_BYTES, MAX_REQUEST_BYTES, MAX_WAIT_SECONDS
from engine_service.api.pool import BATCHES, RECORDS, in_pool
from engine_service.api.refusals import Refusal
from engine_service.api.routes import AI_SERVICE, Route
from engine_service.jobs.contract import Failure, Trouble
from engine_service.jobs.scheduler import Carrier
from engine_service.processes import tracing
from engine_service.server import metrics
from engine_service.server.api_keys import ANYONE, ApiKeys
from engine_service.server.encodings import Encoding
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.questions import A, Answer, Question
from rollwright_core.table.sealing import NO_KEYS, TokenKeys

REQUEST_ID_HEADER = "x-request-id"
REASON_HEADER = "rollwright-reason"

READ_LIMIT = MAX_RECORD_REQUEST_BYTES + 4 * 1024 * 1024
"""HTTP reads a little past the limit, so that we can refuse in our own words."""

_DECODED_AT_ONCE = 4096
_REQUEST_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)

# Operators filter their logs by this name.
_log = logging.getLogger("engine_service.server.dispatch")


def too_large(route: Route, size: int | None, ceiling: int = MAX_RECORD_REQUEST_BYTES) -> Refusal:
    limit = min(route.max_bytes, ceiling)
    in_binary = " in binary protobuf" * (limit < route.max_bytes)
    message = f"a request to {route.method} is {limit} bytes at most{in_binary}"
    if size is None:
        return Refusal(Reason.TOO_LARGE, message, limit=limit)
    return Refusal(Reason.TOO_LARGE, f"{message}, not {size}", limit=limit, size=size)


def grpc_trailers(refusal: Refusal) -> list[tuple[str, str]]:
    trailers = [(REASON_HEADER, refusal.reason)]
    if refusal.retry_after is not None or not refusal.retryable:
        # gRPC's own retries wait this long, and take a negative wait to mean "do not".
        wait = -1 if refusal.retry_after is None else round(refusal.retry_after * 1000)
        trailers.append(("grpc-retry-pushback-ms", str(wait)))
    return trailers


@dataclass
class Backend:
    """What every call of a process shares."""

    carrier: Carrier
    api_keys: ApiKeys
    token_keys: TokenKeys = NO_KEYS
    last_call: float = -math.inf
    """When the latest call began, as a `time.perf_counter()`."""


class Exchange:
    """One call, from its request's bytes to its response's. Fails only with a `Refusal`."""

    def __init__(
        self,
        backend: Backend,
        transport: str,
        route: Route,
        headers: Mapping[str, str],
        timeout: float | None,
    ) -> None:
        self.token_keys = backend.token_keys
        self._backend = backend
        self._transport = transport
        self._route = route
        self._pool = RECORDS if route.max_bytes == MAX_RECORD_REQUEST_BYTES else BATCHES
        self._authorization = headers.get("authorization")
        self._customer = ANYONE
        self._needs_key = backend.api_keys.needed
        self._span = tracing.call_span(route.service, route.method, headers)
        self._traceparent = self._span.traceparent if self._span else None
        self._started = backend.last_call = time.perf_counter()
        self._deadline = math.inf if timeout is None else time.time() + timeout
        self._given_id = headers.get(REQUEST_ID_HEADER)

    @cached_property
    def request_id(self) -> str:
        given = self._given_id
        return given if given and _REQUEST_ID.fullmatch(given) else f"{random.getrandbits(64):016x}"

    async def respond(self, body: bytes, encoding: Encoding) -> bytes:
        with self:
            request, handler = await self._admit(body, encoding), self._route.handler
            if self._route.max_bytes == MAX_REQUEST_BYTES:
                return encoding.encode(await handler(request, self))
            if inspect.iscoroutinefunction(handler):
                return await in_pool(self._pool, encoding.encode, await handler(request, self))
            return await in_pool(self._pool, lambda: encoding.encode(handler(request, self)))

    async def stream(self, body: bytes, encoding: Encoding) -> AsyncGenerator[bytes]:
        with self:
            request = await self._admit(body, encoding)
            async with aclosing(self._route.handler(request, self)) as responses:
                async for response in responses:
                    yield encoding.encode(response)

    async def ask(
        self, questions: Sequence[Question[A]], *, bulk: bool = False, admitted: bool = False
    ) -> list[A | Failure]:
        max_level = self._customer.max_level
        for question in questions:
            if question.level > max_level:
                raise Refusal(
                    Trouble.LEVEL_NOT_ALLOWED,
                    f"this API key may use levels up to {max_level}, not {question.level}",
                    level=question.level,
                    max_level=max_level,
                )
        demand = sum(map(self.estimate, questions))
        try:
            answers = await self._backend.carrier.ask(
                questions,
                deadline=min(self._deadline, time.time() + MAX_WAIT_SECONDS),
                request_id=self.request_id,
                bulk=bulk,
                admitted=admitted,
                share=self._customer.limit(),
                traceparent=self._traceparent,
                meter=partial(metrics.count_work, self._customer.name),
            )
            # Counting what a key may not have would let one flood scale the whole fleet up.
            first = answers[0] if answers else None
            if isinstance(first, Failure) and first.trouble is Trouble.SHARE_USED:
                demand = 0.0
        finally:
            metrics.count_demand(demand)
        metrics.count_answers(questions, answers)
        return answers

    def estimate(self, question: Question[Answer]) -> float:
        return self._backend.carrier.costs.estimate(question)

    def workers(self) -> int:
        return self._backend.carrier.backlog().workers

    def authenticate(self) -> None:
        if not self._needs_key:
            return
        scheme, _, key = (self._authorization or "").partition(" ")
        if scheme.lower() != "bearer":
            message = "this server needs an API key: send 'authorization: Bearer KEY'"
            raise Refusal(Reason.UNAUTHENTICATED, message, rule="no_key")
        if not (customer := self._backend.api_keys.customer(key.strip())):
            message = "the API key is not one of this server's"
            raise Refusal(Reason.UNAUTHENTICATED, message, rule="wrong_key")
        self._customer, self._needs_key = customer, False

    async def _admit(self, body: bytes, encoding: Encoding) -> Message:
        self.authenticate()
        if len(body) > min(self._route.max_bytes, encoding.max_bytes):
            raise too_large(self._route, len(body), encoding.max_bytes)
        if len(body) > _DECODED_AT_ONCE:
            return await in_pool(self._pool, encoding.decode, body, self._route.request_type)
        return encoding.decode(body, self._route.request_type)

    def refused(self, refusal: Refusal) -> Refusal:
        """Count and log a call that its transport ends before reading the request."""
        self._record(refusal.status, refusal.reason)
        return refusal

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, trace: object) -> None:
        if error is None:
            self._record("OK")
        elif isinstance(error, Refusal | RuleError):
            refusal = Refusal.of(error)
            self._record(
                refusal.status, refusal.reason, error if refusal.status == "INTERNAL" else None
            )
            raise refusal from None
        elif isinstance(error, Exception):
            refusal = Refusal(
                Reason.INTERNAL, f"a bug of ours: the log has it under {self.request_id}"
            )
            self._record(refusal.status, refusal.reason, error)
            raise refusal from None
        else:
            self._record("DEADLINE_EXCEEDED" if time.time() >= self._deadline else "CANCELLED")

    def _record(self, code: str, reason: str | None = None, bug: Exception | None = None) -> None:
        seconds = time.perf_counter() - self._started
        method = self._route.method
        name = self._customer.name
        metrics.count_call(self._transport, method, code, seconds, name)
        # Rule calls that succeed, and calls that are shed, are too many to log one by one.
        routine = (
            self._route.service != AI_SERVICE if code == "OK" else code == "RESOURCE_EXHAUSTED"
        )
        level = logging.ERROR if bug else logging.DEBUG if routine else logging.INFO
        if not (self._span or _log.isEnabledFor(level)):
            return
        # Never the request or the message: either may hold a token.
        facts = {"transport": self._transport, "code": code}
        if reason:
            facts["reason"] = reason
        if name:
            facts["key"] = name
        if self._span:
            self._span.end_call(code, facts | {"request_id": self.request_id})
        fields = tracing.log_fields(self.request_id, self._traceparent)
        _log.log(
            level, method, extra={**fields, **facts, "ms": round(seconds * 1000, 2)}, exc_info=bug
        )
