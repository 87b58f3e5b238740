"""What a game is worth, and how a match goes from one game to the next."""

from rollwright_core.games.backgammon import board
from rollwright_core.games.backgammon.state import TAVLI_GAMES, Rules, State, Variant
from rollwright_core.games.protocol import FORFEITS, Ending, Result, WinType


def points(state: State, win_type: WinType) -> int:
    """What a win of this size would be worth now, whatever the match needs."""
    rules = state.rules
    gammons_count = rules.gammons and not (rules.jacoby and state.cube_owner is None)
    return state.cube_value * (min(win_type, rules.variant.largest_win) if gammons_count else 1)


def smallest_win_worth(state: State, wanted: int) -> WinType:
    """The smallest win that is worth so many points, or else worth the most there is."""
    wanted = min(wanted, points(state, WinType.BACKGAMMON))
    return next(size for size in WinType if points(state, size) >= wanted)


def finished(state: State, winner: int | None, ending: Ending, win_type: WinType | None) -> State:
    """The game ended and scored. A draw has no winner and no size."""
    scores, result = state.scores, Result(None, 0, ending)
    if winner is not None and win_type:
        length, win_type = state.rules.match_length, min(win_type, state.playing.largest_win)
        takes_the_match = length and ending in FORFEITS.values()
        won = length - scores[winner] if takes_the_match else points(state, win_type)
        score = min(scores[winner] + won, length)
        scores = (scores[0], score) if winner else (score, scores[1])
        match_winner = winner if length and score == length else None
        result = Result(winner, won, ending, win_type, match_winner)
    return state._replace(
        dice=(),
        opening=False,
        first_roll=False,
        doubled=False,
        resignation=None,
        scores=scores,
        scores_before=state.scores,
        result=result,
    )


def forfeited(state: State, loser: int, ending: Ending) -> State:
    """The whole match lost. Between two games, it is the next one that is forfeited."""
    if state.result:
        state = next_game(state)
    # For money it is scored as the board stands, or it would be a way out of a gammon.
    for_money = state.rules.gammons and not state.rules.match_length
    size = board.win_type(state.sides[loser], state.playing) if for_money else WinType.SINGLE
    return finished(state, 1 - loser, ending, size)


def finished_by_checkers(state: State) -> State:
    """The game ended and scored, if the checkers end it."""
    outcome = board.outcome(state.sides, state.playing)
    return finished(state, outcome[0], Ending.FINISHED, outcome[1]) if outcome else state


def is_crawford_score(rules: Rules, scores: tuple[int, int]) -> bool:
    """Whether one player, and only one, is a point from winning a match with the Crawford rule."""
    return rules.crawford and scores.count(rules.match_length - 1) == 1


def next_game(state: State) -> State:
    """The start of a match's next game. In the tables games, the winner of this one starts it."""
    rules = state.rules
    rotation = (state.rotation + 1) % len(TAVLI_GAMES) if rules.variant is Variant.TAVLI else 0
    start = board.STARTS[state._replace(rotation=rotation).playing]
    starter = state.result.winner if state.result and rules.variant.rolls_afresh else None
    newly = rules.match_length - 1 not in state.scores_before
    return State(
        rules,
        (start, start),
        on_roll=starter or 0,
        opening=starter is None,
        first_roll=starter is not None,
        scores=state.scores,
        crawford_game=newly and is_crawford_score(rules, state.scores),
        rotation=rotation,
    )
