"""GetPuzzle."""

import random

from engine_service.api.call import Call
from engine_service.api.candidates import write_candidate
from engine_service.api.fanout import ask_patiently, in_full
from engine_service.api.fields import optional
from engine_service.api.games.catalogue import MAPPINGS
from engine_service.api.tables import write_game
from engine_service.api.warming import until_warm
from rollwright.v1 import ai_pb2 as pb
from rollwright_core.coach.puzzles import Asking, Puzzle, find_puzzle
from rollwright_core.table.tokens import game_asked_for


async def get_puzzle(request: pb.GetPuzzleRequest, call: Call) -> pb.GetPuzzleResponse:
    game = game_asked_for(request.WhichOneof("options"), None)
    difficulty = optional(request, "difficulty")
    start = game.new(MAPPINGS[game.name].read_options(getattr(request, game.name)))
    await until_warm(game, start)
    seed = request.seed if request.HasField("seed") else random.getrandbits(31)
    table, candidates = await _found(call, find_puzzle(game, start, seed, difficulty))
    response = pb.GetPuzzleResponse(seed=seed)
    write_game(call, response.game, table)
    for graded in candidates:
        write_candidate(response.candidates.add(), game, table.state, graded)
    return response


async def _found(call: Call, search: Asking[Puzzle]) -> Puzzle:
    questions, admitted = next(search), False
    while True:
        answers = zip(questions, await ask_patiently(call, questions, admitted), strict=True)
        try:
            questions = search.send([await in_full(call, *each) for each in answers])
        except StopIteration as end:
            puzzle: Puzzle = end.value
            return puzzle
        admitted = True
