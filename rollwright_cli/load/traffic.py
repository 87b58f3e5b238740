"""Plays games against a server, one call at a time, with no retries."""

import itertools
import random
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import grpc

from rollwright import ErrorReason, Game, Move, Phase
from rollwright.v1 import ai_pb2, engine_pb2
from rollwright.v1.ai_pb2_grpc import AiServiceStub
from rollwright.v1.engine_pb2_grpc import EngineServiceStub
from rollwright_cli.load.plan import VARIANTS, LoadError, Plan

_CHANNEL_OPTIONS = (
    # Otherwise every channel shares one connection, and so reaches one process of the server.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_retries", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
)
_CONNECT_SECONDS = 10.0
_COMPILE_SECONDS = 300.0
_PAUSE_AFTER_ERROR = 0.05
_REASONS = {name: name.removeprefix("ERROR_REASON_") for name, _ in ErrorReason.items()}


class HeldGame(NamedTuple):
    """A game as a frontend holds it."""

    kind: str
    state: str = ""
    """Empty when a new game is due."""
    moves: Sequence[Move] = ()
    """Empty until they have been listed."""

    def after(self, game: Game) -> "HeldGame":
        return HeldGame(self.kind, "" if game.phase == Phase.PHASE_OVER else game.state)


class Outcome(NamedTuple):
    call: str
    held: HeldGame
    cut_short: bool = False
    error: str | None = None
    """The status, and the server's reason if that says more."""
    pause: float = 0.0
    """How long a polite caller would wait before trying again."""


class Traffic:
    def __init__(self, plan: Plan, chance: random.Random) -> None:
        self._plan = plan
        self._chance = chance
        self._levels = list(plan.mix)
        self._weights = list(itertools.accumulate(plan.mix.values()))
        self._metadata = (("authorization", f"Bearer {plan.api_key}"),) if plan.api_key else ()
        self._channels = [_channel(plan) for _ in range(plan.connections)]
        self._stubs = itertools.cycle(
            [(EngineServiceStub(channel), AiServiceStub(channel)) for channel in self._channels]
        )

    async def connect(self) -> None:
        """Make a call on each connection, so that a wrong address or key is one clear error."""
        try:
            for engine, _ in itertools.islice(self._stubs, len(self._channels)):
                await engine.ListGames(
                    engine_pb2.ListGamesRequest(), timeout=_CONNECT_SECONDS, metadata=self._metadata
                )
        except grpc.aio.AioRpcError as error:
            advice = {
                grpc.StatusCode.UNAUTHENTICATED: "check --api-key",
                grpc.StatusCode.UNAVAILABLE: "check that this is its gRPC port, and check --tls",
            }.get(error.code(), "check --address")
            raise LoadError(
                f"cannot use the server at {self._plan.address}: {advice}"
                f" ({error.code().name}: {error.details()!r})"
            ) from None
        for kind in VARIANTS.keys() & self._plan.kinds:
            with suppress(grpc.aio.AioRpcError):  # The test itself reports what fails.
                await self._load_on_server(kind)

    async def _load_on_server(self, kind: str) -> None:
        """A server compiles a variant at its first call, which is no measure of its capacity."""
        (engine, ai), timeout, metadata = next(self._stubs), _COMPILE_SECONDS, self._metadata
        for name in ("portes", "plakoto", "fevga") if kind == "tavli" else (kind,):
            started = await engine.NewGame(_new_game(name, 0), timeout=timeout, metadata=metadata)
            for level in filter(None, self._levels):
                ask = ai_pb2.ChooseMoveRequest(state=started.game.state, level=level)
                await ai.ChooseMove(ask, timeout=timeout, metadata=metadata)

    async def close(self) -> None:
        for channel in self._channels:
            await channel.close()

    async def step(self, held: HeldGame) -> Outcome:
        """Make a game's next call. After an error the game is as it was."""
        engine, ai = next(self._stubs)
        timeout, metadata = self._plan.deadline, self._metadata
        (level,) = self._chance.choices(self._levels, cum_weights=self._weights)
        try:
            if not held.state:
                call = "NewGame"
                start = _new_game(held.kind, self._chance.getrandbits(63))
                started = await engine.NewGame(start, timeout=timeout, metadata=metadata)
                return Outcome(call, held.after(started.game))
            if level is not None:
                call = f"ChooseMove level {level}"
                ask = ai_pb2.ChooseMoveRequest(state=held.state, level=level, apply=True)
                chosen = await ai.ChooseMove(ask, timeout=timeout, metadata=metadata)
                return Outcome(call, held.after(chosen.game), chosen.cut_short)
            if not held.moves:
                call = "LegalMoves"
                look = engine_pb2.LegalMovesRequest(state=held.state)
                listed = await engine.LegalMoves(look, timeout=timeout, metadata=metadata)
                return Outcome(call, held._replace(moves=listed.moves))
            call = "ApplyMove"
            move = engine_pb2.ApplyMoveRequest(
                state=held.state, move=self._chance.choice(held.moves)
            )
            applied = await engine.ApplyMove(move, timeout=timeout, metadata=metadata)
            return Outcome(call, held.after(applied.game))
        except grpc.aio.AioRpcError as error:
            return _failure(call, held, error)


def _new_game(kind: str, seed: int) -> engine_pb2.NewGameRequest:
    request = engine_pb2.NewGameRequest(seed=seed)
    if kind in VARIANTS:
        request.backgammon.variant = VARIANTS[kind]
    else:
        getattr(request, kind).SetInParent()
    return request


def _channel(plan: Plan) -> grpc.aio.Channel:
    if not plan.tls:
        return grpc.aio.insecure_channel(plan.address, _CHANNEL_OPTIONS)
    credentials = grpc.ssl_channel_credentials(plan.root_certificates)
    return grpc.aio.secure_channel(plan.address, credentials, _CHANNEL_OPTIONS)


def _failure(call: str, held: HeldGame, error: grpc.aio.AioRpcError) -> Outcome:
    trailers = error.trailing_metadata() or grpc.aio.Metadata()
    code = error.code().name
    reason = _REASONS.get(str(trailers.get("rollwright-reason")), code)
    pushback = str(trailers.get("grpc-retry-pushback-ms"))
    return Outcome(
        call,
        held,
        error=code if reason == code else f"{code} ({reason})",
        pause=int(pushback) / 1000 if pushback.isdecimal() else _PAUSE_AFTER_ERROR,
    )
