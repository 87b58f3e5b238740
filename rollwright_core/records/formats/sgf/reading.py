"""Reads SGF's games into entries. Analysis, comments and variations are passed over."""

import re
from collections.abc import Iterator, Mapping, Sequence

from rollwright_core.games.backgammon.options import MAX_CUBE
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.games.errors import Reason, RuleError, quoted
from rollwright_core.games.protocol import Ending
from rollwright_core.records.formats.file import File
from rollwright_core.records.formats.headers import CONTROLS, Header, Headers, switch
from rollwright_core.records.formats.sgf.syntax import (
    COLOURS,
    HEADERS,
    POINTS,
    STANDARD_HEADERS,
    Node,
    Tree,
    read_trees,
)
from rollwright_core.records.formats.text import SGF_START, UNPLAYED, at_line, read_header
from rollwright_core.records.formats.transcript.entries import Action, Entry, Setup, Transcript
from rollwright_core.records.formats.transcript.headers import VARIATIONS
from rollwright_core.records.formats.transcript.reading import play_through
from rollwright_core.records.illegal import Sides
from rollwright_core.records.record import Record, invalid_line, invalid_record, is_not

_PLAY = re.compile(r"([0-9])([0-9])((?:[a-z]{2}){0,4})")
_RESULT = re.compile(r"([WB])\+([0-9]{0,9})([A-Z]?)[A-Z]*")
_AS_IN_CHESS = {"1-0": "W+", "0-1": "B+"}
_ENDINGS = {"F": Ending.FORFEIT, "T": Ending.TIMEOUT}
_WORDS = {"double": Action.DOUBLE, "take": Action.TAKE, "drop": Action.DROP}
_REDOUBLES = {Action.DOUBLE: Action.BEAVER, Action.BEAVER: Action.RACCOON}
_VARIANTS = {"nackgammon": Variant.NACKGAMMON, "hypergammon3": Variant.HYPERGAMMON}
_OTHER_RULES = {"crawford", "crawfordgame", "jacoby", "nocube", "standard", ""}
_OF_A_ROOT = {"GM", "MI", "RU"}
_LONGEST_NOTE = 200
_CUT_NAME_BYTES = 31


def sniff(file: File) -> bool:
    return bool(SGF_START.search(file.text, 0, 10_000))


def read(file: File) -> Record:
    trees = read_trees(file.text)
    root = trees[0].nodes[0]
    length = _match_info(root).get("length", 0)
    games = []
    for number, tree in enumerate(trees, 1):
        with at_line(number, tree.nodes[0].line_number):
            _check_root(tree, root, length)
        if tree.whole or len(tree.nodes) > 1:
            games.append(_GameReader(number, tree).run())
    if not games:
        raise invalid_record("the file stops before its first game has begun")
    headers = Headers()
    for header in _headers(root, length):
        headers.add(*header)
    named = headers.take_names(2)
    builder = play_through(games, length, headers, file.warnings)
    names = (shown or name or "" for shown, name in zip(games[0].names, named, strict=True))
    return headers.finish(builder, (_whole_letters(name, file) for name in names))


def _check_root(tree: Tree, first: Node, length: int) -> None:
    root = tree.nodes[0]
    if (kind := (root.get("GM") or "1").strip()) != "6" and (tree.whole or root.get("GM")):
        raise RuleError(
            Reason.UNSUPPORTED_FORMAT,
            f"the file is SGF of another game: backgammon is GM[6], not {quoted(f'GM[{kind}]')}",
            field="GM",
            text=kind,
        )
    if _match_info(root).get("length", length) != length:
        raise invalid_record("a second match starts, and a file holds one")
    if unknown := _rules(root) - _OTHER_RULES - _VARIANTS.keys():
        raise RuleError(
            Reason.UNSUPPORTED_FORMAT,
            f"{quoted(min(unknown))} is not played here",
            field="RU",
            text=min(unknown),
        )
    lasting = {"nocube", *_VARIANTS} | (set() if length else {"jacoby"})
    if (tree.whole or tree.nodes[1:]) and (_rules(root) ^ _rules(first)) & lasting:
        raise invalid_record(
            "the rules are not those of game 1, and a record has one set", field="RU"
        )


