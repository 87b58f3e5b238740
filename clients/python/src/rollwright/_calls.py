"""The arguments of each call, written once for both clients.

Each takes the fields of its request, and `timeout` in seconds to override the client's.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from inspect import Parameter, Signature, signature
from typing import Generic, TypeVar

from google.protobuf.message import Message

from rollwright.v1 import ai_pb2, engine_pb2, record_pb2
from rollwright.v1.ai_pb2_grpc import AiServiceStub
from rollwright.v1.backgammon_pb2 import BackgammonBoard, BackgammonOptions
from rollwright.v1.engine_pb2_grpc import EngineServiceStub
from rollwright.v1.game_pb2 import DiceSource, Move, TimeControl
from rollwright.v1.record_pb2_grpc import RecordServiceStub
from rollwright.v1.tandem_pb2 import TandemBoard, TandemOptions

Item = TypeVar("Item")
Response = TypeVar("Response")
Method = TypeVar("Method", bound=Callable[..., object])


@dataclass(frozen=True)
class Call(Generic[Response]):
    stub: type
    request: Message
    timeout: float | None

    @property
    def method(self) -> str:
        return type(self.request).__name__.removesuffix("Request")


def documented(method: Method, describe: Callable[..., object]) -> Method:
    """Give a client's method the name, docstring and arguments that `help` should show."""
    method.__name__ = method.__qualname__ = describe.__name__
    method.__doc__ = describe.__doc__
    this = Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)
    vars(method)["__signature__"] = Signature([this, *signature(describe).parameters.values()])
    return method


def _listed(moves: Iterable[Item]) -> Iterable[Item]:
    if isinstance(moves, str):
        raise TypeError("moves is a list: a string would be read one character at a time")
    return moves


def list_games(*, timeout: float | None = None) -> Call[engine_pb2.ListGamesResponse]:
    """Describe the games, the AI levels and the limits."""
    return Call(EngineServiceStub, engine_pb2.ListGamesRequest(), timeout)


def new_game(
    *,
    backgammon: BackgammonOptions | None = None,
    tandem: TandemOptions | None = None,
    dice_source: DiceSource.ValueType = DiceSource.DICE_SOURCE_SERVER,
    seed: int | None = None,
    first_player: int | None = None,
    position: str | None = None,
    backgammon_board: BackgammonBoard | None = None,
    tandem_board: TandemBoard | None = None,
    include_moves: bool = False,
    clock: TimeControl | None = None,
    timeout: float | None = None,
) -> Call[engine_pb2.NewGameResponse]:
    """Start a game, given one game's options, or somewhere to start from, or both."""
    _check_one_game(backgammon, tandem)
    if sum(start is not None for start in (position, backgammon_board, tandem_board)) > 1:
        raise ValueError("give one position or board only")
    request = engine_pb2.NewGameRequest(
        backgammon=backgammon,
        tandem=tandem,
        dice_source=dice_source,
        seed=seed,
        first_player=first_player,
        backgammon_board=backgammon_board,
        tandem_board=tandem_board,
        include_moves=include_moves,
        clock=clock,
    )
    if position is not None:
        request.position = position
    return Call(EngineServiceStub, request, timeout)


def get_game(
    state: str, *, dice: Iterable[int] = (), timeout: float | None = None
) -> Call[engine_pb2.GetGameResponse]:
    """Describe the game that a token or position text stands for."""
    return Call(EngineServiceStub, engine_pb2.GetGameRequest(state=state, dice=dice), timeout)


def legal_moves(
    state: str,
    *,
    dice: Iterable[int] = (),
    step_by_step: bool = False,
    timeout: float | None = None,
) -> Call[engine_pb2.LegalMovesResponse]:
    """List what the player to act may do."""
    request = engine_pb2.LegalMovesRequest(state=state, dice=dice, step_by_step=step_by_step)
    return Call(EngineServiceStub, request, timeout)


def apply_move(
    state: str,
    move: str | Move,
    *,
    dice: Iterable[int] = (),
    player: int | None = None,
    include_moves: bool = False,
    entropy: str = "",
    elapsed_ms: int | None = None,
    timeout: float | None = None,
) -> Call[engine_pb2.ApplyMoveResponse]:
    """Make a move, given as notation or as a message."""
    request = engine_pb2.ApplyMoveRequest(
        state=state,
        dice=dice,
        player=player,
        include_moves=include_moves,
        entropy=entropy,
        elapsed_ms=elapsed_ms,
    )
    if isinstance(move, str):
        request.notation = move
    else:
        request.move.CopyFrom(move)
    return Call(EngineServiceStub, request, timeout)


def apply_moves(
    state: str,
    moves: Iterable[str | Move],
    *,
    entropy: str = "",
    play_forced: bool = False,
    include_moves: bool = False,
    include_games: bool = False,
    timeout: float | None = None,
) -> Call[engine_pb2.ApplyMovesResponse]:
    """Make many moves, each given as notation or as a message, and get their record."""
    request = engine_pb2.ApplyMovesRequest(
        state=state,
        moves=[Move(notation=move) if isinstance(move, str) else move for move in _listed(moves)],
        entropy=entropy,
        play_forced=play_forced,
        include_moves=include_moves,
        include_games=include_games,
    )
    return Call(EngineServiceStub, request, timeout)


