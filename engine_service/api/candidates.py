"""What the AI's calls share: candidates and cubes as messages."""

from engine_service.api.moves import write_move
from engine_service.api.refusals import Refusal
from engine_service.jobs.contract import Trouble
from rollwright.v1 import ai_pb2 as pb
from rollwright.v1.backgammon_pb2 import CubeAction, CubeAnalysis
from rollwright_core.analysis.grades import Graded, proper_action
from rollwright_core.games.errors import RuleError
from rollwright_core.games.protocol import AnyGame, Move
from rollwright_core.questions import CubeEquities


def write_candidate(message: pb.Candidate, game: AnyGame, state: object, graded: Graded) -> Move:
    """Fill `message`, and return its move, which the rules have checked again."""
    candidate, message.loss, grade, reasons, error, trials = graded
    try:
        move: Move = game.parse_move(state, candidate.notation)
    except RuleError as error:
        why = f"the AI chose a move that is not legal: {error}"
        raise Refusal(Trouble.JOB_FAILED, why) from error
    write_move(message.move, game, move)
    for code, facts, text in reasons:
        message.reasons.add(code=code, facts=facts, text=text)
    message.depth = candidate.depth
    message.grade = pb.Grade.ValueType(grade)
    message.win_probabilities.extend(candidate.win_probabilities)
    if candidate.gammon_probabilities:
        message.gammon_probabilities.extend(candidate.gammon_probabilities)
        message.backgammon_probabilities.extend(candidate.backgammon_probabilities)
        message.equity = candidate.value
    if candidate.cubeless_equity is not None:
        message.cubeless_equity = candidate.cubeless_equity
    if error is not None:
        message.standard_error, message.trials = error, trials
    return move


def cube_analysis(cube: CubeEquities | None) -> CubeAnalysis | None:
    if cube is None:
        return None
    return CubeAnalysis(
        no_double=cube.no_double,
        double_take=cube.double_take,
        double_pass=cube.double_pass,
        double_beaver=cube.double_beaver,
        proper_action=CubeAction.ValueType(proper_action(cube)),
    )
