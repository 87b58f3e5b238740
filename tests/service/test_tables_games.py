"""Portes, Plakoto, Fevga, Long Nardi and Tavli through the API."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.servers import eventually, running_server
from rollwright import (
    BackgammonBoard,
    BackgammonOptions,
    BackgammonSide,
    BackgammonVariant,
    Client,
    DiceSource,
    Phase,
    TimeControl,
)
from rollwright_core.compiling.cache import cache_folder
from rollwright_core.records.dice_check import check_dice
from rollwright_core.records.files import read_file
from tests.support.backgammon import side
from tests.support.calls import START, fetch, refused

PORTES, PLAKOTO, FEVGA, LONG_NARDI, TAVLI = BackgammonVariant.values()[4:]
CALLER = DiceSource.DICE_SOURCE_CALLER


@pytest.mark.parametrize("variant", [PORTES, PLAKOTO, FEVGA, LONG_NARDI, TAVLI])
def test_the_table_says_what_is_played_and_which_way_round(client, variant):
    table = client.new_game(backgammon=BackgammonOptions(variant=variant)).game.backgammon
    assert table.options.variant == variant
    assert table.playing == (PORTES if variant == TAVLI else variant)
    assert table.same_direction == (variant in (FEVGA, LONG_NARDI))
    assert bool(table.position_id) == bool(table.match_id) == (table.playing == PORTES)


def test_only_their_own_calls_wait_while_their_rules_compile(server, redis_url, tmp_path):
    rules = "*.games.backgammon.hitless-*"
    for path in cache_folder().iterdir():
        if not path.match(rules):
            (tmp_path / path.name).symlink_to(path)
    with (
        running_server("--redis-url", redis_url, ROLLWRIGHT_CACHE_DIR=str(tmp_path)) as cold,
        Client(cold.address, timeout=240) as client,
        ThreadPoolExecutor() as pool,
    ):
        waiting = [
            pool.submit(client.legal_moves, "FEVGA=24x15/24x15:dice=2-1"),
            pool.submit(client.new_game, backgammon=BackgammonOptions(variant=PLAKOTO)),
        ]
        eventually(lambda: any(tmp_path.glob(f"{rules}/*")))
        assert fetch(f"{cold.url}/healthz").status == 200
        assert len(client.legal_moves(START, dice=(6, 5)).moves) == 7
        assert not any(tmp_path.glob(f"{rules}/hitless.generate-*"))  # It is the last to compile.
        assert [move.notation for move in waiting[0].result().moves] == ["24/21"]
        assert waiting[1].result().game.dice


def test_a_set_up_board_keeps_its_pins_in_the_token_and_in_the_text(client):
    sides = [
        BackgammonSide(checkers=side({24: 14, 13: 1}), pinned=[13], pip_count=349),
        BackgammonSide(checkers=side({24: 14, 12: 1}), pip_count=348),
    ]
    game = client.new_game(
        backgammon=BackgammonOptions(variant=PLAKOTO),
        backgammon_board=BackgammonBoard(sides=sides),
        first_player=0,
        dice_source=CALLER,
    ).game
    for state in game.state, game.position:
        assert list(client.get_game(state).game.backgammon.sides) == sides


@pytest.mark.parametrize(
    ("state", "move", "reason", "facts"),
    [
        ("PLAKOTO=24,13p/12:dice=2-1", "13/10", "PINNED", {"from": "13", "to": "11"}),
        (
            "LONG_NARDI=24x15/24x15:dice=2-1",
            "24/22 24/23",
            "HEAD_RULE",
            {"rule": "per_turn", "from": "24", "to": "23", "limit": "1"},
        ),
        (
            "FEVGA=24x10,23,22,21,20,5/24x15:dice=5-1",
            "24/19 5/4",
            "SIX_IN_A_ROW",
            {"rule": "starting_quarter", "move": "24/19 5/4", "points": "24,23,22,21,20,19"},
        ),
    ],
)
def test_a_refusal_names_the_rule_with_its_facts(client, state, move, reason, facts):
    with refused(reason) as caught:
        client.apply_move(state, move)
    assert caught.value.facts == facts


def test_the_callers_roll_for_the_start_cannot_be_played(client):
    game = client.new_game(backgammon=BackgammonOptions(variant=FEVGA), dice_source=CALLER).game
    with refused("DICE_NOT_EXPECTED", "only say who starts"):
        client.apply_move(game.state, "24/17", dice=[2, 5])
    reply = client.apply_move(game.state, "roll", dice=[2, 5])
    assert (reply.move.player, reply.move.dice) == (1, [2, 5])
    assert (reply.game.player, reply.game.phase, reply.game.opening) == (1, Phase.PHASE_ROLL, False)


@pytest.mark.parametrize("source", DiceSource.values()[1:])
def test_a_tavli_match_on_a_clock_is_made_again_from_its_moves_and_from_its_file(client, source):
    chance = random.Random(source)
    reply = client.new_game(
        backgammon=BackgammonOptions(variant=TAVLI, match_length=7),
        dice_source=source,
        clock=TimeControl(reserve_ms=600_000, delay_ms=500),
        include_moves=True,
    )
    first, made = reply.game.state, []
    while (game := reply.game).phase != Phase.PHASE_OVER:
        rolls = source == CALLER and game.phase == Phase.PHASE_ROLL
        gives_up = game.turn == 9 and game.backgammon.playing == FEVGA
        reply = client.apply_move(
            game.state,
            "forfeit" if gives_up else chance.choice(reply.moves),
            dice=chance.sample(range(1, 7), 2) if rolls else (),
            elapsed_ms=chance.randrange(900),
            include_moves=True,
        )
        made.append(reply.move)
    again = client.apply_moves(first, made)
    assert (again.game.backgammon, again.game.clock) == (game.backgammon, game.clock)

    content = client.write_record(again.record).content
    record = client.read_record(content).record
    assert record.games == again.record.games
    last = client.replay_record(record).games[-1]
    assert (last.backgammon, last.clock) == (game.backgammon, game.clock)
    if game.dice_proof.secret:
        assert check_dice(read_file(content, [])).rolled_for_start
