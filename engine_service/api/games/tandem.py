"""Tandem's messages."""

from functools import cache, lru_cache

from engine_service.api.fields import optional
from engine_service.api.refusals import bad_request
from rollwright.v1 import engine_pb2, game_pb2
from rollwright.v1 import tandem_pb2 as pb
from rollwright_core.games.protocol import MoveKind
from rollwright_core.games.tandem.standing import Standing, is_frozen, standings
from rollwright_core.games.tandem.state import (
    Colour,
    Fence,
    Fences,
    Hole,
    Move,
    Options,
    Rules,
    State,
)

_COLOURS = [pb.Colour.Value(f"COLOUR_{colour.name}") for colour in Colour]


class TandemMapping:
    def read_options(
        self, options: pb.TandemOptions, board: pb.TandemBoard | None = None
    ) -> Options:
        return Options(
            players=optional(options, "players"),
            may_pass=optional(options, "may_pass"),
            max_turns=optional(options, "max_turns"),
            board=None if board is None else _read_fences(board),
        )

    def write_options(self, options: pb.TandemOptions, state: State) -> None:
        options.MergeFromString(_encode_rules(state.rules))

    def write_table(self, game: game_pb2.Game, state: State) -> None:
        parts = [
            _encode_fence(colour, fence)
            for colour, fences in enumerate(state.fences)
            for fence in fences
        ]
        parts += map(_encode_seat, standings(state))
        game.tandem.MergeFromString(b"".join(parts))
        self.write_options(game.tandem.options, state)

    def read_move(self, message: game_pb2.Move, player: int) -> Move | None:
        if not message.HasField("tandem"):
            return None
        play = message.tandem
        if not (play.HasField("from_hole") and play.HasField("to_hole")):
            raise bad_request("a Tandem play needs from_hole and to_hole", field="tandem")
        return Move(MoveKind.PLAY, player, start=_hole(play.from_hole), end=_hole(play.to_hole))

    def encode_structure(self, move: Move) -> bytes:
        if not (move.start and move.end and move.anchor):
            return b""
        return (
            _encode_hole("from_hole", move.start)
            + _encode_hole("to_hole", move.end)
            + _encode_hole("anchor", move.anchor)
        )

    def write_step_graph(self, response: engine_pb2.LegalMovesResponse, state: State) -> bool:
        return False


def _hole(message: pb.Hole) -> Hole:
    return Hole(message.x, message.y)


def _read_fences(board: pb.TandemBoard) -> Fences:
    fences: dict[int, list[Fence]] = {colour: [] for colour in _COLOURS}
    for fence in board.fences:
        if fence.colour not in fences:
            raise bad_request(
                f"{fence.colour} is not a known value of a fence's colour",
                field="colour",
                value=fence.colour,
            )
        if len(fence.pegs) != 2:
            raise bad_request(
                f"a fence has 2 pegs, not {len(fence.pegs)}",
                field="pegs",
                count=len(fence.pegs),
                needed=2,
            )
        fences[fence.colour].append((_hole(fence.pegs[0]), _hole(fence.pegs[1])))
    return tuple(map(tuple, fences.values()))


@lru_cache(maxsize=256)
def _encode_rules(rules: Rules) -> bytes:
    return pb.TandemOptions(**rules._asdict()).SerializeToString()


@cache
def _encode_fence(colour: int, fence: Fence) -> bytes:
    pegs = [pb.Hole(x=x, y=y) for x, y in fence]
    message = pb.Fence(colour=_COLOURS[colour], pegs=pegs, frozen=is_frozen(colour, fence))
    return pb.TandemTable(fences=[message]).SerializeToString()


@cache
def _encode_seat(standing: Standing) -> bytes:
    fields = standing._asdict()
    fields["colours"] = [_COLOURS[colour] for colour in standing.colours]
    return pb.TandemTable(seats=[pb.TandemSeat(**fields)]).SerializeToString()


@cache
def _encode_hole(field: str, hole: Hole) -> bytes:
    play = pb.TandemPlay(**{field: pb.Hole(x=hole.x, y=hole.y)})
    return game_pb2.Move(tandem=play).SerializeToString()
