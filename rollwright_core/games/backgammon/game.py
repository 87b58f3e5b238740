"""The backgammon family as one `Game`: the order of a turn, and the way in to the other rules."""

from collections.abc import Iterator, Sequence

from rollwright_core.games.backgammon import (
    checking,
    cube,
    notation,
    packing,
    plays,
    positions,
    scoring,
    validity,
    words,
)
from rollwright_core.games.backgammon.notation import Leg
from rollwright_core.games.backgammon.options import set_up, set_up_from
from rollwright_core.games.backgammon.state import Move, Options, Resignation, State
from rollwright_core.games.backgammon.turns import turn_of
from rollwright_core.games.errors import Reason, RuleError, out_of_turn
from rollwright_core.games.protocol import (
    FORFEITS,
    UNLISTED,
    Dice,
    Ending,
    MoveKind,
    Phase,
    WinType,
)

_PLAYS = (MoveKind.PLAY, MoveKind.PASS)
# Every turn makes two states, whose first fields alone change. `_replace` is several times slower.
_new = tuple.__new__


class Backgammon:
    """See `Game` for what each method guarantees."""

    name = "backgammon"
    code = 1
    caller_rolls_for_start = True

    def new(
        self, options: Options, position: str | None = None, first_player: int | None = None
    ) -> State:
        if first_player not in (None, 0, 1):
            raise RuleError(
                Reason.INVALID_OPTIONS,
                f"first_player is 0 or 1, not {first_player}",
                field="first_player",
                value=first_player,
                min=0,
                max=1,
            )
        if position is None:
            return set_up(options, first_player)
        if options.board is not None:
            raise RuleError(
                Reason.INVALID_OPTIONS, "give a position or a board, not both", field="position"
            )
        written = positions.read(position, first_player or 0, options.variant)
        if first_player not in (None, written.on_roll):
            if written.result or written.doubled or written.resignation:
                raise RuleError(
                    Reason.INVALID_OPTIONS,
                    "first_player cannot change a position that has ended or has an offer waiting",
                    field="first_player",
                )
            written = written._replace(on_roll=first_player)
        return set_up_from(written, options)

    def recognises(self, text: str) -> bool:
        return positions.recognises(text)

    def parse_position(self, text: str) -> State:
        return self.new(Options(), text)

    def format_position(self, state: State) -> str:
        return positions.write(state)

    def pack(self, state: State) -> bytes:
        return packing.pack(state)

    def unpack(self, data: bytes) -> State:
        return packing.unpack(data)

    def roll(self, state: State, dice: Dice) -> State:
        if state.phase != Phase.ROLL:
            _check_turn(state, MoveKind.ROLL, None)
            words.check_word(state, MoveKind.ROLL)
        validity.check_dice(dice)
        die, other = dice
        if state.opening and die == other:
            raise RuleError(
                Reason.INVALID_DICE,
                f"the opening roll is one die for each player, and {die}-{other} is a tie: "
                "roll again",
                rule="tie",
                dice=dice,
            )
        on_roll = int(other > die) if state.opening else state.on_roll
        if state.opening and state.playing.rolls_afresh:
            return state._replace(on_roll=on_roll, opening=False, first_roll=True)
        return _rolled(state, on_roll, (die, other))

    def draw(self, state: State, dice: Iterator[int]) -> State:
        die, other = next(dice), next(dice)
        if not state.opening:
            return _rolled(state, state.on_roll, (die, other))
        while die == other:
            die, other = next(dice), next(dice)
        rolled = self.roll(state, (die, other))
        return rolled if rolled.dice else self.draw(rolled, dice)

    def legal_moves(self, state: State) -> Sequence[Move]:
        return plays.legal_plays(state) if _is_moving(state) else words.listed(state)

    def count_moves(self, state: State) -> int:
        return plays.count_plays(state) if _is_moving(state) else len(words.listed(state))

    def parse_move(self, state: State, text: str, player: int | None = None) -> Move:
        if "/" not in text and (word := words.SPELLINGS.get(" ".join(text.lower().split()))):
            return _check(state, word[0], player, win_type=word[1])
        return _check(state, MoveKind.PLAY, player, notation.read(text))

    def check_move(self, state: State, move: Move) -> Move:
        in_turn = move.kind is MoveKind.PLAY and move.player == state.on_roll and _is_moving(state)
        if in_turn and (play := checking.whole_play(state, move.steps)):
            return play
        legs = tuple(Leg(step.start, step.end, step.die) for step in move.steps)
        empty_play = move.kind == MoveKind.PLAY and not legs and _is_moving(state)
        kind = MoveKind.PASS if empty_play else move.kind
        return _check(state, kind, move.player, legs, move.win_type)

    def apply(self, state: State, move: Move) -> State:
        if move.kind in _PLAYS:
            return _played(state, move)
        match move.kind:
            case MoveKind.DOUBLE:
                return state._replace(doubled=True)
            case MoveKind.TAKE | MoveKind.BEAVER:
                return cube.taken(state, beaver=move.kind == MoveKind.BEAVER)
            case MoveKind.DROP:
                return scoring.finished(state, state.on_roll, Ending.DROPPED, WinType.SINGLE)
            case MoveKind.RESIGN if move.win_type:
                return state._replace(resignation=Resignation(move.player, move.win_type))
            case MoveKind.ACCEPT if state.resignation:
                size = state.resignation.win_type
                return scoring.finished(state, move.player, Ending.RESIGNED, size)
            case MoveKind.DECLINE:
                return state._replace(resignation=None)
            case MoveKind.NEXT:
                return scoring.next_game(state)
            case MoveKind.FORFEIT | MoveKind.TIMEOUT:
                return scoring.forfeited(state, move.player, FORFEITS[move.kind])
        raise ValueError(f"{move} was not checked, or is a roll")


