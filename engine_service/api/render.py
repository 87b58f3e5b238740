"""RenderBoard."""

from functools import partial

from engine_service.api.call import Call
from engine_service.api.moves import read_move, write_move
from engine_service.api.refusals import bad_request
from engine_service.api.tables import read_table, write_game
from rollwright.v1 import engine_pb2, game_pb2
from rollwright_core.drawing.boards import board_svg
from rollwright_core.table.playing import checked_move
from rollwright_core.table.table import require_in_play


async def render_board(
    request: engine_pb2.RenderBoardRequest, call: Call
) -> engine_pb2.RenderBoardResponse:
    table = read_table(call, request.state, request.dice)
    last = table.state.players - 1
    if not 0 <= request.viewpoint <= last:
        raise bad_request(
            f"viewpoint is a player from 0 to {last}, not {request.viewpoint}",
            field="viewpoint",
            value=request.viewpoint,
            min=0,
            max=last,
        )
    game, move = game_pb2.Game(), game_pb2.Move()
    write_game(call, game, table)
    # A form sends empty text for no move.
    if choice := request.move if request.HasField("move") else request.notation:
        require_in_play(table)
        write_move(move, table.game, checked_move(table, partial(read_move, choice, table.game)))
    if svg := board_svg(game, move, request.viewpoint):
        return engine_pb2.RenderBoardResponse(svg=svg)
    raise bad_request(f"{table.game.name} has no drawing", game=table.game.name)
