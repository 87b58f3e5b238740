"""Keeps the record of a game from what the server sends."""

from pathlib import Path

from rollwright import Client, Game, GameRecord, Move, MoveKind, Phase, Record, Turn


class Scoresheet:
    def __init__(self, heading: Record, game: Game, *, from_position: bool) -> None:
        self._heading = heading
        self._position = game.position if from_position else ""
        self._games = [game]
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
        path.write_bytes(client.write_record(self._record()).content)

    def _record(self) -> Record:
        games = [GameRecord(position=self._position)]
        for game, move in zip(self._games, [*self.moves, None], strict=False):
            # Rolls are noted as they fall, since a resignation can leave one unplayed.
            if game.phase == Phase.PHASE_MOVE:
                games[-1].turns.append(Turn(player=game.player, dice=game.dice))
            if move and move.kind == MoveKind.MOVE_KIND_NEXT:
                games.append(GameRecord())
            elif move and move.kind != MoveKind.MOVE_KIND_ROLL:
                games[-1].turns.append(Turn(move=move))
        proof = self.game.dice_proof if self.game.HasField("dice_proof") else None
        record = Record(games=games, dice_proof=proof)
        record.MergeFrom(self._heading)
        return record
