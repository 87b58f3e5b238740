"""Whole games played in the background, with a record of how every call ended."""

import itertools
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from rollwright import Client, RollwrightError
from rollwright.v1.backgammon_pb2 import BackgammonOptions
from rollwright.v1.game_pb2 import PHASE_OVER
from rollwright.v1.tandem_pb2 import TandemOptions

DEADLINE_SECONDS = 20

GAMES = [
    {"backgammon": BackgammonOptions()},
    {"tandem": TandemOptions(players=2)},
    {"backgammon": BackgammonOptions(cube=True, gammons=True)},
    {"tandem": TandemOptions(players=4)},
]


def play(client: Client, options: dict, seed: int, level: int = 5, on_turn=lambda: None) -> None:
    """The AI takes every seat, and each of its moves must be one of the legal ones."""
    game = client.new_game(seed=seed, **options).game
    while game.phase != PHASE_OVER:
        legal = [move.notation for move in client.legal_moves(game.state).moves]
        chosen = client.choose_move(game.state, level=level).move.notation
        assert chosen in legal
        game = client.apply_move(game.state, chosen).game
        on_turn()


class Traffic:
    """Leaving the block waits for the games under way, and raises if one was lost.

    The client retries only what is retryable, within each call's deadline, so any other ending of
    any call loses a game.
    """

    def __init__(self, address: str, api_key: str | None = None) -> None:
        self.turns = Counter()
        self._client = Client(address, timeout=DEADLINE_SECONDS, retries=20, api_key=api_key)
        self._stop = threading.Event()
        self._pool = ThreadPoolExecutor(len(GAMES))

    def __enter__(self) -> "Traffic":
        self._tables = [self._pool.submit(self._keep_playing, n) for n in range(len(GAMES))]
        self.flows()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        with self._client, self._pool:
            for table in self._tables:
                table.result()

    def flows(self) -> None:
        """Wait until every table has played ten more turns."""
        before = self.turns.copy()
        for number, table in enumerate(self._tables):
            while self.turns[number] < before[number] + 10:
                if table.done():
                    table.result()
                time.sleep(0.05)

    def _keep_playing(self, number: int) -> None:
        for seed in itertools.takewhile(lambda _: not self._stop.is_set(), itertools.count()):
            try:
                play(self._client, GAMES[number], seed, 6, lambda: self.turns.update([number]))
            except RollwrightError as error:
                raise AssertionError(f"a game was lost to {error.code.name}: {error}") from None
