"""ReplayRecord, and the clocks and forfeits that records and their files keep."""

import random

import pytest

from rollwright import (
    BackgammonOptions,
    DiceSource,
    Ending,
    GameRecord,
    Move,
    Phase,
    Record,
    RecordFormat,
    Result,
    TandemOptions,
    TimeControl,
    Turn,
)
from tests.support.calls import refused
from tests.support.records import MATCH

CLOCK = TimeControl(reserve_ms=9000, delay_ms=100, increment_ms=20)
GAMES = {
    "match": {"backgammon": BackgammonOptions(match_length=9)},
    "money": {"backgammon": BackgammonOptions(cube=True, beavers=True)},
    "tavli": {"backgammon": BackgammonOptions(variant="BACKGAMMON_VARIANT_TAVLI")},
    "tandem": {"tandem": TandemOptions(players=3, max_turns=60)},
}


def play(client, seed, source, **new_game):
    """Each game that a table passes through, and the moves between them. It ends by the clock,
    or by a forfeit."""
    rng = random.Random(seed)
    fixed = {"seed": seed} if source == DiceSource.DICE_SOURCE_SERVER else {}
    reply = client.new_game(
        include_moves=True, clock=CLOCK, dice_source=source, **fixed, **new_game
    )
    games, moves = [reply.game], []
    while (game := reply.game).phase != Phase.PHASE_OVER:
        move, extra = rng.choice(reply.moves), {"elapsed_ms": rng.randrange(400)}
        if len(moves) > 30:
            move, extra = "forfeit", {"elapsed_ms": 7 if seed % 2 else 99_000}
        elif len(moves) % 11 == 4 and game.HasField("backgammon") and not game.result.ending:
            move = "resign"
        elif move.notation == "roll" and source == DiceSource.DICE_SOURCE_CALLER:
            extra["dice"] = rng.sample(range(1, 7), 1 + game.HasField("backgammon"))
        reply = client.apply_move(game.state, move, include_moves=True, **extra)
        games.append(reply.game)
        moves.append(reply.move)
    return games, moves


def shown(game):
    # A record that starts midway counts its turns, and so its limit, from there.
    return (
        game.position.partition(":max_turns")[0],
        game.phase,
        game.player,
        game.result,
        game.clock,
    )


def round_trips(client, record):
    styles = [RecordFormat.RECORD_FORMAT_TEXT]
    styles += [RecordFormat.RECORD_FORMAT_SGF] * (0 < record.backgammon.variant < 4)
    contents = [client.write_record(record, format=style).content for style in styles]
    return all(client.read_record(content).record == record for content in contents)


@pytest.mark.parametrize("source", DiceSource.values()[1:], ids=DiceSource.keys()[1:])
@pytest.mark.parametrize("name", GAMES)
def test_a_game_with_a_clock_survives_its_files_and_replays_as_it_was_played(client, name, source):
    for seed in range(4):
        games, moves = play(client, seed, source, **GAMES[name])
        for start in 0, min(5, len(moves) - 1):
            record = client.apply_moves(games[start].state, moves[start:]).record
            assert round_trips(client, record)
            replayed = map(shown, client.replay_record(record).games)
            # A record knows who starts before the opening roll, and has no time between games.
            live = [
                g for g in games[start + 1 :] if not (g.opening or g.phase == Phase.PHASE_GAME_OVER)
            ]
            assert all(shown(game) in replayed for game in live), (seed, start)
            assert next(replayed, None) is None


def test_each_position_comes_with_its_place_and_the_move_made_in_it(client):
    record = client.read_record(MATCH.encode()).record
    replay = client.replay_record(record)
    assert [(s.game_index, s.turn_index, s.move.notation) for s in replay.steps[7:13]] == [
        (0, 3, "pass"),
        (0, 4, "double"),
        (0, 5, "drop"),
        (0, 6, ""),
        (1, 0, "roll"),
        (1, 0, "24/13"),
    ]
    for game, step, after in zip(replay.games, replay.steps, replay.games[1:], strict=False):
        if step.HasField("move"):
            dice = step.move.dice if step.move.notation == "roll" else ()
            assert client.apply_move(game.state, step.move, dice=dice).game == after
    assert replay.games[-1].result == record.games[-1].result

    page = client.replay_record(record, offset=9, limit=3)
    assert (page.games, page.steps) == (replay.games[9:12], replay.steps[9:12])
    assert page.total == replay.total == len(replay.games)
    with refused("INVALID_REQUEST", "offset"):
        client.replay_record(record, offset=-1)


def to_five(*moves, result=None, **fields):
    game = GameRecord(turns=[Turn(move=move) for move in moves], result=result)
    return Record(backgammon=BackgammonOptions(match_length=5), games=[game], **fields)


def opening(**fields):
    return Move(notation="8/5 6/5", dice=[3, 1], **fields)


@pytest.mark.parametrize(
    ("result", "ending"),
    [
        (Result(winner=1, points=1, match_winner=1), Ending.ENDING_FORFEIT),
        (Result(winner=1, ending=Ending.ENDING_FORFEIT), Ending.ENDING_FORFEIT),
        (Result(winner=1, points=5, ending=Ending.ENDING_TIMEOUT), Ending.ENDING_TIMEOUT),
    ],
)
def test_a_forfeit_that_only_the_result_tells_of_wins_the_match(client, result, ending):
    record = to_five(opening(), result=result)
    content = client.write_record(record).content
    assert b"Wins 5 points and the match" in content
    result = client.read_record(content).record.games[0].result
    assert (result.ending, result.match_winner) == (ending, 1)
    assert client.replay_record(record).games[-1].result == result


def test_a_forfeit_between_games_is_the_only_turn_of_the_next(client):
    words = [Move(notation=word) for word in ("double", "drop")]
    record = to_five(opening(), *words, Move(notation="forfeit", player=1))
    games = client.read_record(client.write_record(record).content).record.games
    assert [(len(game.turns), game.result.winner) for game in games] == [(3, 1), (1, 0)]
    assert client.replay_record(record).games[-1].result == games[-1].result


@pytest.mark.parametrize(
    ("record", "reason", "saying"),
    [
        (to_five(opening(), clock=CLOCK), "INVALID_TIME", "game 1, turn 1: this game has a clock"),
        (to_five(opening(elapsed_ms=-1)), "INVALID_TIME", "turns[0]: a time may not be negative"),
        (to_five(opening(elapsed_ms=9101), clock=CLOCK), "INVALID_TIME", "had 9100 ms left"),
        (to_five(clock=TimeControl()), "INVALID_OPTIONS", "the record's clock"),
        (to_five(clock=CLOCK, start_clock={"remaining_ms": [1]}), "INVALID_RECORD", "2 players"),
        (to_five(clock=CLOCK, start_clock={"running": 2}), "INVALID_RECORD", "no player 2"),
        (to_five(clock=CLOCK, start_delays_ms=[1, 1]), "INVALID_RECORD", "2 players"),
        (to_five(start_clock={"running": 0}), "NO_CLOCK", "needs a clock"),
    ],
)
def test_times_that_do_not_fit_the_clock_are_refused(client, record, reason, saying):
    with refused(reason, saying):
        client.write_record(record)