def _match_info(root: Node) -> dict[str, int]:
    numbers = {}
    for value in root.properties.get("MI", ()):
        key, _, number = value.strip().lower().partition(":")
        if key in ("length", "ws", "bs"):
            if not re.fullmatch("[0-9]{1,6}", number.strip()):
                message = f"{quoted(f'MI[{value}]')} has no number"
                raise invalid_line(root.line_number, message, field="MI", text=value)
            numbers[key] = int(number)
    return numbers


def _rules(root: Node) -> set[str]:
    return {rule.strip().lower() for rule in (root.get("RU") or "").split(":")}


def _headers(root: Node, length: int) -> Iterator[Header]:
    if HEADERS in root.properties:
        for header in root.properties[HEADERS]:
            if not (found := read_header(f"[{_one_line(header)}]")):
                raise is_not(header, f"a key and a value in quotes, for {HEADERS}", field=HEADERS)
            yield found
        return
    rules = _rules(root)
    yield from (("Variation", VARIATIONS[_VARIANTS[rule]]) for rule in rules & _VARIANTS.keys())
    yield (
        ("Crawford", switch("crawford" in rules))
        if length
        else ("Jacoby", switch("jacoby" in rules))
    )
    if "nocube" in rules:
        yield "CubeLimit", "1"
    for name, key in STANDARD_HEADERS.items():
        if value := _one_line(root.get(name))[:_LONGEST_NOTE]:
            yield key, value


def _one_line(text: str | None) -> str:
    return CONTROLS.sub(" ", text or "")


def _whole_letters(name: str, file: File) -> str:
    """GNU Backgammon cuts a long name short, even in the middle of a letter."""
    cut = len(name.encode()) >= _CUT_NAME_BYTES and "\ufffd".encode() not in file.content
    return name.removesuffix("\ufffd") if cut else name


