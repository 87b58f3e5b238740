"""Settles what a caller asks for into the rules of a game, and sets the game up."""

from rollwright_core.games.backgammon import board, scoring, validity
from rollwright_core.games.backgammon.state import TAVLI_GAMES, Options, Rules, State, Variant
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Ending, Result, WinType

MAX_MATCH_LENGTH = 64
MAX_CUBE = 2**15
"""The highest that a GNU Match ID can hold."""

TAVLI_LENGTH = 5

_PLAIN = Rules()


def settle(options: Options, implied: Rules = _PLAIN) -> Rules:
    """The rules in force: what is asked for, else what position text implies, else the default."""
    variant = Variant(options.variant or implied.variant)
    tables, tavli = variant.rolls_afresh, variant is Variant.TAVLI
    length = _first(options.match_length, implied.match_length or TAVLI_LENGTH * tavli)
    if not tavli <= length <= MAX_MATCH_LENGTH:
        raise _invalid(
            f"a match is 1 to {MAX_MATCH_LENGTH} points long, not {length}",
            "match_length",
            value=length,
            min=1,
            max=MAX_MATCH_LENGTH,
        )
    limit = _first(options.cube_limit, implied.cube_limit)
    if not 1 <= limit <= MAX_CUBE or limit.bit_count() != 1:
        raise _invalid(
            f"the cube's limit is a power of two from 1 to {MAX_CUBE}, not {limit}",
            "cube_limit",
            value=limit,
            min=1,
            max=MAX_CUBE,
        )

    made_a_match = bool(length) and not implied.match_length
    if tavli and options.cube:
        raise _invalid("Tavli is played without the cube", "cube", rule="no_cube")
    cube_by_default = not tavli and (implied.cube or (made_a_match and not tables))
    cube = limit > 1 and bool(_first(options.cube, cube_by_default))
    # What the options add to the text's rules brings its own defaults.
    given_a_cube = cube and not implied.cube
    made_tables = tables and not implied.variant.rolls_afresh
    gammons = implied.gammons or given_a_cube or made_a_match or made_tables
    crawford = implied.crawford or (made_a_match and (cube or not tables))
    for field, name in ("jacoby", "the Jacoby rule"), ("beavers", "beavering"):
        asked = getattr(options, field)
        if asked and length:
            raise _invalid(f"{name} is for money play, not for a match", field, rule="money_only")
        if asked and not cube:
            raise _invalid(f"{name} needs the cube", field, rule="no_cube")
    money = cube and not length
    return Rules(
        variant=variant,
        gammons=bool(_first(options.gammons, gammons)),
        cube=cube,
        cube_limit=limit if cube else _PLAIN.cube_limit,
        jacoby=money and bool(_first(options.jacoby, implied.jacoby)),
        beavers=money and bool(_first(options.beavers, implied.beavers)),
        match_length=length,
        crawford=bool(length and _first(options.crawford, crawford)),
    )


def as_options(rules: Rules) -> Options:
    """The options that settle to these rules, whatever position text implies."""
    return Options(**rules._asdict())


def set_up(options: Options, first_player: int | None) -> State:
    """A game from the usual start, or from the checkers in `options`."""
    rules = settle(options)
    game = TAVLI_GAMES[0] if rules.variant is Variant.TAVLI else rules.variant
    sides = usual = (board.STARTS[game], board.STARTS[game])
    if options.board is not None:
        sides = board.checked_sides(options.board, game, options.pinned or ((), ()))
    scores = _scores(options, rules) or (0, 0)
    state = State(
        rules,
        sides,
        on_roll=first_player or 0,
        opening=first_player is None,
        first_roll=first_player is not None and sides == usual,
        scores=scores,
        crawford_game=scoring.is_crawford_score(rules, scores),
    )
    return scoring.finished_by_checkers(state)


def set_up_from(written: State, options: Options) -> State:
    """A game from what position text says, unchecked so far, overridden by `options`."""
    if written.rules.match_length > MAX_MATCH_LENGTH and options.match_length is None:
        raise RuleError(
            Reason.INVALID_POSITION,
            f"a match is at most {MAX_MATCH_LENGTH} points long, not {written.rules.match_length}",
            field="match_length",
            value=written.rules.match_length,
            max=MAX_MATCH_LENGTH,
        )
    rules = settle(options, written.rules)
    game = written._replace(rules=rules).playing
    if game.same_direction != written.playing.same_direction or game.hits != written.playing.hits:
        raise _invalid(
            f"the position is of {written.playing.title}, not of {game.title}", "variant"
        )
    written = written._replace(
        sides=board.checked_sides(written.sides, game),
        rotation=written.rotation if rules.variant is Variant.TAVLI else 0,
    )
    if written.result:
        written = _before_scoring(written, written.result, rules)
    scores = _scores(options, rules) or (written.scores if rules.match_length else (0, 0))
    state = written._replace(
        rules=rules,
        scores=scores,
        crawford_game=written.crawford_game and rules.crawford,
        result=None,
    )
    if written.rules.cube and not rules.cube:
        state = state._replace(cube_value=1, cube_owner=None, doubled=False)
    if (scores, rules.match_length) != (written.scores, written.rules.match_length):
        cube_unused = state.cube_value == 1 and not state.doubled
        state = state._replace(
            crawford_game=cube_unused and scoring.is_crawford_score(rules, scores)
        )
    dropped = written.result and written.result.ending is Ending.DROPPED
    validity.check_situation(state._replace(doubled=True) if dropped else state)
    state = scoring.finished_by_checkers(state)
    if (result := written.result) and result.winner is not None and not state.result:
        return scoring.finished(
            state, result.winner, result.ending, result.win_type or WinType.SINGLE
        )
    return state


def _before_scoring(written: State, result: Result, rules: Rules) -> State:
    """Text of a game that has ended holds the score after it: take the win off again."""
    played = written._replace(
        rules=rules, cube_value=written.cube_value if rules.cube else 1, result=None
    )
    result = scoring.finished_by_checkers(played).result or result
    if result.winner is None or not result.win_type:
        raise board.impossible(
            "the Match ID says the game is over, and both have checkers", rule="not_finished"
        )
    winner, scores, length = result.winner, written.scores, written.rules.match_length
    before = max(scores[winner] - scoring.points(played, result.win_type), 0)
    if written.crawford_game and scores[winner] >= length and scores[1 - winner] != length - 1:
        before = length - 1
    return written._replace(scores=(scores[0], before) if winner else (before, scores[1]))


def _scores(options: Options, rules: Rules) -> tuple[int, int] | None:
    if not options.scores:
        return None
    if len(options.scores) != 2:
        raise _invalid(
            f"a score has two numbers, not {len(options.scores)}",
            "scores",
            count=len(options.scores),
            needed=2,
        )
    first, second = options.scores
    if not rules.match_length and (first or second):
        raise _invalid("a score needs a match: set match_length too", "scores", rule="match_only")
    if not 0 <= min(first, second) <= max(first, second) < max(rules.match_length, 1):
        raise _invalid(
            f"a match to {rules.match_length} cannot start at {first}-{second}",
            "scores",
            value=options.scores,
            match_length=rules.match_length,
        )
    return first, second


def _first(asked: int | None, otherwise: int) -> int:
    return otherwise if asked is None else asked


def _invalid(message: str, field: str, **facts: object) -> RuleError:
    return RuleError(Reason.INVALID_OPTIONS, message, field=field, **facts)
