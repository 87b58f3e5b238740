"""Backgammon on the terminal."""

from rich.text import Text

from rollwright import BackgammonTable, Ending, Game, Move, MoveKind, WinType
from rollwright_cli.report.words import HOW_WON, points
from rollwright_cli.terminal.view import seat_line, side_by_side
from rollwright_core.games.backgammon.board import opposite
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Variant

_NAMES = ("Gold", "Blue")
_CHECKERS = "●○"
_STYLES = ("bold color(220)", "bold color(45)")
_POINT_STYLES = ("color(244) on color(22)", "color(244) on color(52)")
_POINTS = ("::.  ", "···  ")
"""An empty point, from the rim inwards."""
_FELT = "on color(234)"
_FRAME = "color(130)"
_HEIGHT = 5
_ACTIONS = {
    MoveKind.MOVE_KIND_TAKE: "takes",
    MoveKind.MOVE_KIND_DROP: "drops",
    MoveKind.MOVE_KIND_ACCEPT: "accepts the resignation",
    MoveKind.MOVE_KIND_DECLINE: "declines the resignation",
    MoveKind.MOVE_KIND_FORFEIT: "forfeits",
}
_RULES = {
    Variant.PORTES: "Portes is backgammon in which no win is worth more than a gammon.",
    Variant.PLAKOTO: """\
In Plakoto nothing is hit: landing on a lone checker pins it, which is shown in
brackets. You cannot bear off while pinned. If your last checker on 24 is
pinned, you lose 2 points once the other side has left its own 24.""",
    Variant.FEVGA: """\
In Fevga both sides go the same way round, and one checker holds a point. Your
first checker must pass the 12 before another leaves the 24. No turn may end
with all of 24 to 19 held.""",
    Variant.LONG_NARDI: """\
In Long Nardi both sides go the same way round, and one checker holds a point.
One checker a turn may leave the 24. Six points in a row are allowed only once
an opposing checker is past them.""",
}


class BackgammonView:
    def help(self, game: Game) -> str:
        playing = Variant(game.backgammon.playing)
        sizes = [f"resign {size}" for size in ("single", "gammon", "backgammon")]
        text = f"""\
You move from 24 down to 1, as the board is numbered; the other side's moves are
written in its own numbers. Type the whole turn on one line:
  24/18 13/11   {"bar/22 13/9" if playing.hits else "24/13"}   6/off 5/off   8/5(2) 6/3(2)
With the cube: double, take, drop, beaver.
To give up a game: {", ".join(sizes[: playing.largest_win])}.
To give up the whole match at once: forfeit."""
        return f"{_RULES[playing]}\n{text}" if playing in _RULES else text

    def names(self, game: Game) -> list[Text]:
        return [Text(name, style) for name, style in zip(_NAMES, _STYLES, strict=True)]

    def picture(self, game: Game, viewer: int, roles: list[str], recent: list[Move]) -> list[Text]:
        table = game.backgammon
        playing = Variant(table.playing)
        landings = {
            step.to_point if move.player == viewer else opposite(playing, step.to_point)
            for move in recent
            for step in move.backgammon.steps
            if step.to_point != OFF
        }
        top, bottom = range(13, 25), range(12, 0, -1)
        rule = "─" * 18
        # A checker on the bar is drawn on the side where it must enter.
        board = [
            _numbers(top),
            Text(f"┌{rule}┬───┬{rule}┐", _FRAME),
            *(_row(table, viewer, top, row, viewer, landings) for row in range(_HEIGHT)),
            _middle(game, viewer),
            *(
                _row(table, viewer, bottom, row, 1 - viewer, landings)
                for row in range(_HEIGHT)[::-1]
            ),
            Text(f"└{rule}┴───┴{rule}┘", _FRAME),
            _numbers(bottom),
        ]
        far, near = (self._seat(game, seat, roles[seat]) for seat in (1 - viewer, viewer))
        return side_by_side(board, ["", "", *far, *_stakes(table), "", *near])

    def action(self, game: Game, move: Move) -> str:
        cube = game.backgammon.cube.value
        if move.kind == MoveKind.MOVE_KIND_DOUBLE:
            return f"doubles to {2 * cube}"
        if move.kind == MoveKind.MOVE_KIND_BEAVER:
            return f"beavers, and keeps the cube at {cube}"
        if move.kind == MoveKind.MOVE_KIND_RESIGN:
            return f"offers to resign {_size(move.resignation.win_type)}"
        return _ACTIONS[move.kind]

    def ending(self, game: Game) -> Text:
        result, table, names = game.result, game.backgammon, self.names(game)
        if not result.HasField("winner"):
            return Text("Both mothers are pinned: the game is drawn.")
        how = HOW_WON.get(result.ending, "")
        abandoned = result.ending in (Ending.ENDING_FORFEIT, Ending.ENDING_TIMEOUT)
        if abandoned and result.HasField("match_winner"):
            return Text.assemble(names[result.match_winner], f" wins the match{how}.")
        size = f"{_size(result.win_type)} and " if result.win_type > WinType.WIN_TYPE_SINGLE else ""
        if result.ending == Ending.ENDING_FINISHED and table.sides[result.winner].pip_count:
            size, how = "", " by pinning the mother"
        text = Text.assemble(names[result.winner], f" wins {size}{points(result.points)}{how}.")
        if result.HasField("match_winner"):
            winner = result.match_winner
            score = f"{table.scores[winner]}-{table.scores[1 - winner]}"
            return Text.assemble(text, " ", names[winner], f" wins the match {score}.")
        return text

    def has_left(self, game: Game, player: int) -> bool:
        return False

    def _seat(self, game: Game, player: int, role: str) -> list[Text | str]:
        table = game.backgammon
        side = table.sides[player]
        name = Text.assemble((f"{_CHECKERS[player]} ", _STYLES[player]), self.names(game)[player])
        return [
            seat_line(game, player, name, role),
            f"    {side.pip_count} pips, {side.checkers[OFF]} off",
            f"    {points(table.scores[player])}" if table.options.match_length else "",
        ]


