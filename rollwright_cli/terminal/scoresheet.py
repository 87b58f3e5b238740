"""The moves made so far, from which the server builds the record."""

from collections.abc import Sequence
from os.path import realpath
from pathlib import Path

from rollwright import Client, Game, Move
from rollwright_cli.outputs import this_game, write_output


class Scoresheet:
    def __init__(self, player_names: Sequence[str], game: Game) -> None:
        self._player_names = player_names
        self._games = [game]
        self._saved: dict[str, bytes] = {}
        self.moves: list[Move] = []

    @property
    def game(self) -> Game:
        """As it stands."""
        return self._games[-1]

    def note(self, move: Move, game: Game) -> None:
        self.moves.append(move)
        self._games.append(game)

    def go_back(self, moves: int) -> None:
        """Keep only the first `moves`."""
        del self.moves[moves:], self._games[moves + 1 :]

    def save(self, client: Client, path: Path) -> None:
        entropy = self.game.dice_proof.entropy
        record = client.apply_moves(self._games[0].state, self.moves, entropy=entropy).record
        record.player_names[:] = self._player_names
        content, file = client.write_record(record).content, realpath(path)
        write_output(path, content, this_game(self._saved.get(file, b"")))
        self._saved[file] = content
