"""Reads match text, in the dialects of the programs and sites that write it."""

import re
from collections.abc import Sequence

from engine_service.games.backgammon import checking, notation, plays, scoring
from engine_service.games.backgammon.game import Backgammon
from engine_service.games.backgammon.options import settle
from engine_service.games.backgammon.state import Move, Options, State, Variant
from engine_service.games.errors import Reason, RuleError, quoted
from engine_service.games.protocol import Dice, Ending, Phase, Result, WinType
from engine_service.records.builder import RecordBuilder
from engine_service.records.formats.file import File
from engine_service.records.formats.match_text.rows import (
    PLAY,
    Action,
    Entry,
    Page,
    read_pages,
    shown_name,
)
from engine_service.records.formats.text import (
    Said,
    Sheet,
    has_title,
    read_sheet,
    split_games,
    take,
    take_names,
    take_notes,
    take_number,
    take_of_games,
    take_switch,
)
from engine_service.records.record import (
    Record,
    Roll,
    Scores,
    Work,
    first_roll,
    located,
    unsound,
)

TITLE = re.compile(r"\s*([0-9]{1,5})[\s-]*points?\s+match\s*", re.IGNORECASE)

VARIATIONS = {
    Variant.STANDARD: "Backgammon",
    Variant.NACKGAMMON: "NackGammon",
    Variant.HYPERGAMMON: "HyperGammon (3)",
}

_BACKGAMMON = Backgammon()
_VARIANTS = {name.lower(): variant for variant, name in VARIATIONS.items()}
_VARIANTS |= {"standard": Variant.STANDARD, "hypergammon": Variant.HYPERGAMMON}
_CANNOT_MOVE = re.compile(r"can(not|'?t| not) move|no (move|play)|\(none\)|pass", re.IGNORECASE)
_RESULTS = (Action.WIN, Action.LOSE)


class _JacobyShown(Exception):
    """A gammon was scored as one point, in a file whose headers do not name the Jacoby rule."""


def sniff(file: File) -> Work[bool]:
    return has_title(file, TITLE)


def read(file: File) -> Work[Record]:
    sheet = yield from read_sheet(file)
    length, sections = yield from split_games(sheet.lines, TITLE, PLAY)
    named = take_names(sheet, 2)
    pages = yield from read_pages(sections, named)
    options = _take_options(sheet, int(length), pages)
    of_games = take_of_games(sheet)
    try:
        builder = yield from _replay(options, pages, of_games)
    except _JacobyShown:
        builder = yield from _replay(options._replace(jacoby=True), pages, of_games)

    names = []
    for player, (shown, name) in enumerate(zip(pages[0].names, named, strict=True)):
        # The columns say who is who. A header may give the same name in full.
        in_full = name is not None and (not shown or shown == shown_name(name, player))
        names.append(name or "" if in_full else shown)
    return builder.record(take_notes(sheet, names))


def _take_options(sheet: Sheet, length: int, pages: Sequence[Page]) -> Options:
    variation = take(sheet, "Variation") or VARIATIONS[Variant.STANDARD]
    if (variant := _VARIANTS.get(" ".join(variation.lower().split()))) is None:
        raise RuleError(Reason.UNSUPPORTED_FORMAT, f"{quoted(variation)} is not played here")
    limit = take_number(sheet, "CubeLimit") or None
    gammons, crawford = take_switch(sheet, "Gammons") is not False, take_switch(sheet, "Crawford")
    jacoby, beavers = take_switch(sheet, "Jacoby"), take_switch(sheet, "Beaver")
    if beavers is None:
        beavers = any(entry.action is Action.BEAVER for page in pages for entry in page.entries)
    if (length, limit, gammons, crawford) == (1, 1, False, None):
        length = 0  # The plain game is written as the match that it equals.
    money = not length and limit != 1
    options = Options(
        variant=variant,
        gammons=gammons,
        cube=limit != 1,
        cube_limit=limit or 1024,
        jacoby=jacoby if money else False,
        beavers=money and beavers,
        match_length=length,
        crawford=crawford is not False,
    )
    with located("the headers"):
        settle(options)
    return options


def _replay(
    options: Options, pages: Sequence[Page], of_games: dict[str, str]
) -> Work[RecordBuilder]:
    builder = RecordBuilder(_BACKGAMMON, options._replace(jacoby=bool(options.jacoby)))
    for number, page in enumerate(pages, 1):
        later_scores = pages[number].scores if number < len(pages) else ()
        yield from _GameReader(builder, options, number, page, of_games).run(later_scores)
    return builder


