"""Why one move is better than another, in any game."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import Any

from rollwright_core.analysis.grades import PLACES, Graded, MoveReason
from rollwright_core.analysis.review import Finding
from rollwright_core.coach.differences import Coach, Comparison, in_figures
from rollwright_core.games.catalogue import GAMES, parts
from rollwright_core.games.protocol import AnyGame
from rollwright_core.questions import Analysis

COACHES: dict[str, Coach] = dict.fromkeys(GAMES, Coach()) | parts("coach")

MOST_REASONS = 3


def position_class(game: AnyGame, state: Any) -> str:
    return COACHES[game.name].position_class(state)


def explained(
    game: AnyGame, state: Any, analysis: Analysis, ranking: Sequence[Graded]
) -> Iterator[Graded]:
    """The ranking with its reasons: the best move against the next, and the others against it."""
    best, *others = ranking
    rival = others[0].candidate if others else analysis.runner_up
    if rival:
        against = Comparison(state, best.candidate, rival, analysis)
        best = best._replace(reasons=_reasons(game, against, of_better=True))
    yield best
    for other in others:
        against = Comparison(state, best.candidate, other.candidate, analysis)
        yield other._replace(reasons=_reasons(game, against, of_better=False))


def explained_finding(game: AnyGame, finding: Finding) -> Finding:
    """A mistake is set against the best move, and a best move against the next."""
    decision, analysis, verdict = finding
    if verdict is None:
        return finding
    moves = [verdict.best, verdict.played] if verdict.played.loss else [verdict.played]
    moves = list(explained(game, decision.state, analysis, moves))
    return finding._replace(verdict=verdict._replace(best=moves[0], played=moves[-1]))


def _reasons(game: AnyGame, comparison: Comparison, of_better: bool) -> tuple[MoveReason, ...]:
    _, better, worse, analysis = comparison
    if round(better.value - worse.value, PLACES) <= 0 and not analysis.cube:
        return ()
    found = [*COACHES[game.name].differences(comparison)] or [*in_figures(comparison)]
    reasons = []
    for _, codes, sentence, facts in nlargest(MOST_REASONS, found, key=lambda each: each.weight):
        words = {"better": better.notation, "worse": worse.notation}
        words |= {name: str(fact) for name, fact in facts.items()}
        code = codes.split()[-1 if of_better else 0]
        reasons.append(MoveReason(code, words, sentence.format_map(words)))
    return tuple(reasons)
