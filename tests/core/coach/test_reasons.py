"""Every reason is checked against the boards that the two moves leave, worked out afresh."""

import re
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, islice

import pytest

import rollwright_core as rw
from rollwright_core.coach.backgammon_plays import play_differences
from rollwright_core.coach.differences import Comparison
from rollwright_core.coach.reasons import position_class
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.tandem.board import distance_to_finish, holes_between, seats
from rollwright_core.games.tandem.game import GAME as TANDEM
from rollwright_core.games.tandem.notation import fence_name
from rollwright_core.games.tandem.standing import standings
from rollwright_core.questions import Candidate

OPENING = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"


@cache
def engine():
    return rw.Engine()


def positions(name, **options):
    for seed in range(1000):
        game = rw.new_game(name, seed=seed, **options)
        while not game.over:
            if len(game.legal_moves()) > 1:
                yield game
            game = game.play(engine().choose(game, level=2, seed=seed).move)


def comparisons(game):
    """Each reason, with the better move, the worse one, and whether it is the better's own."""
    analysis = engine().analyse(game, level=5, max_candidates=5, explain=True)
    best, *others = analysis.candidates
    for candidate in analysis.candidates:
        worse = others[0] if candidate is best else candidate
        for reason in candidate.reasons:
            assert reason.facts["better"] == best.move.notation
            assert reason.facts["worse"] == worse.move.notation
            assert re.fullmatch(r"[^{}]+\.", reason.text)
            said = re.sub(
                f"{re.escape(best.move.notation)}|{re.escape(worse.move.notation)}",
                "",
                reason.text,
                count=0,
            )
            known = " ".join(reason.facts.values()) + " 36 1 2 5 11 24"
            assert all(number in known for number in re.findall(r"\d+(?:\.\d+)?", said)), reason
            yield reason, best, worse, analysis


def close(text, chance):
    return abs(float(text) - 100 * chance) <= 0.051


def figures_hold(reason, game, better, worse):
    """Any fact that quotes a move's chances."""
    player = 1 - game.player if "gammon_risk" in reason.code else game.player
    return all(
        close(reason.facts[f"{name}_{what}"], chances[player])
        for name, move in (("better", better), ("worse", worse))
        for what, chances in (
            ("wins", move.win_probabilities),
            ("gammons", move.gammon_probabilities),
        )
        if f"{name}_{what}" in reason.facts
    )


class Board:
    """What a play leaves, as lists of the points on which checkers stand."""

    def __init__(self, state, move=None):
        self.variant, mover = state.playing, state.on_roll
        self.state = after = GAME.apply(state, move) if move else state
        self.mine, self.theirs = (
            [point for point, count in enumerate(after.sides[each]) for _ in range(count & 127)]
            for each in (mover, 1 - mover)
        )
        self.pins = [
            25 - point for point, count in enumerate(after.sides[1 - mover]) if count > 127
        ]
        self.mover = mover

    def facing(self, point):
        return (point + 11) % 24 + 1 if self.variant.same_direction else 25 - point

    def holds(self, point):
        return self.mine.count(point) >= (1 if self.variant.same_direction else 2)

    def within(self, low, high):
        return sum(low <= point <= high for point in self.mine)

    @property
    def contact(self):
        if self.variant.same_direction:
            return max(self.mine + self.theirs) > 12
        return max(self.mine) + max(self.theirs) >= 25

    @property
    def blots(self):
        if self.state.result:
            return []
        lone = [p for p in self.mine if 0 < p < 25 and self.mine.count(p) == 1]
        return [p for p in lone if 25 - p < max(self.theirs) and 25 - p not in self.theirs]

    @property
    def shots(self):
        def hits(dice):
            rolled = GAME.roll(self.state, dice)
            left = (GAME.apply(rolled, move).sides[self.mover] for move in GAME.legal_moves(rolled))
            return any(side[point] != 1 for side in left for point in self.blots)

        rolls = combinations_with_replacement(range(1, 7), 2)
        return sum(len({*dice}) for dice in rolls if self.blots and hits(dice))

    @property
    def prime(self):
        path = (self.holds(self.facing(point)) for point in range(1, max(self.theirs)))
        return max(map(len, "".join("x" if held else " " for held in path).split()), default=0)

    @property
    def builders(self):
        return sum(self.mine.count(point) not in (0, 2) for point in range(5, 12))