def render_board(
    state: str,
    move: str | Move | None = None,
    *,
    dice: Iterable[int] = (),
    viewpoint: int | None = None,
    timeout: float | None = None,
) -> Call[engine_pb2.RenderBoardResponse]:
    """Draw a position as SVG, with any move, given as notation or as a message, as arrows."""
    request = engine_pb2.RenderBoardRequest(state=state, dice=dice, viewpoint=viewpoint)
    if isinstance(move, str):
        request.notation = move
    elif move is not None:
        request.move.CopyFrom(move)
    return Call(EngineServiceStub, request, timeout)


def choose_move(
    state: str,
    *,
    dice: Iterable[int] = (),
    level: int | None = None,
    max_candidates: int | None = None,
    apply: bool = False,
    seed: int | None = None,
    include_moves: bool = False,
    entropy: str = "",
    elapsed_ms: int | None = None,
    pr: float | None = None,
    may_resign: bool = False,
    timeout: float | None = None,
) -> Call[ai_pb2.ChooseMoveResponse]:
    """Ask the AI to decide for the player to act and, with `apply`, to make the move."""
    request = ai_pb2.ChooseMoveRequest(
        state=state,
        dice=dice,
        level=level,
        max_candidates=max_candidates,
        apply=apply,
        seed=seed,
        include_moves=include_moves,
        entropy=entropy,
        elapsed_ms=elapsed_ms,
        pr=pr,
        may_resign=may_resign,
    )
    return Call(AiServiceStub, request, timeout)


def choose_moves(
    requests: Iterable[ai_pb2.ChooseMoveRequest], *, timeout: float | None = None
) -> Call[ai_pb2.ChooseMovesResponse]:
    """Ask for many decisions. One that fails is an `error` in its result, not an exception."""
    return Call(AiServiceStub, ai_pb2.ChooseMovesRequest(requests=requests), timeout)


def analyse_position(
    state: str,
    *,
    dice: Iterable[int] = (),
    level: int | None = None,
    max_candidates: int | None = None,
    moves: Iterable[str] = (),
    include_rolls: bool = False,
    explain: bool = False,
    timeout: float | None = None,
) -> Call[ai_pb2.AnalysePositionResponse]:
    """Judge the best moves of a position, and those named in `moves` as deeply."""
    request = ai_pb2.AnalysePositionRequest(
        state=state,
        dice=dice,
        level=level,
        max_candidates=max_candidates,
        moves=_listed(moves),
        include_rolls=include_rolls,
        explain=explain,
    )
    return Call(AiServiceStub, request, timeout)


def rollout(
    state: str,
    *,
    dice: Iterable[int] = (),
    moves: Iterable[str] = (),
    trials: int | None = None,
    seed: int | None = None,
    truncate_turns: int | None = None,
    level: int | None = None,
    no_early_stop: bool = False,
    timeout: float | None = None,
) -> Call[ai_pb2.RolloutResponse]:
    """Yield a rollout's figures as they firm up. The last is the result; leaving stops it."""
    request = ai_pb2.RolloutRequest(
        state=state,
        dice=dice,
        moves=_listed(moves),
        trials=trials,
        seed=seed,
        truncate_turns=truncate_turns,
        level=level,
        no_early_stop=no_early_stop,
    )
    return Call(AiServiceStub, request, timeout)


def review_record(
    record: record_pb2.Record,
    *,
    level: int | None = None,
    explain: bool = False,
    timeout: float | None = None,
) -> Call[ai_pb2.ReviewRecordResponse]:
    """Yield the verdict on each decision of a record, and then a summary."""
    request = ai_pb2.ReviewRecordRequest(record=record, level=level, explain=explain)
    return Call(AiServiceStub, request, timeout)


def get_puzzle(
    *,
    backgammon: BackgammonOptions | None = None,
    tandem: TandemOptions | None = None,
    seed: int | None = None,
    difficulty: int | None = None,
    timeout: float | None = None,
) -> Call[ai_pb2.GetPuzzleResponse]:
    """Find a roll with one clearly best play, given one game's options."""
    _check_one_game(backgammon, tandem)
    request = ai_pb2.GetPuzzleRequest(
        backgammon=backgammon, tandem=tandem, seed=seed, difficulty=difficulty
    )
    return Call(AiServiceStub, request, timeout)


def read_record(
    content: bytes,
    *,
    allow_illegal_plays: bool = False,
    encoding: str = "",
    timeout: float | None = None,
) -> Call[record_pb2.ReadRecordResponse]:
    """Read a match file or a Tandem record."""
    request = record_pb2.ReadRecordRequest(
        content=content, allow_illegal_plays=allow_illegal_plays, encoding=encoding
    )
    return Call(RecordServiceStub, request, timeout)


def write_record(
    record: record_pb2.Record,
    *,
    format: record_pb2.RecordFormat.ValueType = record_pb2.RECORD_FORMAT_UNSPECIFIED,
    timeout: float | None = None,
) -> Call[record_pb2.WriteRecordResponse]:
    """Write a record as a file's bytes."""
    request = record_pb2.WriteRecordRequest(record=record, format=format)
    return Call(RecordServiceStub, request, timeout)


def replay_record(
    record: record_pb2.Record, *, offset: int = 0, limit: int = 0, timeout: float | None = None
) -> Call[record_pb2.ReplayRecordResponse]:
    """List the positions that a record passes through, or `limit` of them from `offset` on."""
    request = record_pb2.ReplayRecordRequest(record=record, offset=offset, limit=limit)
    return Call(RecordServiceStub, request, timeout)


def _check_one_game(*options: object) -> None:
    """protobuf would keep the last of a oneof and say nothing."""
    if sum(each is not None for each in options) > 1:
        raise ValueError("give the options of one game only")
