"""The blocking client."""

import time
from collections.abc import Callable, Iterator
from typing import Concatenate, ParamSpec, Self, cast

import grpc

from rollwright import _calls
from rollwright._calls import Call, Response
from rollwright._connection import Connection

P = ParamSpec("P")


def _unary(describe: Callable[P, Call[Response]]) -> Callable[Concatenate["Client", P], Response]:
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Response:
        call = describe(*args, **kwargs)
        attempts = self._attempts(call)
        while True:
            try:
                return cast(Response, self._send(call, attempts))
            except grpc.RpcError as failure:
                time.sleep(attempts.pause_after(failure))

    return _calls.documented(method, describe)


def _stream(
    describe: Callable[P, Call[Response]],
) -> Callable[Concatenate["Client", P], Iterator[Response]]:
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Iterator[Response]:
        call = describe(*args, **kwargs)
        attempts = self._attempts(call)
        while True:
            stream = self._send(call, attempts)
            try:
                for response in stream:
                    # A second try would repeat what the caller already has.
                    attempts.stop_retrying()
                    yield response
                return
            except grpc.RpcError as failure:
                time.sleep(attempts.pause_after(failure))
            finally:
                stream.cancel()

    return _calls.documented(method, describe)


class Client(Connection[grpc.Channel]):
    """Each method returns its call's response, or raises `RollwrightError`. Thread-safe."""

    _grpc = grpc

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

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
