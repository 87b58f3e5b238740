"""RenderBoard."""

from functools import partial
from typing import Any

from engine_service.api.call import Call
from engine_service.api.fields import optional
from engine_service.api.moves import read_move
from engine_service.api.tables import read_table
from rollwright.v1 import engine_pb2 as pb
from rollwright_core.drawing.boards import board_svg
from rollwright_core.table.playing import checked_move
from rollwright_core.table.table import require_in_play


async def render_board(request: pb.RenderBoardRequest, call: Call) -> pb.RenderBoardResponse:
    return pb.RenderBoardResponse(svg=await draw(request, call))


async def draw(request: pb.RenderBoardRequest, call: Call, **look: Any) -> str:
    table, move = await read_table(call, request.state, request.dice), None
    # A form sends empty text for no move.
    if choice := request.move if request.HasField("move") else request.notation:
        require_in_play(table)
        move = checked_move(table, partial(read_move, choice, table.game))
    viewpoint = optional(request, "viewpoint")
    return board_svg(table.game, table.state, move, viewpoint=viewpoint, **look)
