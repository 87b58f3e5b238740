"""The asyncio client."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, Self, cast

import grpc

from rollwright import _calls
from rollwright._calls import Call, Response
from rollwright._connection import Connection

P = ParamSpec("P")


def _unary(
    describe: Callable[P, Call[Response]],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, Response]]:
    async def method(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> Response:
        call = describe(*args, **kwargs)
        attempts = self._attempts(call)
        while True:
            try:
                return cast(Response, await self._send(call, attempts))
            except grpc.RpcError as failure:
                await asyncio.sleep(attempts.pause_after(failure))

    return _calls.documented(method, describe)


def _stream(
    describe: Callable[P, Call[Response]],
) -> Callable[Concatenate["AsyncClient", P], AsyncIterator[Response]]:
    async def method(
        self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs
    ) -> AsyncIterator[Response]:
        call = describe(*args, **kwargs)
        attempts = self._attempts(call)
        while True:
            stream = self._send(call, attempts)
            try:
                async for response in stream:
                    # A second try would repeat what the caller already has.
                    attempts.stop_retrying()
                    yield response
                return
            except grpc.RpcError as failure:
                await asyncio.sleep(attempts.pause_after(failure))
            finally:
                stream.cancel()

    return _calls.documented(method, describe)


class AsyncClient(Connection[grpc.aio.Channel]):
    """`Client` for asyncio. Make it inside the event loop that will use it."""

    _grpc = grpc.aio

    list_games = _unary(_calls.list_games)
    new_game = _unary(_calls.new_game)
    get_game = _unary(_calls.get_game)
    legal_moves = _unary(_calls.legal_moves)
    apply_move = _unary(_calls.apply_move)
    apply_moves = _unary(_calls.apply_moves)
    render_board = _unary(_calls.render_board)
    choose_move = _unary(_calls.choose_move)
    choose_moves = _unary(_calls.choose_moves)
    analyse_position = _unary(_calls.analyse_position)
    rollout = _stream(_calls.rollout)
    review_record = _stream(_calls.review_record)
    get_puzzle = _unary(_calls.get_puzzle)
    read_record = _unary(_calls.read_record)
    write_record = _unary(_calls.write_record)
    replay_record = _unary(_calls.replay_record)

    async def close(self) -> None:
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
