"""A site stores a first token and the moves, and gets all the rest back in one call."""

import random

import hypothesis
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine_service.api.limits import MAX_INCLUDED_GAMES
from engine_service.server.token_keys import default_token_keys
from rollwright import (
    ApplyMovesRequest,
    DiceSource,
    GameOverError,
    InvalidInputError,
    Move,
    MoveKind,
    Phase,
    TimeControl,
)
from rollwright_core.table.dice import DiceState, Source
from rollwright_core.table.sealing import TokenKeys
from rollwright_core.table.tokens import read_state, write_token
from tests.support.calls import START, refused

SERVER, CALLER, CHECKABLE = DiceSource.values()[1:]
CLOCK = TimeControl(reserve_ms=40_000, delay_ms=1_000, increment_ms=300)
OPTIONS = [
    {"backgammon": {"variant": 3, "match_length": 3}},
    {"backgammon": {"variant": 3, "cube": True, "beavers": True}},
    {"position": "XGID=-BB--AA-------------bbb---:0:0:1:00:1:2:0:4:10"},
    {"tandem": {"max_turns": 12}},
    {"tandem": {"players": 4, "max_turns": 20, "may_pass": True}},
]


def play_by_hand(client, options, source, clock, seed):
    """The first game, and each reply of a random one with offers, forfeits and late moves."""
    chance = random.Random(seed)
    fixed = {"seed": seed} if source == SERVER else {}
    game = first = client.new_game(**options, **fixed, dice_source=source, clock=clock).game
    if source == CHECKABLE:  # It takes no seed, so give it a secret that repeats.
        dice_state = DiceState(Source.CHECKABLE, chance.randbytes(16))
        table = read_state(first.state, TokenKeys(default_token_keys("127.0.0.1")))
        token = write_token(table._replace(dice_state=dice_state))
        game = first = client.get_game(token).game
    replies = []
    while game.phase != Phase.PHASE_OVER and len(replies) < 60:
        send = {"elapsed_ms": chance.choice([0, 700, 2_000, 9_000])} if clock else {}
        move = chance.choice(client.legal_moves(game.state).moves)
        if game.phase == Phase.PHASE_RESPOND and replies[-1].move.HasField("resignation"):
            # With a clock, whoever was to act may play on past the offer.
            before = replies[-2].game if len(replies) > 1 else first
            if clock and chance.random() < 0.5:
                move = chance.choice(client.legal_moves(before.state).moves)
        if chance.random() < 0.1:
            move = Move(notation=chance.choice(["resign"] * 4 + ["forfeit"]))
            send["player"] = chance.randrange(len(game.tandem.seats) or 2)
        elif move.kind == MoveKind.MOVE_KIND_ROLL and source == CALLER:
            send["dice"] = chance.sample(range(1, 7), 1 if game.HasField("tandem") else 2)
            if game.phase == Phase.PHASE_ROLL and chance.random() < 0.7:
                move = chance.choice(client.legal_moves(game.state, dice=send["dice"]).moves)
        elif move.kind == MoveKind.MOVE_KIND_ROLL and source == CHECKABLE:
            send["entropy"] = "" if game.dice_proof.entropy else "ours"
        try:
            replies.append(client.apply_move(game.state, move, **send))
        except (InvalidInputError, GameOverError):
            continue
        game = replies[-1].game
    return first, replies


def seen(game):
    # A record that starts midway counts its turns, and so its limit, from there.
    return (
        game.position.partition(":max_turns")[0],
        game.phase,
        game.result,
        list(game.clock.remaining_ms),
    )


@settings(max_examples=40, phases=[hypothesis.Phase.generate])
@given(
    options=st.sampled_from(OPTIONS),
    source=st.sampled_from([SERVER, CALLER, CHECKABLE]),
    clock=st.sampled_from([None, CLOCK]),
    seed=st.integers(0, 10**6),
)
def test_a_game_played_move_by_move_equals_its_apply_moves_and_its_replay(
    client, options, source, clock, seed
):
    first, replies = play_by_hand(client, options, source, clock, seed)
    moves, games = [reply.move for reply in replies], [reply.game for reply in replies]
    entropy = "ours" * (source == CHECKABLE)
    whole = client.apply_moves(first.state, moves, entropy=entropy, include_games=True)
    assert (list(whole.played), list(whole.games), whole.game) == (moves, games, games[-1])

    # A replay also stops before each roll, and may put the first roll after a resignation.
    replayed = client.replay_record(whole.record).games
    assert seen(replayed[-1]) == seen(games[-1])
    positions = (game.position for game in replayed)
    for game in games:
        if game.phase == Phase.PHASE_MOVE and game.turn:
            assert game.position in positions
    saved = client.read_record(client.write_record(whole.record).content).record
    assert seen(client.replay_record(saved).games[-1])[1:] == seen(games[-1])[1:]