def play_claim_holds(reason, before, good, bad):
    facts = {
        name: float(fact) for name, fact in reason.facts.items() if re.fullmatch(r"[-+\d.]+", fact)
    }
    point = int(facts.get("point", 0))

    def quoted(thing, count):
        return facts[f"better_{thing}"] == count(good) and facts[f"worse_{thing}"] == count(bad)

    def lower(thing, count):
        return quoted(thing, count) and count(good) < count(bad)

    def higher(thing, count):
        return quoted(thing, count) and count(good) > count(bad)

    def hit(board):
        return 25 - point in before.theirs and 25 - point not in board.theirs

    def back(board):
        return board.within(24 if board.variant.same_direction else 19, 25)

    def brings_up(board):
        return board.mine.count(point) > before.mine.count(point)

    match reason.code:
        case "missed_hit" | "hit":
            return hit(good) and not hit(bad)
        case "smaller_hit" | "bigger_hit":
            return higher("pips", lambda board: sum(board.theirs) - sum(before.theirs))
        case "missed_pin" | "pin" | "pin_given_up" | "pin_kept":
            kept = reason.code in ("pin_given_up", "pin_kept")
            return point in good.pins and point not in bad.pins and (point in before.pins) == kept
        case "needless_hit" | "no_hit":
            return lower("shots", lambda b: b.shots) and bad.theirs.count(25) > good.theirs.count(
                25
            )
        case "more_shots" | "fewer_shots":
            return lower("shots", lambda board: board.shots)
        case "too_safe" | "bold":
            return higher("shots", lambda b: b.shots) and facts["better_wins"] > facts["worse_wins"]
        case "more_blots" | "fewer_blots":
            return lower("blots", lambda board: len(board.blots))
        case "missed_point" | "point_made" | "missed_anchor" | "anchor_made":
            return good.holds(point) and not bad.holds(point) and not before.holds(point)
        case "point_given_up" | "point_kept" | "anchor_given_up" | "anchor_kept":
            return good.holds(point) and not bad.holds(point) and before.holds(point)
        case "shorter_prime" | "longer_prime":
            return higher("points", lambda board: board.prime)
        case "buried_checkers" | "checkers_in_play":
            return lower("checkers", lambda board: board.within(1, 2))
        case "stacked" | "unstacked":
            points = range(1, 24 if "Apart from the 24 point" in reason.text else 25)
            tallest = max(map(good.mine.count, points))
            stacks = map(bad.mine.count, points)
            return facts["better_checkers"] == tallest < facts["worse_checkers"] in stacks
        case "fewer_builders" | "more_builders":
            return higher("points", lambda board: board.builders)
        case "stays_back" | "escapes":
            return lower("checkers", back)
        case "runs_too_soon" | "stays":
            return higher("checkers", back)
        case "stays_deep" | "steps_up":
            return brings_up(good) and not brings_up(bad) and reason.text.endswith("does not.")
        case "steps_up_too_far" | "further_back":
            return brings_up(bad) and not brings_up(good) and reason.text.endswith("does not.")
        case "missed_race" | "race":
            pips = 0 < facts["pips"] == sum(good.mine) < sum(good.theirs) == facts["other_pips"]
            return pips and bad.contact and not good.contact
        case "losing_race" | "contact_kept":
            pips = (facts["pips"], facts["other_pips"]) == (sum(bad.mine), sum(bad.theirs))
            return pips and good.contact and not bad.contact
        case "fewer_off" | "more_off":
            return higher("checkers", lambda board: board.within(0, 0) - before.within(0, 0))
        case "slow_home" | "sooner_home":
            return lower("checkers", lambda board: board.within(7, 25))
        case "fewer_gammons" | "more_gammons":
            return facts["better_gammons"] > facts["worse_gammons"]
        case "gammon_risk" | "less_gammon_risk":
            return facts["better_gammons"] < facts["worse_gammons"]
    return figure_claim_holds(reason)


def figure_claim_holds(reason):
    what = {
        "fewer_wins": "wins",
        "more_wins": "wins",
        "less_equity": "equity",
        "more_equity": "equity",
    }
    return float(reason.facts[f"better_{what[reason.code]}"]) > float(
        reason.facts[f"worse_{what[reason.code]}"]
    )


