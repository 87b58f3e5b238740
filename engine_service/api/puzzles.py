"""GetPuzzle."""

import random

from engine_service.api.call import Call
from engine_service.api.candidates import write_candidate
from engine_service.api.fanout import ask_patiently
from engine_service.api.games.catalogue import MAPPINGS
from engine_service.api.tables import write_game
from rollwright.v1 import ai_pb2 as pb
from rollwright_core.coach.puzzles import DEFAULT_DIFFICULTY, Asking, Puzzle, find_puzzle
from rollwright_core.table.tokens import game_asked_for


async def get_puzzle(request: pb.GetPuzzleRequest, call: Call) -> pb.GetPuzzleResponse:
    game = game_asked_for(request.WhichOneof("options"), None)
    difficulty = request.difficulty if request.HasField("difficulty") else DEFAULT_DIFFICULTY
    start = game.new(MAPPINGS[game.name].read_options(getattr(request, game.name)))
    seed = request.seed if request.HasField("seed") else random.getrandbits(31)
    table, candidates = await _found(call, find_puzzle(game, start, seed, difficulty))
    response = pb.GetPuzzleResponse(seed=seed)
    write_game(call, response.game, table)
    for graded in candidates:
        write_candidate(response.candidates.add(), game, table.state, graded)
    return response


async def _found(call: Call, search: Asking[Puzzle]) -> Puzzle:
    answers = await ask_patiently(call, next(search))
    try:
        while True:
            answers = await ask_patiently(call, search.send(answers), admitted=True)
    except StopIteration as end:
        puzzle: Puzzle = end.value
        return puzzle
