"""Tandem, behind the `Game` protocol."""

from collections.abc import Iterator

import numpy as np

from rollwright_core.games.errors import Reason, RuleError, out_of_turn
from rollwright_core.games.protocol import FORFEITS, UNLISTED, Dice, MoveKind
from rollwright_core.games.tandem import kernels, notation, packing
from rollwright_core.games.tandem.board import HOLES, board_of, seats, starting_fences
from rollwright_core.games.tandem.checking import (
    checked_fences,
    checked_rules,
    checked_state,
    result_of,
    with_forfeit,
)
from rollwright_core.games.tandem.refusals import refusal
from rollwright_core.games.tandem.state import Fences, Hole, Move, Options, Rules, State

_NAMES = {number: notation.HOLE_NAMES[hole] for number, hole in HOLES.items()}
_NUMBERS = {hole: number for number, hole in HOLES.items()}
_DEFAULTS = Rules()
_PLAY = MoveKind.PLAY


class Tandem:
    """The rules of Tandem, for 2, 3 or 4 players."""

    name = "tandem"
    code = 2
    caller_rolls_for_start = False

    def new(
        self, options: Options, position: str | None = None, first_player: int | None = None
    ) -> State:
        """Without `position` or `first_player`, the players roll for the start."""
        if position is not None and options.board is not None:
            raise RuleError(
                Reason.INVALID_OPTIONS, "give a position or a board, not both", field="position"
            )
        text = None if position is None else _read_position(position)
        players, may_pass, max_turns = text.rules if text else _DEFAULTS
        rules = Rules(
            players if options.players is None else options.players,
            may_pass if options.may_pass is None else bool(options.may_pass),
            max_turns if options.max_turns is None else options.max_turns,
        )
        checked_rules(rules, Reason.INVALID_OPTIONS)
        if first_player is not None and not 0 <= first_player < rules.players:
            raise RuleError(
                Reason.INVALID_OPTIONS,
                f"first_player is from 0 to {rules.players - 1}, not {first_player}",
                field="first_player",
                value=first_player,
                min=0,
                max=rules.players - 1,
            )
        if text:
            dice = (text.die,) if text.die else ()
            state = State(rules, checked_fences(text.fences), text.player, dice)
        else:
            board = starting_fences(rules.players) if options.board is None else options.board
            fences = checked_fences(board)
            first_seated = next((seat for seat in range(rules.players) if fences[seat]), 0)
            state = State(rules, fences, first_seated, opening=True)
        if first_player is not None:
            state = state._replace(player=first_player, opening=False)
        return checked_state(state)

    def recognises(self, text: str) -> bool:
        return notation.looks_like_position(text)

    def parse_position(self, text: str) -> State:
        return self.new(Options(), text)

    def format_position(self, state: State) -> str:
        return notation.write_position(state)

    def pack(self, state: State) -> bytes:
        return packing.pack(state)

    def unpack(self, data: bytes) -> State:
        return packing.unpack(data)

    def roll(self, state: State, dice: Dice) -> State:
        """A caller's die never decides who starts: at the opening it is the first seat's."""
        _check_ongoing(state)
        if state.dice:
            raise _already_rolled(Reason.DICE_NOT_EXPECTED, state)
        if len(dice) != 1:
            raise RuleError(
                Reason.INVALID_DICE,
                f"Tandem has one die, not {len(dice)}",
                count=len(dice),
                needed=1,
            )
        if not 1 <= dice[0] <= 6:
            raise RuleError(Reason.INVALID_DICE, f"a die shows 1 to 6, not {dice[0]}", die=dice[0])
        return State(state.rules, state.fences, state.player, (dice[0],), state.turn)

    def draw(self, state: State, dice: Iterator[int]) -> State:
        if state.opening:
            tied = [player for player in range(state.players) if state.fences[player]]
            while len(tied) > 1:
                rolls = {player: next(dice) for player in tied}
                tied = [player for player in tied if rolls[player] == max(rolls.values())]
            state = state._replace(player=tied[0])
        return self.roll(state, (next(dice),))

    def legal_moves(self, state: State) -> list[Move]:
        """Plays come fence by fence, and a `pass` last."""
        if state.result:
            return []
        if not state.dice:
            return [_word(state, MoveKind.ROLL)]
        moves = [play_move(state, play) for play in _plays(state)]
        if state.rules.may_pass or not moves:
            moves.append(_word(state, MoveKind.PASS))
        return moves

    def count_moves(self, state: State) -> int:
        if state.result or not state.dice:
            return len(self.legal_moves(state))
        return max(len(_plays(state)) + state.rules.may_pass, 1)

    def parse_move(self, state: State, text: str, player: int | None = None) -> Move:
        _check_ongoing(state)
        return self.check_move(
            state, notation.read_move(text, state.player if player is None else player)
        )

    def check_move(self, state: State, move: Move) -> Move:
        _check_ongoing(state)
        _check_player(state, move)
        word = move.kind.name.lower()
        if move.kind in UNLISTED:
            return Move(move.kind, move.player, notation=word)
        if move.kind == MoveKind.ROLL:
            if state.dice:
                raise _already_rolled(Reason.WRONG_PHASE, state)
            return _word(state, MoveKind.ROLL)
        if move.kind not in (MoveKind.PLAY, MoveKind.PASS):
            raise RuleError(
                Reason.WRONG_PHASE, f"Tandem has no '{word}'", move=word, rule="other_game"
            )
        if not state.dice:
            raise RuleError(Reason.DICE_REQUIRED, "roll the die before moving")
        if move.kind == MoveKind.PASS:
            return _checked_pass(state)
        if move.start is None or move.end is None:
            raise RuleError(
                Reason.INVALID_MOVE, "a play names a peg's hole and its new hole", rule="unreadable"
            )
        return _checked_play(state, move.start, move.end)

    def apply(self, state: State, move: Move) -> State:
        if move.kind in UNLISTED:
            after = _after_resigning(state, move.player)
            return with_forfeit(after, FORFEITS[move.kind]) if move.kind in FORFEITS else after
        fences, turn = state.fences, state.turn + 1
        if move.start and move.end and move.anchor:
            fences = _after_play(state, move.start, move.end, move.anchor)
        rules, board = state.rules, board_of(fences)
        player = kernels.next_player(board, rules.players, state.player)
        return State(rules, fences, player, (), turn, False, result_of(board, rules, turn))