def cube_claim_holds(reason, game, analysis):
    state, facts = game.table, reason.facts
    doubler, board = state.on_roll, Board(state)
    goes_on = next(each for each in analysis.candidates if each.move.notation != "drop")
    match reason.code:
        case "race":
            lead = sum(board.theirs) - sum(board.mine)
            words = "leads" if lead > 0 else "trails" if lead else "level"
            return words in reason.text and int(facts["other_pips"]) - int(facts["pips"]) == lead
        case "gammons":
            return close(facts["gammons"], goes_on.gammon_probabilities[doubler])
        case "too_good":
            return analysis.cube.no_double > analysis.cube.double_pass
        case "too_early":
            worth_less = analysis.cube.double_take < analysis.cube.no_double
            return worth_less and close(facts["wins"], goes_on.win_probabilities[doubler])
        case "take_point":
            usual = state.rules.match_length or facts["take_point"] == "25.0"
            return usual and close(facts["wins"], goes_on.win_probabilities[1 - doubler])
    return reason.code == "market_losers" and 0 <= float(facts["chance"]) <= 100


@pytest.mark.parametrize(
    ("options", "count", "kinds"),
    [
        ({"match_length": 5}, 450, 35),
        ({"cube": True}, 150, 25),
        ({"variant": "hypergammon", "cube": True}, 80, 10),
        ({"variant": "plakoto"}, 120, 12),
        ({"variant": "fevga"}, 120, 8),
        ({"variant": "long_nardi"}, 120, 8),
    ],
)
def test_no_reason_in_the_backgammon_family_is_false(options, count, kinds):
    codes = Counter()
    for game in islice(positions("backgammon", **options), count):
        state = game.table
        for reason, better, worse, analysis in comparisons(game):
            codes[reason.code] += 1
            if analysis.cube:
                assert cube_claim_holds(reason, game, analysis), (game.position, reason)
            else:
                boards = Board(state), Board(state, better.move), Board(state, worse.move)
                assert play_claim_holds(reason, *boards), (game.position, reason)
                assert figures_hold(reason, game, better, worse), (game.position, reason)
    assert len(codes) >= kinds


def sentences(state, *plays):
    better, worse = (Candidate(play, (0.5, 0.5), 0, 0, (0, 0)) for play in plays)
    return " ".join(
        each.sentence.format(better="A", worse="B", **each.facts)
        for each in play_differences(Comparison(state, better, worse, None))
    )


def test_a_play_that_moves_a_back_checker_is_not_said_to_leave_it():
    state = GAME.parse_position(OPENING.replace(":31:", ":43:"))
    said = sentences(state, "24/21 13/9", "24/20 13/10")
    assert "B brings a back checker up to the 20 point, and A does not." in said
    assert "brings" not in sentences(
        state._replace(dice=(4, 4)), "24/20(2) 8/4(2)", "24/20 13/9(3)"
    )


def test_a_play_that_wins_the_game_does_not_make_it_a_race():
    state = GAME.parse_position("XGID=-aA--A-------------n------:0:0:1:52:0:0:0:0:10")
    said = sentences(state, "5/off 2/off", "5/off")
    assert "A bears off 2 checkers" in said
    assert "race" not in said


def test_a_stack_is_not_said_to_be_the_tallest_beside_a_taller_one_on_the_24_point():
    state = GAME.parse_position("XGID=-o------------------D-C-H-:0:0:1:42:0:0:0:0:10")
    assert "Apart from the 24 point, B has a stack of 6" in sentences(
        state, "24/22 20/16", "24/20 22/20"
    )


def free_holes(state, name):
    """Ahead of the fence's leading pegs, up to 6. Nothing blocks past the finish line."""
    colour, fence = next(
        (colour, fence)
        for colour, own in enumerate(state.fences)
        for fence in own
        if fence_name(fence) == name
    )
    taken = {hole for own in state.fences for each in own for hole in holes_between(*each)}
    lead = min(distance_to_finish(colour, peg) for peg in fence)
    gaps = (
        [
            lead - distance_to_finish(colour, hole) - 1
            for hole in taken
            if hole[colour % 2] == peg[colour % 2]
        ]
        for peg in fence
        if distance_to_finish(colour, peg) == lead
    )
    return colour, max(min([6, *(gap for gap in each if gap >= 0)]) for each in gaps)


