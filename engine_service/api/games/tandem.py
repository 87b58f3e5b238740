"""Tandem's messages."""

from functools import cache

from engine_service.api.fields import optional
from engine_service.api.games.mapping import Mapping
from engine_service.api.refusals import bad_request
from engine_service.games.protocol import MoveKind
from engine_service.games.tandem.standing import is_frozen, standings
from engine_service.games.tandem.state import Colour, Fence, Fences, Hole, Move, Options, State
from rollwright.v1 import engine_pb2, game_pb2
from rollwright.v1 import tandem_pb2 as pb

_COLOURS = [pb.Colour.Value(f"COLOUR_{colour.name}") for colour in Colour]


class TandemMapping:
    description = "A race of pegs and elastic fences across a board of 25 x 25 holes."
    players = range(2, 5)
    caller_rolls_for_start = False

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
        options.MergeFrom(pb.TandemOptions(**state.rules._asdict()))

    def write_table(self, game: game_pb2.Game, state: State) -> None:
        table = game.tandem
        for colour, fences in zip(Colour, state.fences, strict=True):
            for fence in fences:
                message = table.fences.add(colour=_COLOURS[colour], frozen=is_frozen(colour, fence))
                message.MergeFromString(_encode_peg(fence[0]) + _encode_peg(fence[1]))
        for standing in standings(state):
            colours = [_COLOURS[colour] for colour in standing.colours]
            table.seats.add(**standing._asdict() | {"colours": colours})
        self.write_options(table.options, state)

    def read_move(self, message: game_pb2.Move, player: int) -> Move | None:
        if not message.HasField("tandem"):
            return None
        play = message.tandem
        if not (play.HasField("from_hole") and play.HasField("to_hole")):
            raise bad_request("a Tandem play needs from_hole and to_hole")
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
            raise bad_request(f"{fence.colour} is not a known value of a fence's colour")
        if len(fence.pegs) != 2:
            raise bad_request(f"a fence has 2 pegs, not {len(fence.pegs)}")
        fences[fence.colour].append((_hole(fence.pegs[0]), _hole(fence.pegs[1])))
    return tuple(map(tuple, fences.values()))


@cache
def _encode_peg(hole: Hole) -> bytes:
    return pb.Fence(pegs=[pb.Hole(x=hole.x, y=hole.y)]).SerializeToString()


@cache
def _encode_hole(field: str, hole: Hole) -> bytes:
    play = pb.TandemPlay(**{field: pb.Hole(x=hole.x, y=hole.y)})
    return game_pb2.Move(tandem=play).SerializeToString()


MAPPING: Mapping = TandemMapping()
