"""Writing record files, and reading them back here and in GNU Backgammon."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollwright_core.games.backgammon.ids import position_id
from rollwright_core.games.backgammon.state import Options
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import RuleError
from rollwright_core.games.protocol import MoveKind
from rollwright_core.games.tandem.state import Options as TandemOptions
from rollwright_core.records.builder import RecordBuilder
from rollwright_core.records.formats.text import WrittenTurn
from rollwright_core.records.record import DiceProof, Notes, first_roll
from rollwright_core.records.replay import frames
from tests.support.backgammon import refusal
from tests.support.gnubg import gnubg
from tests.support.playthroughs import SETUPS, playthrough
from tests.support.records import MATCH, TANDEM, read, rows, write

STYLES = {"backgammon": ("text", "sgf"), "tandem": ("text",)}


def played_record(name, options, seed, position=None, names=(), stop=None):
    builder = RecordBuilder(GAMES[name], options)
    moves = [move for _, move in playthrough(GAMES[name], options, seed, 0.02, position)][:-1]
    starting = True
    moves = moves[:stop]
    for index, move in enumerate(moves):
        if starting:
            first = first_roll(
                (later.player, later.dice, later.notation) for later in moves[index:]
            )
            builder.begin(position or "", (), first)
            starting, position = False, None
        if move.kind == MoveKind.NEXT:
            builder.end()
            starting = True
        else:
            WrittenTurn(move.player, move.dice, move.notation).add_to(builder)
    if not starting:
        builder.end()
    return builder.record(Notes(names))


@pytest.mark.parametrize(("name", "setup"), [(n, setup) for n in STYLES for setup in SETUPS[n]])
def test_a_record_survives_writing_and_reading_wherever_it_stops(name, setup):
    for seed, stop in (1, None), (2, None), (3, 31), (4, 1):
        record = played_record(name, SETUPS[name][setup], seed, stop=stop)
        tables = name == "backgammon" and record.games[0].start.playing.rolls_afresh
        for style in ["text"] if tables else STYLES[name]:
            assert read(write(record, style)).games == record.games


@pytest.mark.parametrize(
    ("name", "options", "position"),
    [
        ("backgammon", Options(), "HC/wATDg8+AxAA"),
        ("backgammon", Options(), "XGID=-aa---EBB---dDa--c-e----B-:1:-1:-1:16:0:0:3:0:8"),
        ("backgammon", Options(), "XGID=-aa---EBB---dDa--c-e----B-:1:1:1:D:1:2:0:7:10"),
        ("backgammon", Options(), "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:2:0:0:3:10"),
        ("tandem", TandemOptions(max_turns=2**31 - 1), None),
        ("backgammon", Options(match_length=1, cube=False, gammons=False), None),
        ("backgammon", Options(match_length=3, scores=(2, 0), crawford=False), None),
        ("tandem", TandemOptions(max_turns=9), "TANDEM=3:2:4:c1g1,h1l1,n1r1,s1s4/a3a7,a8a12,"
         "a14a18,a19a23/c25g25,h25l25,n25r25,s25w25/"),
    ],
)  # fmt: skip
def test_a_starting_position_survives_writing_and_reading(name, options, position):
    for seed in range(3):
        record = played_record(name, options, seed, position)
        for style in STYLES[name]:
            assert read(write(record, style)).games == record.games


ONE_LINE = st.text(st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"]), max_size=40)


@given(st.sampled_from([MATCH, TANDEM]), ONE_LINE, ONE_LINE, ONE_LINE)
def test_names_headers_and_the_dice_proof_survive_whatever_they_hold(text, one, other, entropy):
    record = read(text)
    names = (one, other, "")[: len(record.notes.player_names)]
    notes = Notes(names, (("Event", other), ("Event", one)), DiceProof("ab", entropy, "cd"))
    for style in STYLES[record.game.name]:
        assert read(write(record._replace(notes=notes), style)) == record._replace(notes=notes)


@pytest.mark.parametrize(
    "notes",
    [
        Notes(("Ann\n Game 9", "Bob")),
        Notes(("A" * 2000, "Bob")),
        Notes(("Ann", "Bob"), [("Crawford", "Off")]),
        Notes(("Ann", "Bob"), [("dice secret", "00")]),
        Notes(("Ann", "Bob"), [('a"]', "b")]),
        Notes(("Ann", "Bob"), [("Crawford\u201cOff", "b")]),
    ],
)
def test_notes_that_would_change_what_a_file_says_are_refused(notes):
    assert refusal(write, read(MATCH)._replace(notes=notes)).startswith("INVALID_RECORD")


@pytest.mark.parametrize("name", STYLES)
def test_a_mangled_file_is_refused_or_gives_a_record_that_can_be_written_back(name):
    rng = random.Random(5)
    options = list(SETUPS[name].values())[1]
    texts = [write(played_record(name, options, seed, stop=14)).decode() for seed in range(12)]
    texts += [MATCH if name == "backgammon" else TANDEM] * 6
    scraps = [
        *'0129:/*?() \t\n;"[]-P\u0130\u017f',
        "",
        "Wins ",
        "Takes",
        "Drops",
        "resign",
        "Game 2\n",
    ]
    for _ in range(700):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(scraps) + text[at + rng.choice([0, 1, 1, 9]) :]
        try:
            record = read(text)
        except RuleError:
            continue
        assert read(write(record)).games == record.games, text


LOADS = {"text": "import mat", "sgf": "load match"}


def final_scores(record):
    *_, last = record.games
    winner, points = last.result[:2]
    return [score + points * (player == winner) for player, score in enumerate(last.scores)]


def scores_in_gnubg(records, folder, style):
    commands = []
    for index, record in enumerate(records):
        (folder / str(index)).write_bytes(write(record, style))
        # It reads no Jacoby header, and goes by its own setting.
        commands.append(f"set jacoby {'on' if record.games[0].start.rules.jacoby else 'off'}")
        commands += [f"{LOADS[style]} {folder}/{index}", "show score"]
    shown = gnubg(*commands)
    assert not re.search("(?i)unrecognised|invalid|illegal|warning", shown)
    found = re.findall(r"The score \(after \d+ games?\) is: .* (\d+), .* (\d+) \(", shown)
    return [[int(first), int(second)] for first, second in found]


@pytest.mark.gnubg
@pytest.mark.parametrize("style", LOADS)
def test_gnubg_reaches_the_same_score_from_what_we_write(tmp_path, style):
    names = ("Zoë: the 2nd", "")
    setups = [SETUPS["backgammon"][setup] for setup in ("money", "match", "nackgammon")]
    setups += [Options(variant=3, match_length=3)]
    records = [
        played_record("backgammon", o, seed, names=names) for o in setups for seed in range(15)
    ]
    assert scores_in_gnubg(records, tmp_path, style) == list(map(final_scores, records))


@pytest.mark.gnubg
@pytest.mark.shared
@pytest.mark.parametrize("style", LOADS)
def test_gnubg_reaches_the_same_score_from_real_matches_as_we_write_them(cases, tmp_path, style):
    records = [read(path.read_bytes()) for path in sorted((cases / "matches").glob("*-*"))]
    assert len(records) == 42
    assert scores_in_gnubg(records, tmp_path, style) == list(map(final_scores, records))


@pytest.mark.gnubg
@pytest.mark.parametrize("style", LOADS)
@pytest.mark.parametrize(
    "text",
    [
        rows("", "21: 6/4 6/5", "31: 25/21", before="; Set Pos=---A-bD-B---dC---b-d--a-AA/-1\n"),
        rows("31: 8/5 6/5", "42: 24/21 13/2", "61: 13/7 8/7"),
        rows("31: 8/5 6/5", "42: 24/23 24/22", "61: 24/20 6/3* 6/2*", "21: 25/23 25/24"),
    ],
    ids=["set up", "illegal on the right", "illegal on both sides"],
)
def test_gnubg_follows_a_start_that_is_set_up_and_an_illegal_play(text, style, tmp_path):
    record = read(text, [])
    (tmp_path / "file").write_bytes(write(record, style))
    shown = gnubg(f"{LOADS[style]} {tmp_path}/file", "show board")
    *_, last = frames(record)
    assert re.findall(r"Position ID: (\S+)", shown)[-1] == position_id(last.state)
    assert ("Ann (Cube: 2)" in shown) == (last.state.cube_owner == 0)


@pytest.mark.gnubg
@pytest.mark.parametrize("style", LOADS)
def test_gnubg_takes_a_forfeit_for_the_largest_resignation(style, tmp_path):
    clock = '; [Clock Ms "reserve 900, delay 0, increment 0"]\n; [Game 1 Times 1 "5 6"]\n'
    text = clock + rows("31: 8/5 6/5", "42: 8/4 6/4", length=3) + "      Wins 1 and the match"
    records = [read(text), read(text.replace(" 3 point", " 7 point"))]
    assert scores_in_gnubg(records, tmp_path, style) == [[3, 0], [3, 0]]