def tandem_claim_holds(reason, before, good, bad):
    facts, player = reason.facts, before.player
    ahead, behind = standings(good)[player], standings(bad)[player]
    match reason.code:
        case "less_progress" | "more_progress":
            return (
                int(facts["better_holes"])
                == ahead.distance
                < behind.distance
                == int(facts["worse_holes"])
            )
        case "missed_finish" | "fence_finished":
            return ahead.frozen > behind.frozen
        case "finished_too_soon" | "fence_in_play":
            return ahead.frozen < behind.frozen
        case "stranded" | "not_stranded":
            return behind.stranded and not ahead.stranded
        case "own_fence_blocked" | "room_ahead":
            colour, free = free_holes(bad, facts["fence"])
            return colour in seats(before.players)[player] and free == int(facts["holes"]) < 6
        case "block_given_up" | "block_kept" | "fence_left_open" | "block_made":
            (colour, was), (_, few), (_, many) = (
                free_holes(s, facts["fence"]) for s in (before, good, bad)
            )
            assert colour not in seats(before.players)[player]
            assert (was < many) == (reason.code in ("block_given_up", "block_kept"))
            return int(facts["better_holes"]) == few < many == int(facts["worse_holes"])
    return figure_claim_holds(reason)


@pytest.mark.parametrize("players", [2, 4])
def test_no_reason_in_tandem_is_false(players):
    codes = set()
    for game in islice(positions("tandem", players=players), 250):
        for reason, better, worse, _ in comparisons(game):
            codes.add(reason.code)
            good, bad = (TANDEM.apply(game.table, each.move) for each in (better, worse))
            assert tandem_claim_holds(reason, game.table, good, bad), (game.position, reason)
            assert figures_hold(reason, game, better, worse)
    assert {"fence_left_open", "block_given_up", "less_progress", "own_fence_blocked"} <= codes


def test_the_best_move_is_set_against_the_next_though_that_was_not_asked_for(client):
    (best,) = client.analyse_position(OPENING, max_candidates=1, explain=True).candidates
    assert (best.reasons[0].code, best.reasons[0].facts["point"]) == ("point_made", "5")
    assert not client.analyse_position(OPENING).candidates[0].reasons


@pytest.mark.parametrize("name", ["backgammon", "tandem"])
def test_explaining_a_review_changes_none_of_its_figures(name):
    game = next(islice(positions(name), 25, None))
    record = rw.record_game(game)
    plain, explained = (engine().review(record, 6, explain=each) for each in (False, True))
    assert plain.players == explained.players
    mistakes = [each for each in explained.verdicts if each.played.grade > rw.Grade.GOOD]
    assert mistakes
    assert all(
        each.played.reasons and each.best.reasons and each.position_class for each in mistakes
    )


def test_a_last_roll_double_names_the_take_point_and_the_rolls_that_lose_the_market():
    game = rw.open_game("XGID=--A--A------------------a-:0:0:1:00:0:0:0:0:10")
    reasons = {
        each.code: each.facts for each in engine().analyse(game, explain=True).candidates[0].reasons
    }
    assert reasons["take_point"]["take_point"] == "25.0"
    assert close(reasons["take_point"]["wins"], 17 / 36)
    assert reasons["market_losers"]["count"] == "19"


@pytest.mark.parametrize(
    ("board", "kind"),
    [
        ("-b----E-C---eE---c-e----B-", "opening"),
        ("---BBCD-B----B--bc-cbcb---", "race"),
        ("--BBCDD------------ddcbb--", "bearoff"),
        ("----BBDBC------b-bbcBbbb--", "holding_game"),
        ("---BBBB---------bbbbBbB-C-", "backgame"),
        ("bB-B-BC-B----B-c-c-e---bB-", "blitz"),
    ],
)
def test_a_position_has_the_class_that_players_give_it(board, kind):
    assert position_class(GAME, GAME.parse_position(f"XGID={board}:0:0:1:00:0:0:0:0:10")) == kind