@pytest.mark.parametrize("options", OPTIONS)
def test_a_list_may_start_from_any_token_of_a_game(client, options):
    _, replies = play_by_hand(client, options, SERVER, CLOCK, seed=5)
    for at, reply in enumerate(replies):
        rest = client.apply_moves(reply.game.state, [later.move for later in replies[at + 1 :]])
        assert rest.game == replies[-1].game
        if rest.played:
            replayed = client.replay_record(rest.record).games[-1]
            assert seen(replayed) == seen(rest.game)


def test_a_record_that_starts_while_a_double_waits_keeps_its_clock(client):
    start = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:5:10"
    game = client.new_game(position=start, clock=CLOCK).game
    game = client.apply_move(game.state, "double", elapsed_ms=30).game
    taken = client.apply_moves(game.state, [Move(notation="take", elapsed_ms=20)])
    assert taken.game.clock.delay_left_ms == CLOCK.delay_ms
    saved = client.read_record(client.write_record(taken.record).content).record
    for record in taken.record, saved:
        assert client.replay_record(record).games[-1].clock == taken.game.clock


def test_a_forfeit_long_after_a_game_of_a_match_can_be_saved(client):
    doubled = "XGID=-b----E-C---eE---c-e----B-:0:0:1:D:0:0:0:5:10"
    first = client.new_game(position=doubled, clock=CLOCK).game
    moves = [
        Move(notation="drop", elapsed_ms=0),
        Move(notation="forfeit", player=0, elapsed_ms=10**8),
    ]
    reply = client.apply_moves(first.state, moves)
    saved = client.read_record(client.write_record(reply.record).content).record
    assert [game.result.winner for game in saved.games] == [0, 1]
    assert seen(client.replay_record(saved).games[-1]) == seen(reply.game)


def test_the_record_of_checkable_dice_holds_their_proof(client):
    first = client.new_game(backgammon={}, dice_source=CHECKABLE).game
    reply = client.apply_moves(first.state, ["forfeit"], entropy="ours", play_forced=True)
    assert [move.notation for move in reply.played] == ["roll", "forfeit"]
    assert reply.record.dice_proof == reply.game.dice_proof
    assert reply.record.dice_proof.secret


def test_forced_moves_are_made_only_when_asked(client):
    race = "XGID=-E----------------------e-:0:0:1:00:0:0:0:1:0"
    first = client.new_game(position=race, seed=1, clock=CLOCK).game
    assert client.apply_moves(first.state, []).game == first
    reply = client.apply_moves(first.state, [], play_forced=True)
    assert reply.game.phase == Phase.PHASE_OVER
    assert {move.elapsed_ms for move in reply.played} == {0}
    assert client.apply_moves(first.state, reply.played).game == reply.game


@pytest.mark.parametrize("source", [CALLER, CHECKABLE])
def test_forced_play_stops_at_a_roll_that_needs_the_caller(client, source):
    first = client.new_game(backgammon={}, dice_source=source).game
    assert client.apply_moves(first.state, [], play_forced=True).game == first


@pytest.mark.parametrize(
    ("second", "reason", "facts"),
    [
        (Move(notation="24/19 24/23", dice=(5, 1)), "BLOCKED", {"from": "24", "to": "19"}),
        (Move(notation="8/5 6/5"), "DICE_REQUIRED", {}),
        (Move(kind=99), "INVALID_REQUEST", {"field": "kind"}),
        (Move(notation="resign", elapsed_ms=1), "NO_CLOCK", {"field": "elapsed_ms"}),
    ],
)
def test_a_refusal_says_which_move_failed(client, second, reason, facts):
    with refused(reason, "moves[1]: ") as caught:
        client.apply_moves(START, [Move(notation="8/5 6/5", dice=(3, 1)), second, "pass"])
    assert caught.value.facts.items() >= {"move_index": "1", **facts}.items()


def test_moves_of_another_game_are_told_by_their_dice(client):
    first = client.new_game(backgammon={}, seed=1).game
    with refused("DICE_NOT_EXPECTED", "the move is for a roll of 6-6"):
        client.apply_moves(first.state, [Move(notation="24/18(2) 13/7(2)", dice=(6, 6))])
    with refused("DICE_NOT_EXPECTED", "entropy"):
        client.apply_moves(first.state, [], entropy="ours")


def passes(client, count):
    options = {"may_pass": True, "max_turns": 10**6}
    state = client.new_game(tandem=options, seed=1).game.state
    return ApplyMovesRequest(state=state, moves=[Move(notation="pass")] * count)


def test_too_long_a_list_is_refused(client):
    request = passes(client, MAX_INCLUDED_GAMES + 1)
    with refused("TOO_LARGE", f"{MAX_INCLUDED_GAMES} moves at most with include_games"):
        client.apply_moves(request.state, request.moves, include_games=True)


@pytest.mark.parametrize("game", ["backgammon", "tandem"])
def test_with_no_moves_the_record_has_the_first_roll(client, game):
    start = client.new_game(**{game: {}}, seed=1).game
    [turn] = client.apply_moves(start.state, []).record.games[0].turns
    assert (turn.player, turn.dice, turn.HasField("move")) == (start.player, start.dice, False)
