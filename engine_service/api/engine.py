"""EngineService: the rule calls."""

from engine_service.api.call import Call
from engine_service.api.clocks import read_time_control
from engine_service.api.fields import known, optional
from engine_service.api.games.catalogue import MAPPINGS
from engine_service.api.moves import is_roll, read_move, write_moves
from engine_service.api.refusals import Refusal, bad_request
from engine_service.api.tables import read_table, respond_with_game, respond_with_move, write_game
from engine_service.api.warming import until_warm
from rollwright.v1 import engine_pb2 as pb
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import Reason
from rollwright_core.games.protocol import AnyGame
from rollwright_core.table.dice import Source, new_dice_state
from rollwright_core.table.playing import play
from rollwright_core.table.table import new_state, require_in_play, start_table
from rollwright_core.table.tokens import game_asked_for


async def new_game(request: pb.NewGameRequest, call: Call) -> pb.NewGameResponse:
    game = _game_asked_for(request)
    source = known(Source, request.dice_source, "dice_source") or Source.SERVER
    dice_state = new_dice_state(source, optional(request, "seed"))
    start = request.WhichOneof("start")
    board = getattr(request, start) if start == f"{game.name}_board" else None
    options = MAPPINGS[game.name].read_options(getattr(request, game.name, None), board)
    first_player = optional(request, "first_player")
    state = new_state(game, options, request.position or None, first_player, source)
    await until_warm(game, state)
    control = read_time_control(request.clock) if request.HasField("clock") else None
    table = start_table(game, state, dice_state, control)
    response = pb.NewGameResponse()
    respond_with_game(call, response, table, request.include_moves)
    return response


def _game_asked_for(request: pb.NewGameRequest) -> AnyGame:
    named: str | None = request.WhichOneof("options")
    start: str | None = request.WhichOneof("start")
    if start is None or start == "position":
        return game_asked_for(named, request.position or None)
    game = GAMES[start.removesuffix("_board")]
    if named not in (None, game.name):
        message = f"the options are for {named}, but the {start} is not"
        raise Refusal(Reason.INVALID_OPTIONS, message, field=start, game=named)
    return game


async def get_game(request: pb.GetGameRequest, call: Call) -> pb.GetGameResponse:
    response = pb.GetGameResponse()
    write_game(call, response.game, await read_table(call, request.state, request.dice))
    return response


async def legal_moves(request: pb.LegalMovesRequest, call: Call) -> pb.LegalMovesResponse:
    game, state, _, _ = await read_table(call, request.state, request.dice)
    response = pb.LegalMovesResponse()
    if not (request.step_by_step and MAPPINGS[game.name].write_step_graph(response, state)):
        write_moves(response.moves, game, game.legal_moves(state))
    return response


async def apply_move(request: pb.ApplyMoveRequest, call: Call) -> pb.ApplyMoveResponse:
    table = await read_table(call, request.state)
    require_in_play(table)
    if not request.WhichOneof("choice"):
        raise bad_request("give the move, as notation or as move", field="move")
    choice = request.move if request.HasField("move") else request.notation
    player = optional(request, "player")
    played = play(
        table,
        lambda state: read_move(choice, table.game, state, player),
        elapsed_ms=optional(
            request if request.HasField("elapsed_ms") else request.move, "elapsed_ms"
        ),
        dice=tuple(request.dice),
        is_roll=bool(request.dice) and is_roll(choice),
        entropy=request.entropy,
    )
    response = pb.ApplyMoveResponse()
    respond_with_move(call, response, played, request.include_moves)
    return response
