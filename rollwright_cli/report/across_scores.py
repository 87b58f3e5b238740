"""One backgammon decision at many scores and positions of the cube."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rich.console import Group
from rich.text import Text

from rollwright import AnalysePositionResponse, Client
from rollwright_cli.report import words
from rollwright_cli.report.tables import table
from rollwright_core.games.backgammon import cube
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Rules, State


class Cell(NamedTuple):
    score: str
    cube: str
    analysis: AnalysePositionResponse


def across_scores(
    client: Client, position: str, most_away: int, level: int, moves: Sequence[str]
) -> list[Cell]:
    return [
        Cell(
            score,
            cube_name,
            client.analyse_position(
                GAME.format_position(state), moves=moves, level=level, max_candidates=2
            ),
        )
        for score, cube_name, state in _variations(GAME.parse_position(position), most_away)
    ]


def scores_table(cells: Sequence[Cell], level: int) -> Group:
    cubes = dict.fromkeys((cell.cube for cell in cells), "")
    rows: dict[str, dict[str, str]] = {}
    for score, cube_name, analysis in cells:
        rows.setdefault(score, {"Away": score, **cubes})[cube_name] = _verdict(analysis)
    note = (
        f"Judged at level {level}. Away is the points that the player on roll needs, and then the "
        "opponent. In brackets is what the next best move loses, or else each that you named."
    )
    return Group(table(list(rows.values()), words=cubes), Text(note, "dim"))


def _verdict(analysis: AnalysePositionResponse) -> str:
    best, *others = analysis.candidates
    rivals = [analysis.candidates[index] for index in analysis.named] or others[:1]
    is_cube = analysis.HasField("cube")
    name = words.CUBE_ACTIONS[analysis.cube.proper_action] if is_cube else best.move.notation
    return f"{name} ({', '.join(f'{each.loss:.3f}' for each in rivals) or 'forced'})"


def _variations(state: State, most_away: int) -> Iterator[tuple[str, str, State]]:
    """Those that can arise, and in which there is still this decision to make."""
    mover, variant = state.on_roll, state.playing
    has_cube = state.rules.cube or not (variant.rolls_afresh and state.dice)
    cubes: dict[str, tuple[int, int | None]] = {"Centred" if has_cube else "No cube": (1, None)}
    if has_cube:
        cubes["Owns 2"] = 2, mover
        cubes |= {"Opponent owns 2": (2, 1 - mover)} if state.dice else {"Owns 4": (4, mover)}
    plain = Rules(variant, gammons=True, cube=has_cube)
    money = plain._replace(jacoby=state.rules.jacoby, beavers=state.rules.beavers)
    match = plain._replace(match_length=most_away, crawford=True)
    scores = {"money": (money, (0, 0), False)}
    for own, other in product(range(1, most_away + 1), repeat=2):
        away = (other, own) if mover else (own, other)
        points = most_away - away[0], most_away - away[1]
        if has_cube and away.count(1) == 1:
            scores[f"{own}-{other} Crawford"] = match, points, True
            scores[f"{own}-{other} post-Crawford"] = match, points, False
        else:
            scores[f"{own}-{other}"] = match, points, False
    for (score, (rules, points, crawford)), (name, (value, owner)) in product(
        scores.items(), cubes.items()
    ):
        varied = State(
            *(rules, state.sides, mover, state.dice),
            cube_value=value,
            cube_owner=owner,
            scores=points,
            crawford_game=crawford,
        )
        # The owner's opponent must have been able to turn the cube.
        earlier = varied._replace(dice=(), cube_value=value // 2, cube_owner=None)
        arises = owner is None or cube.may_double(earlier._replace(on_roll=1 - owner))
        if arises and (state.dice or cube.may_double(varied)):
            yield score, name, varied._replace(doubled=state.doubled)
