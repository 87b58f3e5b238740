"""Backgammon's messages."""

from functools import cache, lru_cache

from engine_service.api.fields import known, optional
from engine_service.api.refusals import Refusal
from rollwright.v1 import backgammon_pb2 as pb
from rollwright.v1 import engine_pb2, game_pb2
from rollwright_core.games.backgammon.board import counts, pinned, pip_count
from rollwright_core.games.backgammon.ids import match_id, position_id
from rollwright_core.games.backgammon.state import Move, Options, Rules, Side, State, Step, Variant
from rollwright_core.games.backgammon.step_graph import step_graph
from rollwright_core.games.errors import Reason
from rollwright_core.games.protocol import MoveKind, Phase, WinType

_PLAIN_OPTIONS = ("gammons", "cube", "cube_limit", "jacoby", "beavers", "match_length", "crawford")


class BackgammonMapping:
    def read_options(
        self, options: pb.BackgammonOptions, board: pb.BackgammonBoard | None = None
    ) -> Options:
        return Options(
            variant=known(Variant, options.variant, "variant"),
            scores=tuple(options.scores) or None,
            board=None if board is None else tuple(tuple(side.checkers) for side in board.sides),
            pinned=None if board is None else tuple(tuple(side.pinned) for side in board.sides),
            **{name: optional(options, name) for name in _PLAIN_OPTIONS},
        )

    def write_options(self, options: pb.BackgammonOptions, state: State) -> None:
        options.MergeFromString(_encode_rules(state.rules))

    def write_table(self, game: game_pb2.Game, state: State) -> None:
        table, (first, second) = game.backgammon, state.sides
        situation = _encode_situation(
            state.rules,
            playing := state.playing,
            state.on_roll,
            state.scores,
            state.crawford_game,
            (state.cube_value, state.cube_owner, state.doubled),
        )
        table.MergeFromString(_encode_side(first) + _encode_side(second) + situation)
        if playing.hits:
            table.position_id = position_id(state)
            table.match_id = match_id(state)
        if state.resignation:
            table.resignation.CopyFrom(pb.Resignation(**state.resignation._asdict()))

    def read_move(self, message: game_pb2.Move, player: int) -> Move | None:
        if message.HasField("resignation"):
            win_type = known(WinType, message.resignation.win_type, "win_type")
            return Move(MoveKind.RESIGN, player, win_type=win_type)
        if not message.HasField("backgammon"):
            return None
        if len(message.backgammon.steps) > 4:
            raise Refusal(
                Reason.WRONG_DISTANCE, "a play has four steps at most", rule="steps", limit=4
            )
        steps = [_read_step(s.from_point, s.to_point, s.die) for s in message.backgammon.steps[:]]
        return Move(MoveKind.PLAY, player, (), "", tuple(steps))

    def encode_structure(self, move: Move) -> bytes:
        if move.win_type:
            offer = pb.Resignation(player=move.player, win_type=pb.WinType.ValueType(move.win_type))
            return game_pb2.Move(resignation=offer).SerializeToString()
        return b"".join(map(_encode_step, move.steps))

    def write_step_graph(self, response: engine_pb2.LegalMovesResponse, state: State) -> bool:
        if state.phase != Phase.MOVE:
            return False
        steps, nodes = step_graph(state)
        if not steps:
            return False
        response.step_graph.steps.extend(map(_step, steps))
        for choices, following in nodes:
            response.step_graph.nodes.add(steps=choices, next=following)
        return True


@lru_cache(maxsize=256)
def _encode_rules(rules: Rules) -> bytes:
    return pb.BackgammonOptions(**rules._asdict()).SerializeToString()


@lru_cache(maxsize=256)
def _encode_side(side: Side) -> bytes:
    """One side is as it was before the last move, so this is worth keeping."""
    message = pb.BackgammonTable()
    message.sides.add(checkers=counts(side), pip_count=pip_count(side), pinned=pinned(side))
    return message.SerializeToString()


@lru_cache(maxsize=4096)
def _encode_situation(
    rules: Rules,
    playing: Variant,
    on_roll: int,
    scores: tuple[int, int],
    crawford_game: bool,
    cube: tuple[int, int | None, bool],
) -> bytes:
    value, owner, offered = cube
    return pb.BackgammonTable(
        options=pb.BackgammonOptions(**rules._asdict()),
        playing=pb.BackgammonVariant.ValueType(playing),
        same_direction=playing.same_direction,
        on_roll=on_roll,
        scores=scores,
        crawford_game=crawford_game,
        cube=pb.Cube(value=value, owner=owner, offered=offered) if rules.cube else None,
    ).SerializeToString()


@lru_cache(maxsize=256)
def _read_step(start: int, end: int, die: int) -> Step:
    return Step(start, end, die, False)


def _step(step: Step) -> pb.Step:
    return pb.Step(from_point=step.start, to_point=step.end, die=step.die, hit=step.hit)


@cache
def _encode_step(step: Step) -> bytes:
    return game_pb2.Move(backgammon=pb.BackgammonPlay(steps=[_step(step)])).SerializeToString()