def _size(win_type: int) -> str:
    return ("a single game", "a gammon", "a backgammon")[win_type - WinType.WIN_TYPE_SINGLE]


def _numbers(numbers: range) -> Text:
    left, right = ("".join(f"{point:>2} " for point in half) for half in (numbers[:6], numbers[6:]))
    return Text(f" {left}     {right}")


def _row(
    table: BackgammonTable, viewer: int, numbers: range, row: int, barred: int, landings: set[int]
) -> Text:
    cells = []
    for point in numbers:
        places = {viewer: point, 1 - viewer: opposite(Variant(table.playing), point)}
        counts = {player: table.sides[player].checkers[at] for player, at in places.items()}
        pinned = [player for player, at in places.items() if at in table.sides[player].pinned]
        top = 1 - pinned[0] if pinned else viewer if counts[viewer] else 1 - viewer
        cell = _stack(top, counts[top], row - len(pinned), _HEIGHT - len(pinned))
        if pinned and row == 0:
            cell = Text.assemble((f"({_CHECKERS[pinned[0]]})", _STYLES[pinned[0]]))
        elif not cell:
            cell = Text(f" {_POINTS[point % 2][row]} ")
        elif point in landings and row == min(sum(counts.values()), _HEIGHT) - 1:
            cell.plain = cell.plain[:2] + "'"
        cell.stylize_before(_POINT_STYLES[point % 2])
        cells.append(cell)
    bar = _stack(barred, table.sides[barred].checkers[BAR], _HEIGHT - 1 - row) or "   "
    wall = ("│", _FRAME)
    return Text.assemble(wall, *cells[:6], wall, bar, wall, *cells[6:], wall)


def _stack(player: int, count: int, row: int, height: int = _HEIGHT) -> Text | None:
    """One row of a stack of checkers. A stack that does not fit ends in its count."""
    if row >= count:
        return None
    face = str(count) if row == height - 1 and count > height else _CHECKERS[player]
    return Text.assemble((f"{face:>2} ", _STYLES[player]))


def _middle(game: Game, viewer: int) -> Text:
    roller = game.backgammon.on_roll
    faces = " ".join(f"[{die}]" for die in game.dice)
    halves = [(" " * 18, _FELT), (f"{faces:^18}", f"{_STYLES[roller]} {_FELT}")]
    left, right = halves if roller == viewer else halves[::-1]
    bar = "│bar│" if Variant(game.backgammon.playing).hits else "│   │"
    return Text.assemble(("│", _FRAME), left, (bar, _FRAME), right, ("│", _FRAME))


def _stakes(table: BackgammonTable) -> list[str]:
    options, cube = table.options, table.cube
    rules = [f"Match to {options.match_length}"] if options.match_length else []
    rules += ["Crawford game"] * table.crawford_game
    rules += ["Jacoby"] * options.jacoby + ["beavers"] * options.beavers
    stake = ""
    if table.HasField("cube") and not table.crawford_game:
        place = f"{_NAMES[cube.owner]}'s" if cube.HasField("owner") else "centred"
        stake = f"Cube [{cube.value}], {place}" + f"; {2 * cube.value} offered" * cube.offered
    games = dict.fromkeys(Variant(game) for game in (options.variant, table.playing))
    title = ": ".join(game.title for game in games if game is not Variant.STANDARD)
    return [f"  {line}".rstrip() for line in (title, ", ".join(rules), stake, "")]
