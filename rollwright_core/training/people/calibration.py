"""Finds how much care gives each PR, by having a review judge the opponent's choices."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.people import backgammon
from rollwright_core.ai.people.model import Model, model_in_use, use_model
from rollwright_core.ai.people.person import MOST_MOVES
from rollwright_core.ai.player import Player, answer
from rollwright_core.ai.tandem import person as tandem
from rollwright_core.analysis.review import Decision, Verdict, finding_at
from rollwright_core.analysis.summary import PR_PER_ERROR_RATE
from rollwright_core.games.backgammon.state import Options, Variant
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.protocol import AnyGame, Phase
from rollwright_core.games.tandem.state import Options as TandemOptions
from rollwright_core.questions import Analyse, Analysis, Choose
from rollwright_core.strengths import JUDGE, SIGHT

CARES = np.array([12, 6, 3, 2, 1.4, 1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1, 0.04, 0.01], np.float32)

_SELF_PLAY_LEVEL = 3
_ONE_POSITION_IN = 4
_MOST_SEARCHED = 5
"""So many of the likeliest moves are searched. The rest are charged what the evaluator sees."""


class Scale(NamedTuple):
    game: AnyGame
    options: Any
    """Of the games that it is set by, where there are no records."""


SCALES = {
    **{
        backgammon.scale_of(variant): Scale(
            GAMES["backgammon"], Options(variant, cube=not variant.rolls_afresh, gammons=True)
        )
        for variant in Variant
        if variant is not Variant.TAVLI
    },
    **{
        tandem.scale_of(players): Scale(GAMES["tandem"], TandemOptions(players))
        for players in (2, 3, 4)
    },
}


class Outcome(NamedTuple):
    chance: float
    notation: str
    verdict: Verdict


def outcomes(
    player: Player, game: AnyGame, state: Any, prs: Sequence[float], named: Sequence[str] = ()
) -> list[list[Outcome]]:
    """Every move that each of these PRs might make, as a review judges it; then each one named."""
    position = game.pack(state)
    choices = [answer(player, Choose(game.name, position, SIGHT, MOST_MOVES, 0, pr)) for pr in prs]
    seen = {each.notation: each for choice in choices for each in choice.candidates}
    spreads = [
        {each.notation: p for each, p in zip(choice.candidates, choice.chances, strict=False) if p}
        for choice in choices
    ]
    likelihood: defaultdict[str, float] = defaultdict(float)
    for spread in spreads:
        for notation, chance in spread.items():
            likelihood[notation] += chance
    likeliest = sorted(likelihood, key=lambda notation: -likelihood[notation])[:_MOST_SEARCHED]
    searched = (*likeliest, *named)
    analysis = answer(player, Analyse(game.name, position, JUDGE, 1, searched))
    judged = dict(zip(searched, analysis.named, strict=True))
    shift = np.mean([judged[notation].value - seen[notation].value for notation in likeliest])
    verdicts = {}
    for notation in (*likelihood, *named):
        played = judged.get(notation) or replace(seen[notation], value=seen[notation].value + shift)
        decision = Decision(0, 0, state, game.parse_move(state, notation))
        as_reviewed = Analysis(analysis.candidates, (played,), analysis.cube)
        verdicts[notation] = finding_at(game, decision, as_reviewed).verdict
    return [
        [
            Outcome(chance, notation, verdict)
            for notation, chance in spread.items()
            if (verdict := verdicts[notation])
        ]
        for spread in (*spreads, *({notation: 1.0} for notation in named))
    ]


def pr_of(made: Sequence[Outcome]) -> float:
    counted = [(chance, verdict.played.loss) for chance, _, verdict in made if verdict.counted]
    chances, losses = np.array(counted).T
    return PR_PER_ERROR_RATE * float(chances @ losses / chances.sum())


def self_play(player: Player, scale: Scale, seed: int = 0) -> Iterator[Any]:
    """Endless unforced decisions, a sample of those of casual players."""
    game, dice = scale.game, random.Random(seed)
    faces = iter(lambda: dice.randint(1, 6), None)
    for number in count():
        state = game.new(scale.options)
        while state.phase != Phase.OVER:
            if game.count_moves(state) > 1 and not dice.randrange(_ONE_POSITION_IN):
                yield state
            question = Choose(game.name, game.pack(state), _SELF_PLAY_LEVEL, 1, number)
            notation = answer(player, question).candidates[0].notation
            move = game.parse_move(state, notation)
            state = game.draw(state, faces) if notation == "roll" else game.apply(state, move)


def dial(player: Player, name: str, states: Sequence[Any]) -> Floats:
    """As in `Model.dials`, for the habits in use."""
    model = model_in_use()
    asked = 1 / CARES
    use_model(Model(model.plays, model.cube, {name: np.array([asked, CARES])}))
    made: list[list[Outcome]] = [[] for _ in CARES]
    try:
        for state in states:
            found = outcomes(player, SCALES[name].game, state, asked.tolist())
            for own, more in zip(made, found, strict=True):
                own += more
    finally:
        use_model(model)
    return np.array([np.maximum.accumulate([pr_of(own) for own in made]), CARES], np.float32)
