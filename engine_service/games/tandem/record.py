"""Tandem records, and their text: rounds of turns such as `P1 4: c1-g5`."""

import re

from engine_service.games.errors import quoted
from engine_service.games.protocol import AnyGame, Ending, MoveKind, Result
from engine_service.games.record import (
    GameRecord,
    Record,
    Recorder,
    Roll,
    Scores,
    Sheet,
    Work,
    first_roll,
    located,
    unsound,
)
from engine_service.games.record_replay import Replay
from engine_service.games.record_text import (
    Said,
    Section,
    is_comment,
    split_games,
    switch,
    take,
    take_names,
    take_notes,
    take_number,
    take_of_games,
    take_switch,
    write_headers,
)
from engine_service.games.tandem.game import Tandem
from engine_service.games.tandem.state import Move, Options, State

_TANDEM = Tandem()
_TITLE = re.compile(r"\s*([0-9]{1,3})[\s-]+players?\s+tandem", re.IGNORECASE)
_NUMBERED = re.compile(r"^\s*[0-9]{1,6}\s*\)")
# A turn starts at a seat, which a hole in column p never looks like: a die or a word follows it.
_TURN_START = re.compile(r"(?<!\S)(?=p[1-9]\s+(?:[0-9]+\s*:|resign|pass))", re.IGNORECASE)
# Tells a row from a note above or below the games.
_PLAY = re.compile(r"\bp[1-9]\s+[1-6]\s*:", re.IGNORECASE)
_RESULT = re.compile(r"\s*(?:p([1-9])\s+wins|draw)", re.IGNORECASE)
_OWN_KEYS = ("MayPass", "MaxTurns", "Scores")
_COLUMN = 18


class TandemRecorder:
    game: AnyGame = _TANDEM
    title = "2 player Tandem"
    grades = (0.02, 0.04, 0.08)

    def begin(
        self,
        options: Options,
        position: str,
        scores: Scores,
        first: Roll | None,
        before: State | None,
    ) -> State:
        if before:
            options = Options(**before.rules._asdict())
        state = _TANDEM.new(options, position or None)
        if not first or (state.dice and (state.player, state.dice) != first[:2]):
            return state._replace(opening=False)
        if not 0 <= first.player < state.players:
            raise unsound(f"a game of {state.players} has no player {first.player}")
        return _TANDEM.new(options, position or None, first.player)._replace(dice=())

    def scores(self, state: State) -> None:
        return None

    def resigned(self, state: State, result: Result) -> State:
        for player in range(state.players):
            if player != result.winner and state.fences[player] and not state.result:
                state = _TANDEM.apply(state, Move(MoveKind.RESIGN, player))
        return state

    def recognises(self, sheet: Sheet) -> bool:
        return any(_TITLE.fullmatch(line.text) for line in sheet.lines[:1000])

    def read(self, sheet: Sheet) -> Work[Record]:
        players, sections = yield from split_games(sheet.lines, _TITLE, _PLAY)
        options = Options(
            int(players), take_switch(sheet, "MayPass"), take_number(sheet, "MaxTurns")
        )
        scores = _read_scores(take(sheet, "Scores"))
        of_games = take_of_games(sheet)
        replay = Replay(self, options)
        for number, section in enumerate(sections, 1):
            position = of_games.get(f"game {number} position", "")
            yield from _read_game(replay, number, section, position, scores if number == 1 else ())
        names = [name or "" for name in take_names(sheet, int(players))]
        return replay.record(take_notes(sheet, names))

    def write(self, record: Record) -> Work[list[str]]:
        first = record.games[0]
        rules = first.start.rules
        own = [("MayPass", switch(rules.may_pass)), ("MaxTurns", str(rules.max_turns))]
        if any(first.scores):
            own.append(("Scores", "-".join(map(str, first.scores))))
        body = ["", f"{rules.players} player Tandem"]
        for number, played in enumerate(record.games, 1):
            if played.start != self.begin(Options(), "", (), played.first_roll, played.start):
                own.append((f"Game {number} Position", _TANDEM.format_position(played.start)))
            body += ["", f" Game {number}", *(yield from _write_game(played))]
        return (yield from write_headers(record.notes, own, _OWN_KEYS)) + body


def _read_scores(text: str | None) -> Scores:
    if text and not re.fullmatch(r"[0-9]{1,6}(-[0-9]{1,6})+", text):
        raise unsound(f"the Scores header is numbers such as 2-1, not {quoted(text)}")
    return tuple(map(int, text.split("-"))) if text else ()


def _read_game(
    replay: Replay, number: int, section: Section, position: str, scores: Scores
) -> Work[None]:
    turns: list[tuple[int, Said]] = []
    claimed, last_line = None, section.line_number
    for line in section.lines:
        with located(f"game {number}, line {line.number}"):
            is_note = claimed and not (_NUMBERED.match(line.text) or _PLAY.search(line.text))
            if is_note or is_comment(line):
                continue
            if claimed:
                raise unsound(f"{quoted(line.text.strip())} comes after the game's result")
            last_line = line.number
            if found := _RESULT.fullmatch(line.text):
                claimed = Result(int(found[1]) - 1 if found[1] else None, 0, Ending.RESIGNED)
            else:
                row = _NUMBERED.sub("", line.text).strip()
                turns += [(line.number, Said.read(t)) for t in _TURN_START.split(row) if t]
        yield

    with located(f"game {number}, line {section.line_number}"):
        replay.begin(position, scores, first_roll(turn for _, turn in turns))
    for line_number, turn in turns:
        with located(f"game {number}, line {line_number}"):
            turn.replay(replay)
        yield
    with located(f"game {number}, line {last_line}"):
        replay.end(claimed)


def _write_game(played: GameRecord) -> Work[list[str]]:
    """A row for each round, and a column for each seat."""
    rows: list[str] = []
    seat = played.start.players
    for turn in played.turns:
        if turn.player <= seat:
            rows.append("")
        seat = turn.player
        rows[-1] = f"{rows[-1]:<{seat * _COLUMN}}{Said.of(turn)}"
        yield
    lines = [f"{number:4}) {row}" for number, row in enumerate(rows, 1)]
    if result := played.result:
        lines.append("      Draw" if result.winner is None else f"      P{result.winner + 1} wins")
    return lines


RECORDER: Recorder = TandemRecorder()
