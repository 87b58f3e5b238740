"""What to ask the AI for its move, at a level or at a PR."""

from operator import index

from rollwright_core.bounds import at_least, within
from rollwright_core.games.catalogue import parts
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import AnyGame
from rollwright_core.questions import DEFAULT_LEVEL, LEVELS, Choose
from rollwright_core.strengths import SIGHT, Strengths
from rollwright_core.table.table import Table, require_in_play

STRENGTHS: dict[str, Strengths] = parts("strengths")


def strengths_of(game: AnyGame) -> Strengths:
    if game.name not in STRENGTHS:
        raise RuleError(Reason.INVALID_REQUEST, f"{game.name} has no pr", field="pr")
    return STRENGTHS[game.name]


def choice_question(
    table: Table,
    level: int | None,
    most: int | None,
    seed: int | None,
    pr: float | None,
    may_resign: bool,
) -> Choose:
    game, state = table.game, table.state
    if pr is not None:
        if level is not None:
            raise RuleError(Reason.INVALID_REQUEST, "give level or pr, not both", field="pr")
        level, pr = SIGHT, strengths_of(game).checked(state, pr)
    level = within("level", level, LEVELS, DEFAULT_LEVEL)
    most = at_least("max_candidates", most, 1, 1)
    require_in_play(table)
    seed = None if seed is None else index(seed)
    return Choose(game.name, game.pack(state), level, most, seed, pr, may_resign)