class _GameReader:
    def __init__(self, number: int, tree: Tree) -> None:
        self._number = number
        self._tree = tree
        self._points = POINTS[::-1] if _runs_backwards(tree.nodes) else POINTS
        self._entries: list[Entry] = []
        self._setup = Setup()
        self._rolled: Entry | None = None
        """A roll that was set with `DI`, until the node that plays it."""

    def run(self) -> Transcript:
        root = self._tree.nodes[0]
        for node in self._tree.nodes:
            with at_line(self._number, node.line_number):
                if node is not root and (late := node.properties.keys() & _OF_A_ROOT):
                    raise invalid_record(
                        f"{min(late)} belongs in a game's first node: is a ')' missing?",
                        field=min(late),
                    )
                self._set_up(node)
                for player, colour in enumerate(COLOURS):
                    for text in node.properties.get(colour, ()):
                        if text.strip():
                            self._move(node, player, "".join(text.lower().split()))
        if self._rolled:
            self._entries.append(self._rolled._replace(play=UNPLAYED))
        with at_line(self._number, root.line_number):
            self._result()
        info, rules = _match_info(root), _rules(root)
        return Transcript(
            root.line_number,
            (_one_line(root.get("PW")), _one_line(root.get("PB"))),
            (info.get("ws", 0), info.get("bs", 0)) if info.keys() & {"ws", "bs"} else (),
            self._entries,
            self._setup if self._setup[:3] != Setup()[:3] else None,
            "crawfordgame" in rules if "crawford" in rules else None,
        )

    def _set_up(self, node: Node) -> None:
        setup = self._setup
        if player := node.get("PL"):
            setup = setup._replace(on_roll=_choice("PL", player, {"w": 0, "b": 1}) or 0)
        if value := node.get("CV"):
            powers = {str(1 << power): 1 << power for power in range(MAX_CUBE.bit_length())}
            setup = setup._replace(cube_value=_choice("CV", value, powers) or 1)
        name = "CO" if node.get("CO") else "CP"  # The specification's, or GNU Backgammon's.
        if owner := node.get(name):
            owners = {"w": 0, "b": 1, "c": None, "n": None}
            setup = setup._replace(cube_owner=_choice(name, owner, owners))
        if self._entries and (value or owner):
            raise invalid_record("the cube is set by hand in the middle of the game")
        if node.properties.keys() & {"AE", "AW", "AB"}:
            sides = self._sides(node)
            # Before the first play, only the name that we give the node tells a play from a setup.
            if self._rolled and (self._entries or node.get("N") == "Illegal play"):
                self._entries.append(self._rolled._replace(sides=sides))
            elif self._entries:
                raise invalid_record("the checkers are set by hand in the middle of the game")
            else:
                setup = setup._replace(sides=sides)
            self._rolled = None
        if dice := node.get("DI"):
            if not re.fullmatch("[0-9]{2}", dice := dice.strip()):
                raise _bad_value("DI", dice, "not two dice")
            self._pass_unless_rolled_by(setup.on_roll)
            self._rolled = Entry(
                node.line_number, setup.on_roll, Action.ROLL, tuple(map(int, dice))
            )
        self._setup = setup

    def _sides(self, node: Node) -> Sides:
        if node.properties.get("AE") != ["a:y"]:
            raise invalid_record("a board that is set up must first be cleared, with AE[a:y]")
        white, black = (
            "".join(node.properties.get(f"A{colour}", ())).lower() for colour in COLOURS
        )
        if not re.fullmatch("[a-z]{0,30}", white + black):
            raise invalid_record("AW and AB have a letter for each checker, and 30 at most")
        return bytes(map(white.count, self._points[0])), bytes(map(black.count, self._points[1]))

    def _move(self, node: Node, player: int, text: str) -> None:
        self._pass_unless_rolled_by(player)
        self._rolled = None
        if action := _WORDS.get(text):
            if action is Action.DOUBLE and self._entries and self._entries[-1].player != player:
                action = _REDOUBLES.get(self._entries[-1].action, action)
            self._entries.append(Entry(node.line_number, player, action))
        elif found := _PLAY.fullmatch(text):
            stops = list(map(self._points[player].index, found[3]))
            play = " ".join(map("{}/{}".format, stops[::2], stops[1::2]))
            dice = int(found[1]), int(found[2])
            self._entries.append(Entry(node.line_number, player, Action.ROLL, dice, play))
        else:
            raise is_not(text, "a roll and its play, nor double, take or drop")

    def _pass_unless_rolled_by(self, player: int) -> None:
        """A roll that was set and never played, while the game went on, was passed."""
        if self._rolled and self._rolled.player != player and self._entries:
            self._entries.append(self._rolled._replace(play="pass"))

    def _result(self) -> None:
        nodes = [node for node in self._tree.nodes if node.get("RE")]
        if len(nodes) > 1:
            raise invalid_record("RE is given twice in a game: is a ')' missing?", field="RE")
        text = "".join((nodes[0].get("RE") or "").upper().split()) if nodes else ""
        if not self._tree.whole or text in ("", "?", "*", "VOID"):
            return
        if not (found := _RESULT.fullmatch(_AS_IN_CHESS.get(text, text))):
            raise _bad_value("RE", text, "not a result, such as RE[W+2R]")
        ending = _ENDINGS.get(found[3], Ending.RESIGNED)
        win = Entry(nodes[0].line_number, COLOURS.index(found[1]), Action.WIN, ending=ending)
        points = int(found[2] or 0) or None
        self._entries.append(win._replace(figure=points, wins_match=text in _AS_IN_CHESS))


def _runs_backwards(nodes: Sequence[Node]) -> bool:
    """Programs differ on which end of the board is `a`, and the first plays show it."""
    forwards = 0
    for node in nodes[:20]:
        for points, colour in zip(POINTS, COLOURS, strict=True):
            found = _PLAY.fullmatch((node.get(colour) or "")[:12].strip().lower())
            for start, end in re.findall("(.)(.)", found[3] if found else ""):
                # The wrong way round, a step from the bar or off the board is 19 pips or more.
                forwards += 1 if 0 < points.index(start) - points.index(end) <= 18 else -1
    return forwards < 0


def _choice(name: str, value: str, choices: Mapping[str, int | None]) -> int | None:
    if (key := value.strip().lower()) not in choices:
        raise _bad_value(name, value, f"none of {', '.join(list(choices)[:5])}")
    return choices[key]


def _bad_value(name: str, value: str, what: str) -> RuleError:
    return invalid_record(f"{quoted(f'{name}[{value}]')} is {what}", field=name, text=value)
