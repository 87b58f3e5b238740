"""What the `Game` protocol promises, held against every game in the catalogue."""

import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import FORFEITS, MoveKind, Phase
from tests.support.playthroughs import CHOSEN_SETUPS, SETUPS, playthrough

GOLDEN = Path(__file__).parent / "playthroughs"

every_setup = pytest.mark.parametrize(
    ("name", "setup"), [(name, setup) for name in GAMES for setup in SETUPS[name]]
)
every_game = pytest.mark.parametrize("name", GAMES)


@cache
def states(name, setup):
    options = SETUPS[name][setup]
    return [state for seed in (1, 2) for state, _ in playthrough(GAMES[name], options, seed)]


def reason(attempt, *arguments):
    with pytest.raises(RuleError) as caught:
        attempt(*arguments)
    return caught.value.reason


def test_games_have_their_own_names_and_codes():
    assert [game.name for game in GAMES.values()] == list(GAMES)
    assert len({game.code for game in GAMES.values()}) == len(GAMES)


@every_setup
def test_phase_dice_result_and_moves_agree(name, setup):
    for state in states(name, setup):
        moves = GAMES[name].legal_moves(state)
        assert GAMES[name].count_moves(state) == len(moves)
        assert bool(moves) == (state.phase != Phase.OVER)
        assert bool(state.result) == (state.phase in (Phase.GAME_OVER, Phase.OVER))
        assert state.phase == Phase.RESPOND or bool(state.dice) == (state.phase == Phase.MOVE)
        assert (MoveKind.ROLL in [move.kind for move in moves]) == (state.phase == Phase.ROLL)
        assert 0 <= state.player < state.players
        for move in moves:
            assert (move.player, move.kind != MoveKind.RESIGN) == (state.player, True)
            assert move.dice == (state.dice if move.kind in (MoveKind.PLAY, MoveKind.PASS) else ())


@every_setup
def test_listed_moves_differ_in_outcome_and_are_accepted_as_text_and_as_structure(name, setup):
    game = GAMES[name]
    for state in states(name, setup)[::3]:
        moves = [move for move in game.legal_moves(state) if move.kind != MoveKind.ROLL]
        outcomes = [game.apply(state, move) for move in moves]
        assert len(set(outcomes)) == len(moves)
        for move, outcome in list(zip(moves, outcomes, strict=True))[:20]:
            assert game.apply(state, game.parse_move(state, move.notation)) == outcome
            assert game.check_move(state, move._replace(notation="", dice=())) == move


@every_setup
def test_a_state_survives_packing_with_its_moves_in_order(name, setup):
    game = GAMES[name]
    for state in states(name, setup):
        again = game.unpack(game.pack(state))
        assert again == state
        assert game.legal_moves(again) == game.legal_moves(state)


@every_setup
def test_position_text_is_read_back_by_its_own_game_alone(name, setup):
    game = GAMES[name]
    for state in states(name, setup):
        text = game.format_position(state)
        assert [other.name for other in GAMES.values() if other.recognises(text)] == [name]
        again = game.parse_position(f" {text}\r\n")
        assert (game.format_position(again), again.opening) == (text, False)


@every_setup
def test_the_wrong_player_may_only_resign(name, setup):
    game = GAMES[name]
    for state in states(name, setup)[:4]:
        other = (state.player + 1) % state.players
        notation = game.legal_moves(state)[0].notation
        assert reason(game.parse_move, state, notation, other) == Reason.WRONG_PLAYER
        assert game.parse_move(state, "resign", other)[:2] == (MoveKind.RESIGN, other)
        for nobody in -1, state.players:
            assert reason(game.parse_move, state, "resign", nobody) == Reason.WRONG_PLAYER


@every_setup
@pytest.mark.parametrize("kind", FORFEITS)
def test_the_last_player_not_to_forfeit_wins(name, setup, kind):
    game, state = GAMES[name], states(name, setup)[1]
    for player in range(1, state.players):
        state = game.apply(state, game.parse_move(state, kind.name.lower(), player))
    assert (state.phase, state.result.winner) == (Phase.OVER, 0)
    assert game.unpack(game.pack(state)).result.ending == FORFEITS[kind]


@every_setup
def test_a_finished_game_refuses_every_move(name, setup):
    game, end = GAMES[name], states(name, setup)[-1]
    for word in "roll", "pass", "resign", "forfeit":
        assert reason(game.parse_move, end, word) == Reason.GAME_OVER


@every_setup
def test_dice_are_checked(name, setup):
    game = GAMES[name]
    start, rolled = states(name, setup)[:2]
    for dice in (), (0, *rolled.dice[1:]), (7, *rolled.dice[1:]), (*rolled.dice, 1):
        assert reason(game.roll, start, dice) == Reason.INVALID_DICE
    with pytest.raises(RuleError):
        game.roll(rolled, rolled.dice)
    for text in "pass", game.legal_moves(rolled)[0].notation:
        assert reason(game.parse_move, start, text) == Reason.DICE_REQUIRED


@every_setup
def test_packed_bytes_with_any_bit_changed_are_refused_or_are_another_sound_state(name, setup):
    game = GAMES[name]
    all_states = states(name, setup)
    for state in all_states[0], all_states[len(all_states) // 3], all_states[-1]:
        packed = game.pack(state)
        for bit in range(8 * len(packed)):
            damaged = (int.from_bytes(packed) ^ 1 << bit).to_bytes(len(packed))
            try:
                other = game.unpack(damaged)
            except RuleError:
                continue
            assert game.pack(other) == damaged
            assert game.parse_position(game.format_position(other)).players == other.players
            assert game.legal_moves(other) or other.phase == Phase.OVER


@every_game
@given(data=st.binary(max_size=80), text=st.text(max_size=80))
def test_arbitrary_input_raises_nothing_but_a_rule_error(name, data, text):
    game = GAMES[name]
    rolled = states(name, next(iter(SETUPS[name])))[1]
    assert game.recognises(text) in (True, False)
    for attempt, *arguments in [
        (game.unpack, data),
        (game.unpack, data.ljust(len(game.pack(rolled)), b"\0")),
        (game.parse_position, text),
        (game.parse_move, rolled, text),
    ]:
        try:
            attempt(*arguments)
        except RuleError as error:
            message = str(error)
            assert message.isprintable()


@pytest.mark.parametrize(
    ("name", "setup"), [(name, setup) for name, setups in CHOSEN_SETUPS.items() for setup in setups]
)
def test_a_seeded_game_goes_as_it_always_has(name, setup):
    """Stored tokens and the order of moves depend on it. UPDATE_PLAYTHROUGHS=1 rewrites them."""
    game = GAMES[name]
    steps = list(playthrough(game, SETUPS[name][setup], seed=3, resigning=0.003))
    lines = []
    for index, (state, move) in enumerate(steps):
        if index % 40 == 0 or state.result:
            lines += [f"# {game.format_position(state)}", f"# {game.pack(state).hex()}"]
        if state.result:
            winner, points, ending, *_ = state.result
            lines.append(f"# {ending.name}: {points} to {winner}")
        if move and move.kind != MoveKind.ROLL:
            choices = len(game.legal_moves(state))
            lines.append(f"{move.player} {list(move.dice)} {move.notation} (of {choices})")
    path = GOLDEN / f"{name}-{setup}.txt"
    if os.environ.get("UPDATE_PLAYTHROUGHS"):
        path.write_text("\n".join([*lines, ""]))
    assert lines == path.read_text().splitlines()
