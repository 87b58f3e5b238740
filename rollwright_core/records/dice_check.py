"""Checks every roll of a record against its dice proof, by playing it as the server would."""

from typing import NamedTuple

from rollwright_core.games.errors import quoted
from rollwright_core.games.protocol import UNLISTED, Ending, Move, MoveKind, Phase
from rollwright_core.records.record import DiceProof, GameRecord, Record, invalid_record
from rollwright_core.records.replay import moments
from rollwright_core.records.sequencing import SEQUENCERS
from rollwright_core.table.dice import DiceState, Source, commitment
from rollwright_core.table.table import Table, make_move, start_table


class CheckedDice(NamedTuple):
    commitment: str
    entropy: str
    rolls: int
    rolled_for_start: bool


class _WrongRoll(Exception):
    def __init__(self, game_number: int, turn_number: int, recorded: Move, table: Table) -> None:
        self.place = game_number, turn_number
        super().__init__(
            f"game {game_number}, turn {turn_number}: the record has "
            f"{_rolled(recorded.player, recorded.dice)}, but the secret gives "
            f"{_rolled(table.state.player, table.state.dice)}"
        )


def check_dice(record: Record, seen: str | None = None, entropy: str | None = None) -> CheckedDice:
    """Raises `RuleError` unless every roll holds, under the commitment and entropy if given."""
    proof = record.notes.dice_proof or DiceProof()
    dice_state = DiceState(
        Source.CHECKABLE, _checked_secret(proof, seen, entropy), entropy=proof.entropy
    )
    return CheckedDice(
        commitment(dice_state.secret), proof.entropy, *_check_rolls(record, dice_state)
    )


def _checked_secret(proof: DiceProof, seen: str | None, entropy: str | None) -> bytes:
    if not proof.commitment:
        raise invalid_record("the record has no dice proof: its dice were not checkable")
    if not proof.secret:
        raise invalid_record("the record has no secret, which is revealed only at the end")
    try:
        secret = bytes.fromhex(proof.secret)
    except ValueError:
        raise invalid_record(f"the secret {quoted(proof.secret)} is not in hex") from None
    if commitment(secret) != proof.commitment.strip().lower():
        raise invalid_record("the secret is not the one committed to: its SHA-256 differs")
    if seen is not None and seen.strip().lower() != commitment(secret):
        raise invalid_record(f"the record has another commitment: {commitment(secret)}")
    if entropy is not None and entropy != proof.entropy:
        raise invalid_record(f"the record has other entropy: {proof.entropy!r}")
    return secret


def _check_rolls(record: Record, dice_state: DiceState) -> tuple[int, bool]:
    """How many rolls hold, and whether the players rolled for the start: a record does not say."""
    faults = []
    for rolled_for_start in True, False:
        try:
            return _check_games(record, dice_state, rolled_for_start), rolled_for_start
        except _WrongRoll as fault:
            faults.append(fault)
    raise invalid_record(str(max(faults, key=lambda fault: fault.place)))


def _check_games(record: Record, dice_state: DiceState, rolled_for_start: bool) -> int:
    dice_states, rolls = {dice_state}, 0
    for number, played in enumerate(record.games, 1):
        # Checkable dice never start with a roll on the table, so one in the position is the first.
        played = played._replace(start=played.start._replace(dice=()))
        opening = rolled_for_start
        if number > 1:
            last = record.games[number - 2].result
            afresh = SEQUENCERS[record.game.name].rolls_afresh(played.start)
            opening = not (afresh and last and last.winner is not None)
        start = played.start._replace(opening=opening)
        following: set[DiceState] = set()
        faults = []
        tables = [start_table(record.game, start, dice_state) for dice_state in dice_states]
        if number == 1 and played.first_roll and not played.turns[0].dice:
            # Someone resigned before the first play, which may have been after the first roll.
            tables.append(make_move(tables[0], played.first_roll))
        for table in tables:
            try:
                following |= _check_game(table, played, number)
            except _WrongRoll as fault:
                faults.append(fault)
        if not following:
            raise max(faults, key=lambda fault: fault.place)
        dice_states = following
        rolls += sum(moment.move.kind == MoveKind.ROLL for moment in moments(record.game, played))
    return rolls


def _check_game(table: Table, played: GameRecord, number: int) -> set[DiceState]:
    """Play the game as the server would, and give the dice that the next game could start with."""
    free_to_roll = table.state.phase == Phase.ROLL
    for turn_index, _, move, *_ in moments(table.game, played):
        if move.kind != MoveKind.ROLL or table.state.phase == Phase.ROLL:
            table = make_move(table, move)
        rolled = table.state.player, sorted(table.state.dice)
        if move.kind == MoveKind.ROLL and rolled != (move.player, sorted(move.dice)):
            raise _WrongRoll(number, turn_index + 1, move, table)
        if move.kind not in (*UNLISTED, MoveKind.ACCEPT):
            free_to_roll = table.state.phase == Phase.ROLL
    if free_to_roll and played.result and played.result.ending is Ending.RESIGNED:
        # A record may leave out a roll that was never played.
        return {table.dice_state, table.dice_state._replace(rolls=table.dice_state.rolls + 1)}
    return {table.dice_state}


def _rolled(player: int, dice: tuple[int, ...]) -> str:
    return f"{'-'.join(map(str, dice))} for Player {player + 1}"