def play_move(state: State, play: int) -> Move:
    """The `Move` for one of the kernels' plays."""
    start, end = play & 1023, play >> 10 & 1023
    text, anchor = f"{_NAMES[start]}-{_NAMES[end]}", HOLES[play >> 20 & 1023]
    # Skips the keyword handling of a named tuple's constructor, which is half of the cost.
    return tuple.__new__(
        Move, (_PLAY, state.player, state.dice, text, HOLES[start], HOLES[end], anchor)
    )


def _read_position(position: str) -> notation.PositionText:
    text = notation.read_position(position)
    checked_rules(text.rules, Reason.IMPOSSIBLE_POSITION)
    if text.die > 6:
        raise RuleError(
            Reason.INVALID_DICE,
            f"a die shows 1 to 6, or 0 before the roll, not {text.die}",
            die=text.die,
        )
    return text


def _plays(state: State) -> list[int]:
    plays = np.empty(kernels.MAX_PLAYS, np.int64)
    board = board_of(state.fences)
    count = kernels.list_plays(board, state.players, state.player, state.dice[0], plays)
    listed: list[int] = plays[:count].tolist()
    return listed


def _word(state: State, kind: MoveKind) -> Move:
    return Move(kind, state.player, state.dice, kind.name.lower())


def _already_rolled(reason: Reason, state: State) -> RuleError:
    message = f"the die is already rolled: player {state.player} has a {state.dice[0]} to play"
    return RuleError(reason, message, rule="rolled", player=state.player, dice=state.dice)


def _check_ongoing(state: State) -> None:
    if state.result:
        raise RuleError(Reason.GAME_OVER, "the game is over")


def _check_player(state: State, move: Move) -> None:
    player, players = move.player, state.players
    if not 0 <= player < players:
        message = f"there is no player {player} in a game of {players}"
        raise RuleError(Reason.WRONG_PLAYER, message, player=player, players=players)
    if not state.fences[player]:
        message = f"player {player} has resigned"
        raise RuleError(Reason.WRONG_PLAYER, message, player=player, rule="resigned")
    if player != state.player and move.kind not in UNLISTED:
        raise out_of_turn(player, state.player)


def _checked_pass(state: State) -> Move:
    if not state.rules.may_pass and (plays := _plays(state)):
        example = play_move(state, plays[0]).notation
        raise RuleError(
            Reason.MUST_MOVE,
            f"a player who can move must move, and {example} is legal",
            example=example,
        )
    return _word(state, MoveKind.PASS)


def _checked_play(state: State, start: Hole, end: Hole) -> Move:
    if start in _NUMBERS and end in _NUMBERS:
        holes = _NUMBERS[start] | _NUMBERS[end] << 10
        for play in _plays(state):
            if play & 0xFFFFF == holes:
                return play_move(state, play)
    raise refusal(state, start, end)


def _after_play(state: State, start: Hole, end: Hole, anchor: Hole) -> Fences:
    old, new = (min(start, anchor), max(start, anchor)), (min(end, anchor), max(end, anchor))
    return tuple(
        [
            tuple([new if fence == old else fence for fence in own]) if old in own else own
            for own in state.fences
        ]
    )


def _after_resigning(state: State, player: int) -> State:
    """Resigning is not a turn. The player to act keeps their roll, unless it is they who resign."""
    leaving = seats(state.players)[player]
    fences = tuple(() if colour in leaving else own for colour, own in enumerate(state.fences))
    after = state._replace(fences=fences)
    if player == state.player:
        following = kernels.next_player(board_of(fences), state.players, player)
        after = after._replace(player=following, dice=())
    return checked_state(after)


GAME = Tandem()
