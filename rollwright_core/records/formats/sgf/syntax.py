"""SGF's trees of nodes, and its letters for backgammon's points."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rollwright_core.bounds import at_most
from rollwright_core.games.errors import quoted
from rollwright_core.records.builder import MAX_TURNS, check_size
from rollwright_core.records.record import invalid_line

COLOURS = "WB"
POINTS = ("zabcdefghijklmnopqrstuvwxy", "zxwvutsrqponmlkjihgfedcbay")
"""For each player, the letters of their points from borne off to the bar."""

HEADERS = "RW"
"""A property of our own, which holds the headers that match text would have."""
STANDARD_HEADERS = {
    "PC": "Site",
    "EV": "Event",
    "RO": "Round",
    "DT": "EventDate",
    "WR": "Player 1 Elo",
    "BR": "Player 2 Elo",
}

_TREE_OR_MOVE = re.compile(r"\(\s*+;|;\s*+(?P<move>[WB]\[)")
# A value that is never closed takes the rest of the text, so that nothing is searched twice.
_TOKEN = re.compile(r"\s*+(?:\[((?:[^\]\\]++|\\.?)*+)(\]?)|([A-Za-z]++|.))", re.DOTALL)
_VALUE = re.compile(r"(?<=\[)(?:[^\]\\]++|\\.?)++", re.DOTALL)
_MOVE = re.compile(r"[WB](?<![A-Z].)\[(?!\])")
_BEAVER = re.compile(r"double\]\s*+;\s*+[WB]\[double")
_MOST_NODES = 3 * MAX_TURNS
_ESCAPE = re.compile(r"\\\n|\\(.)", re.DOTALL)


class Node(NamedTuple):
    line_number: int
    properties: dict[str, list[str]]

    def get(self, name: str) -> str | None:
        return self.properties[name][0] if self.properties.get(name) else None


class Tree(NamedTuple):
    """A game's main line: where there are variations, the first."""

    nodes: list[Node]
    whole: bool
    """False if the file stops in the middle of it."""


def read_trees(text: str) -> list[Tree]:
    """Text before, between and after the trees is passed over, as SGF asks, but for moves."""
    _check_size(text)
    trees: list[Tree] = []
    at, line_number = 0, 1
    while start := _TREE_OR_MOVE.search(text, at):
        line_number += text.count("\n", at, start.start())
        if start["move"]:
            raise invalid_line(line_number, "a move is outside the parentheses of any game")
        tree, at = _read_tree(text, start.start(), line_number)
        line_number += text.count("\n", start.start(), at)
        trees.append(tree)
    return trees


def _check_size(text: str) -> None:
    """By counting, before any node is made."""
    bare = _VALUE.sub("-", text)
    at_most(max(map(bare.count, "(;)")), _MOST_NODES, "SGF has {} nodes and variations at most")
    # A beaver is two nodes.
    check_size(len(_MOVE.findall(bare)) - len(_BEAVER.findall(text)), "turns")


def _read_tree(text: str, at: int, line_number: int) -> tuple[Tree, int]:
    nodes: list[Node] = []
    values: list[str] | None = None
    depth, on_main_line = 0, True
    while token := _TOKEN.match(text, at):
        value, closed, word = token.groups()
        line_number += text.count("\n", at, at := token.end())
        depth += (word == "(") - (word == ")")
        if not depth:
            return Tree(nodes, whole=True), at
        if word in ("(", ")", ";"):
            values, on_main_line = None, on_main_line and word != ")"
            if word == ";" and on_main_line:
                nodes.append(Node(line_number, {}))
        elif not on_main_line:
            pass
        elif word and word.isascii() and word.isalpha():
            # Early versions of SGF spelled names out in lower case, as in `White`.
            name = "".join(filter(str.isupper, word)) or word.upper()
            values = nodes[-1].properties.setdefault(name, [])
        elif word or values is None:
            message = f"{quoted(token[0].strip())} is not a property such as W[31hefe]"
            raise invalid_line(line_number, message, text=token[0].strip())
        elif closed:
            values.append(_ESCAPE.sub(r"\1", value) if "\\" in value else value)
    return Tree(nodes, whole=False), len(text)


def write_property(name: str, values: Iterable[object]) -> str:
    texts = [str(value).replace("\\", "\\\\").replace("]", "\\]") for value in values]
    return name * bool(texts) + "".join(f"[{text}]" for text in texts)