class _GameReader:
    """One game of the file."""

    def __init__(
        self,
        builder: RecordBuilder,
        options: Options,
        number: int,
        page: Page,
        of_games: dict[str, str],
    ) -> None:
        self._builder = builder
        self._options = options
        self._number = number
        self._page = page
        self._of_games = of_games
        self._moves = [entry for entry in page.entries if entry.action not in _RESULTS]

    def run(self, later_scores: Scores) -> Work[None]:
        page = self._page
        with located(self._place(page.line_number)):
            self._builder.begin(self._position(), page.scores, self._first_roll())
        for index, entry in enumerate(self._moves):
            self._make_turns_from_headers()
            with located(self._place(entry.line_number)):
                self._make(index, entry)
            yield
        self._make_turns_from_headers()
        with located(
            self._place(page.entries[-1].line_number if page.entries else page.line_number)
        ):
            self._builder.end(self._claim(later_scores))

    def _place(self, line_number: int) -> str:
        return f"game {self._number}, line {line_number}"

    def _position(self) -> str:
        if position := self._of_games.get(f"game {self._number} position"):
            return position
        if self._number == 1 and any(entry.action is Action.DOUBLE for entry in self._moves):
            # A file that starts one point from the end does not say if the Crawford game is past.
            scores = self._page.scores if self._options.match_length else ()
            state = _BACKGAMMON.new(self._options._replace(scores=scores))
            if state.crawford_game and min(scores):
                return _BACKGAMMON.format_position(state._replace(crawford_game=False))
        return ""

    def _first_roll(self) -> Roll | None:
        turns: list[tuple[int, Dice, str]] = []
        while said := self._turn_from_headers(len(turns) + 1):
            turns.append(said)
        for _, player, _, dice, _, _ in self._moves[:1]:
            # A roll that is alone in the first row is the right column's, if the game goes on.
            turns.append((int(len(self._moves) > 1) if player is None else player, dice, ""))
        return first_roll(turns)

    def _turn_from_headers(self, turn: int) -> Said | None:
        text = self._of_games.get(f"game {self._number} turn {turn}")
        return Said.read(text) if text else None

    def _make_turns_from_headers(self) -> None:
        """The rows have no words for offering, accepting or declining a resignation."""
        while self._of_games:
            turn = len(self._builder.turns) + 1
            with located(f"the header Game {self._number} Turn {turn}"):
                if not (said := self._turn_from_headers(turn)):
                    return
                said.add_to(self._builder)
                if len(self._builder.turns) != turn:
                    raise unsound(f"{quoted(str(said))} is not a turn of its own")

    def _make(self, index: int, entry: Entry) -> None:
        builder, moves = self._builder, self._moves
        state: State = builder.state
        player = state.player if entry.player is None else entry.player
        after_beaver = index > 0 and moves[index - 1].action is Action.BEAVER
        if entry.action is Action.ROLL:
            self._roll_and_play(entry, player, is_last=index + 1 == len(moves))
        elif after_beaver and entry.action in (Action.TAKE, Action.DROP):
            pass  # A beaver needs no answer here; one that was dropped is in `_claim`.
        elif entry.action is Action.BEAVER and self._drops_beaver(index + 1):
            builder.say(player, "take")
        else:
            builder.say(player, entry.action.name)
            value = {Action.DOUBLE: 2, Action.BEAVER: 4}.get(entry.action, 0) * state.cube_value
            if value and entry.figure not in (None, value):
                raise unsound(f"the cube goes to {value}, not to {entry.figure}")

    def _drops_beaver(self, index: int) -> bool:
        """That costs what taking and resigning would, which is how it is recorded."""
        actions = [entry.action for entry in self._moves[max(index - 1, 0) : index + 2]]
        return actions == [Action.BEAVER, Action.DROP]

    def _roll_and_play(self, entry: Entry, player: int, *, is_last: bool) -> None:
        builder = self._builder
        named_start = f"game {self._number} position" in self._of_games
        if builder.state.first_roll and not named_start and entry.dice[0] == entry.dice[1]:
            raise RuleError(Reason.INVALID_DICE, "an opening roll is never a double")
        builder.roll(player, entry.dice)
        if entry.play and not entry.play.strip("?"):
            return
        if entry.play and not _CANNOT_MOVE.fullmatch(" ".join(entry.play.split())):
            builder.make(player, lambda state: _check_play(state, entry.play, player))
        elif entry.play or not is_last or not plays.playable_dice(builder.state):
            builder.say(player, "pass")

    def _claim(self, later_scores: Scores) -> Result | None:
        """The result that the file gives. Its figure counts only where the moves cannot tell."""
        state: State = self._builder.state
        results = [entry for entry in self._page.entries if entry.action in _RESULTS]
        figure = next((entry.figure for entry in reversed(results) if entry.figure), 0)
        winners = {
            entry.player if entry.action is Action.WIN else 1 - entry.player
            for entry in results
            if entry.player is not None
        }
        if len(winners) > 1:
            raise unsound("the game is given as won by both players")
        if result := state.result:
            undoubled_gammon = result.ending is Ending.FINISHED and state.cube_owner is None
            if self._options.jacoby is None and undoubled_gammon and figure == 1 < result.points:
                raise _JacobyShown
            return result._replace(winner=winners.pop()) if winners else None

        gains = [later - now for later, now in zip(later_scores, self._page.scores, strict=False)]
        if gains and max(gains) > 0:
            figure = max(gains)
            winners = winners or {gains.index(figure)}
        if self._drops_beaver(len(self._moves) - 1):
            figure, winners = state.cube_value, winners or {1 - state.on_roll}
        if not winners and results:
            if state.phase != Phase.MOVE:
                raise unsound("only the column tells who won this game, and the file has none")
            winners = {1 - state.on_roll}
        if not winners:
            return None
        winner = winners.pop()
        return Result(winner, figure, Ending.RESIGNED, _size_resigned(state, winner, figure))


def _size_resigned(state: State, winner: int, figure: int) -> WinType:
    """A figure that no resignation is worth stands for what ends the match, or else a single."""
    most = scoring.points(state, WinType.BACKGAMMON)
    if not 0 < figure <= most:
        needed = state.rules.match_length - state.scores[winner]
        figure = needed if needed <= most else 0
    return scoring.smallest_win_worth(state, figure)


def _check_play(state: State, text: str, player: int) -> Move:
    if state.phase != Phase.MOVE or state.player != player:
        return _BACKGAMMON.parse_move(state, text, player)  # The rules say why not.
    return checking.check_play(state, notation.read(text), hits_are_marked=True)