def _is_moving(state: State) -> bool:
    return bool(state.dice) and not state.resignation


def _check(
    state: State,
    kind: MoveKind,
    player: int | None,
    legs: tuple[Leg, ...] = (),
    win_type: WinType | None = None,
) -> Move:
    _check_turn(state, kind, player)
    if player is None:
        player = state.player
    if kind == MoveKind.RESIGN:
        return words.check_resignation(state, player, win_type)
    if kind in FORFEITS or state.result:
        return words.MOVES[kind, player]
    if _is_moving(state):
        if kind == MoveKind.PLAY:
            return checking.check_play(state, legs)
        if kind == MoveKind.PASS:
            return checking.check_pass(state)
    return words.check_word(state, kind)


def _check_turn(state: State, kind: MoveKind, player: int | None) -> None:
    if state.result:
        if state.phase == Phase.OVER:
            raise RuleError(Reason.GAME_OVER, "the game is over")
        if kind != MoveKind.NEXT and kind not in FORFEITS:
            raise RuleError(
                Reason.GAME_OVER,
                "this game is over: next starts the match's next one",
                rule="between_games",
            )
    if player not in (None, 0, 1):
        raise RuleError(
            Reason.WRONG_PLAYER,
            f"there is no player {player}: they are 0 and 1",
            player=player,
            players=2,
        )
    if player is not None and player != state.player and kind not in UNLISTED and not state.result:
        raise out_of_turn(player, state.player)


def _rolled(state: State, on_roll: int, dice: Dice) -> State:
    if state.opening or state.first_roll:
        return state._replace(on_roll=on_roll, dice=dice, opening=False, first_roll=False)
    return _new(State, (state.rules, state.sides, on_roll, dice) + state[4:])  # noqa: RUF005


def _played(state: State, move: Move) -> State:
    player, rolled = state.on_roll, turn_of(state)
    mover, opponent = rolled.mover, rolled.opponent
    for step in move.steps:
        mover, opponent = rolled.after_step(mover, opponent, step.start, step.die)
    sides = (opponent, mover) if player else (mover, opponent)
    turn = state.turn + (state.turn < packing.MAX_TURN)
    state = _new(State, (state.rules, sides, 1 - player, (), turn) + state[5:])  # noqa: RUF005
    return scoring.finished_by_checkers(state)


GAME = Backgammon()
