"""What a game is worth, and how a match goes from one game to the next."""

from rollwright_core.games.backgammon import board
from rollwright_core.games.backgammon.state import Rules, State
from rollwright_core.games.protocol import FORFEITS, Ending, Result, WinType


def points(state: State, win_type: WinType) -> int:
    """What a win of this size would be worth now, whatever the match needs."""
    rules = state.rules
    gammons_count = rules.gammons and not (rules.jacoby and state.cube_owner is None)
    return state.cube_value * (win_type if gammons_count else 1)


def smallest_win_worth(state: State, wanted: int) -> WinType:
    """The smallest win that is worth so many points, or else worth the most there is."""
    wanted = min(wanted, points(state, WinType.BACKGAMMON))
    return next(size for size in WinType if points(state, size) >= wanted)


def finished(state: State, winner: int, ending: Ending, win_type: WinType) -> State:
    """The game ended and scored."""
    length = state.rules.match_length
    takes_the_match = length and ending in FORFEITS.values()
    won = length - state.scores[winner] if takes_the_match else points(state, win_type)
    score = min(state.scores[winner] + won, length)
    match_winner = winner if length and score == length else None
    return state._replace(
        dice=(),
        opening=False,
        first_roll=False,
        doubled=False,
        resignation=None,
        scores=(state.scores[0], score) if winner else (score, state.scores[1]),
        scores_before=state.scores,
        result=Result(winner, won, ending, win_type, match_winner),
    )


def forfeited(state: State, loser: int, ending: Ending) -> State:
    """The whole match lost. Between two games, it is the next one that is forfeited."""
    if state.result:
        state = next_game(state)
    # For money it is scored as the board stands, or it would be a way out of a gammon.
    for_money = state.rules.gammons and not state.rules.match_length
    size = board.win_type(state.sides[loser]) if for_money else WinType.SINGLE
    return finished(state, 1 - loser, ending, size)


def finished_if_borne_off(state: State) -> State:
    for player, side in enumerate(state.sides):
        if board.has_finished(side):
            loser = state.sides[1 - player]
            return finished(state, player, Ending.FINISHED, board.win_type(loser))
    return state


def is_crawford_score(rules: Rules, scores: tuple[int, int]) -> bool:
    """Whether one player, and only one, is a point from winning a match with the Crawford rule."""
    return rules.crawford and scores.count(rules.match_length - 1) == 1


def next_game(state: State) -> State:
    """The opening of a match's next game."""
    rules = state.rules
    start = board.STARTS[rules.variant]
    newly = rules.match_length - 1 not in state.scores_before
    return State(
        rules,
        (start, start),
        on_roll=0,
        opening=True,
        scores=state.scores,
        crawford_game=newly and is_crawford_score(rules, state.scores),
    )
