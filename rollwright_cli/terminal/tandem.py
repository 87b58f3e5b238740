"""Tandem on the terminal."""

from string import ascii_lowercase

from rich.text import Text

from rollwright import Colour, Ending, Fence, Game, Hole, Move, MoveKind, TandemTable
from rollwright_cli.report.words import HOW_WON
from rollwright_cli.terminal.view import seat_line, side_by_side

_SIZE = 25
_GUIDES = 4
"""Every fourth hole is marked, to lead the eye to the labels."""
_NAMES = {colour: name.removeprefix("COLOUR_").title() for name, colour in Colour.items() if colour}
_INKS = {
    Colour.COLOUR_SOUTH: "color(203)",
    Colour.COLOUR_WEST: "color(78)",
    Colour.COLOUR_NORTH: "color(75)",
    Colour.COLOUR_EAST: "color(220)",
}
_METER = 16
_DRAWS = {
    Ending.ENDING_STRANDED: "every player is stranded",
    Ending.ENDING_TURN_LIMIT: "the turn limit is reached",
}

Grid = list[list[tuple[str, str]]]
"""A character and a style for each hole and each gap, by `y` and then `2 * x`."""


class TandemView:
    def help(self, game: Game) -> str:
        return """\
Get both pegs of all your fences to the edge opposite your start. Lift one peg
and put it as many holes from its partner as you rolled, along a row or column.
Fences never share a hole. The first peg may reach the finish line with too high
a roll; the second goes along the line by the exact roll, and the fence freezes.
Type the peg's hole and its new hole: c1-g5. To give up: resign.
A peg is its colour's letter; two small letters, one above the other, are a
fence too short for a band. Frozen bands are double. Ticks mark new pegs."""

    def names(self, game: Game) -> list[Text]:
        return [
            Text("+").join(Text(_NAMES[colour], f"bold {_INKS[colour]}") for colour in seat.colours)
            for seat in game.tandem.seats
        ]

    def picture(self, game: Game, viewer: int, roles: list[str], recent: list[Move]) -> list[Text]:
        grid = _empty_grid(game.tandem)
        for fence in game.tandem.fences:
            _draw_fence(grid, fence)
        for move in recent:
            if move.HasField("tandem"):
                _tick(grid, move.tandem.to_hole)
        letters = Text("   " + " ".join(ascii_lowercase[:_SIZE]))
        rows = [Text.assemble(f"{y + 1:>2} ", *grid[y], f"{y + 1:>2}") for y in range(_SIZE)]
        return side_by_side([letters, *reversed(rows), letters], self._panel(game, roles))

    def action(self, game: Game, move: Move) -> str:
        return "forfeits" if move.kind == MoveKind.MOVE_KIND_FORFEIT else "resigns"

    def ending(self, game: Game) -> Text:
        result = game.result
        if not result.HasField("winner"):
            return Text(f"The game is a draw: {_DRAWS[result.ending]}.")
        how = HOW_WON.get(result.ending, f" on turn {game.turn}")
        return Text.assemble(self.names(game)[result.winner], f" wins{how}.")

    def has_left(self, game: Game, player: int) -> bool:
        return game.tandem.seats[player].resigned

    def _panel(self, game: Game, roles: list[str]) -> list[Text | str]:
        lines: list[Text | str] = [""]
        for player, (seat, name) in enumerate(
            zip(game.tandem.seats, self.names(game), strict=True)
        ):
            lines.append(seat_line(game, player, name, roles[player]))
            if seat.resigned:
                lines += ["  resigned", ""]
                continue
            done = int(seat.progress * _METER)
            meter = ("█" * done, _INKS[seat.colours[0]]), ("░" * (_METER - done), "dim")
            frozen = f"  {seat.frozen} of {4 * len(seat.colours)} frozen"
            lines += [Text.assemble("  ", *meter, f" {seat.progress:.0%}"), frozen]
            lines += ["  stranded", ""] if seat.stranded else [""]
        if not game.HasField("result"):
            lines.append(f"  Turn {game.turn + 1}" + "".join(f"   [{die}]" for die in game.dice))
        return lines


def _empty_grid(table: TandemTable) -> Grid:
    """A finish line's holes take the colour that finishes there."""
    last, in_play = _SIZE - 1, {fence.colour for fence in table.fences}
    grid: Grid = []
    for y in range(_SIZE):
        grid.append([])
        for x in range(_SIZE):
            lines = zip(_INKS, (y == last, x == last, y == 0, x == 0), strict=True)
            ink = next((_INKS[colour] for colour, on in lines if on and colour in in_play), "dim")
            grid[y] += [("·" if x % _GUIDES or y % _GUIDES else "+", ink), (" ", "")]
    return grid


def _draw_fence(grid: Grid, fence: Fence) -> None:
    (left, low), (right, high) = sorted((2 * peg.x, peg.y) for peg in fence.pegs)
    ink = _INKS[fence.colour]
    band = "─│═║"[2 * fence.frozen + (left == right)]
    for y in range(low, high + 1):
        grid[y][left : right + 1] = [(band, f"bold {ink}")] * (right - left + 1)
    letter = _NAMES[fence.colour][0]
    # The shortest upright fence has no room for its band.
    peg = (letter.lower() if high - low == 1 else letter, f"bold color(16) on {ink}")
    grid[low][left] = grid[high][right] = peg


def _tick(grid: Grid, hole: Hole) -> None:
    """Beside the peg, on the side that its band leaves free."""
    row, column = grid[hole.y], 2 * hole.x
    free = [at for at in (column + 1, column - 1) if at >= 0 and row[at][0] == " "]
    if free and row[column][0].isalpha():
        row[free[0]] = ("'", "bold")
