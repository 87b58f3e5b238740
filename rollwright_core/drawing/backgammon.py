"""The board of backgammon and the other tables games."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rollwright_core.drawing.svg import (
    LEGEND_HEIGHT,
    Picture,
    Point,
    Theme,
    arrow,
    die,
    element,
    legend,
    points,
    square,
    text,
)
from rollwright_core.games.backgammon.board import counts as plain_counts
from rollwright_core.games.backgammon.board import opposite, pip_count
from rollwright_core.games.backgammon.points import BAR, OFF, PINNED
from rollwright_core.games.backgammon.state import Move, State, Variant

_POINT_WIDTH, _POINT_HEIGHT = 60, 262
_RADIUS = 27
_EDGE = 16
_HALF = 6 * _POINT_WIDTH
_LEFT = _EDGE
_RIGHT = _LEFT + _HALF + _POINT_WIDTH
_BAR_X = _RIGHT - _POINT_WIDTH / 2
_TRAY, _TRAY_WIDTH, _TRAY_HEIGHT = _RIGHT + _HALF + _EDGE, 62, 272
_TOP, _MIDDLE, _BOTTOM = 30, 345, 660
_WIDTH, _HEIGHT = _TRAY + _TRAY_WIDTH + _EDGE, _BOTTOM + _TOP
_STACK, _STACK_ON_THE_BAR = 5, 3
"""How many checkers fit before they overlap."""


def board(state: State, move: Move | None, viewpoint: int | None, theme: Theme) -> Picture:
    drawing = _Drawing(state, viewpoint or 0, theme)
    sides = (drawing.near, 1 - drawing.near)
    parts = [
        drawing.felt(numbered_for=state.player if viewpoint is None else viewpoint),
        legend([drawing.standing(player) for player in sides], _HEIGHT, _WIDTH, theme),
        *map(drawing.checkers, sides),
        drawing.arrows(move) if move else (),
        *map(drawing.counts_of_tall_stacks, sides),
        drawing.cube(),
        drawing.dice(),
    ]
    return Picture(_WIDTH, _HEIGHT + LEGEND_HEIGHT, parts)


class _Drawing:
    """The `near` player's home board is at the bottom right."""

    def __init__(self, state: State, near: int, theme: Theme) -> None:
        self.near = near
        self._state, self._theme = state, theme
        self._counts = list(map(plain_counts, state.sides))

    def felt(self, numbered_for: int) -> Iterator[Element]:
        theme = self._theme
        for left in _LEFT, _RIGHT:
            yield element(
                "rect", x=left, y=_TOP, width=_HALF, height=_BOTTOM - _TOP, fill=theme["felt"]
            )
        for y in _TOP, _BOTTOM - _TRAY_HEIGHT:
            size = {"width": _TRAY_WIDTH, "height": _TRAY_HEIGHT}
            yield element("rect", x=_TRAY, y=y, **size, rx=4, fill=theme["tray"])
        numbers = element("g", class_="numbers", fill=theme["label"], font_size=20)
        half = _POINT_WIDTH / 2 - 1
        for point in range(1, BAR):
            x, y, inward = self._base(self.near, point)
            corners = [(x - half, y), (x + half, y), (x, y + inward * _POINT_HEIGHT)]
            colour = theme["point-odd" if point % 2 else "point-even"]
            yield element("polygon", points=points(corners), fill=colour)
            number = point if numbered_for == self.near else opposite(self._state.playing, point)
            numbers.append(text(number, x, y - inward * _TOP / 2))
        yield numbers

    def standing(self, player: int) -> tuple[str, str, bool]:
        state = self._state
        words = f"{pip_count(self._counts[player])} pips"
        if length := state.rules.match_length:
            crawford = state.crawford_game and state.scores[player] == length - 1
            words += f", {state.scores[player]} of {length}" + ", Crawford" * crawford
        if player != self.near and state.playing is not Variant.STANDARD:
            words += f" ({state.playing.title})"
        return self._colours(player)[0], words, player == state.player and not state.result

    def checkers(self, player: int) -> Iterator[Element]:
        counts, (fill, rim, _) = self._counts[player], self._colours(player)
        side = element("g", class_=f"side{player}", fill=fill, stroke=rim, stroke_width=1.5)
        for point in range(1, BAR + 1):
            for index in range(counts[point]):
                x, y = self._place(player, point, index, counts[point])
                groove = element("circle", cx=x, cy=y, r=_RADIUS - 9, stroke_opacity=0.4)
                side.extend(
                    [element("circle", class_="checker", cx=x, cy=y, r=_RADIUS - 1), groove]
                )
        for index in range(counts[OFF]):
            x, y = self._place(player, OFF, index, counts[OFF])
            side.append(
                element("rect", x=x - _RADIUS, y=y - 7.5, width=2 * _RADIUS, height=15, rx=4)
            )
        yield side

    def counts_of_tall_stacks(self, player: int) -> Iterator[Element]:
        fill, _, ink = self._colours(player)
        for point, count in enumerate(self._counts[player]):
            if point != OFF and count + self._under(player, point) > _STACK:
                x, y = self._place(player, point, count - 1, count)
                yield element("circle", cx=x, cy=y, r=_RADIUS - 10, fill=fill)
                yield text(count, x, y, fill=ink, font_size=24, font_weight=700)

    def cube(self) -> Iterator[Element]:
        state, theme = self._state, self._theme
        if not state.rules.cube or state.crawford_game:
            return
        side = 0 if state.cube_owner is None else 1 if state.cube_owner == self.near else -1
        x, y, value = _BAR_X, _MIDDLE + side * (_MIDDLE - _TOP - 30), state.cube_value
        if state.doubled:
            x, y, value = _LEFT + _HALF / 2, _MIDDLE, 2 * value
        yield square(x, y, 48, class_="cube", rx=8, fill=theme["cube"], stroke=theme["outline"])
        size = 28 if value < 100 else 17
        yield text(value, x, y, fill=theme["outline"], font_size=size, font_weight=700)

    def dice(self) -> Iterator[Element]:
        """Each player rolls on their own right."""
        roller = self._state.on_roll
        centre = (_RIGHT if roller == self.near else _LEFT) + _HALF / 2
        fill, rim, ink = self._colours(roller)
        for index, value in enumerate(sorted(self._state.dice, reverse=True)):
            yield die(value, centre + 62 * index - 31, _MIDDLE, fill=fill, rim=rim, ink=ink)

    def arrows(self, move: Move) -> Iterator[Element]:
        counts = list(self._counts[move.player])

        def top(point: int) -> Point:
            return self._place(move.player, point, counts[point] - 1, counts[point])

        for step in move.steps:
            start = top(step.start)
            counts[step.start] -= 1
            counts[step.end] += 1
            yield arrow(start, top(step.end), self._theme)

    def _colours(self, player: int) -> tuple[str, str, str]:
        """Of a player's checkers: the face, the rim, and what is printed on them."""
        theme, name = self._theme, f"checker-{player}"
        return theme[name], theme[f"{name}-rim"], theme[f"checker-{1 - player}"]

    def _base(self, player: int, own_point: int) -> tuple[float, int, int]:
        """The middle of a point's base, and which way it points."""
        point = own_point if player == self.near else opposite(self._state.playing, own_point)
        column = point - 13 if point > 12 else 12 - point
        x = _LEFT + _POINT_WIDTH * (column + (column >= 6) + 0.5)
        return (x, _TOP, 1) if point > 12 else (x, _BOTTOM, -1)

    def _under(self, player: int, point: int) -> int:
        """How many opposing checkers a checker on this point pins."""
        sides = self._state.sides
        if self._state.playing.hits or point in (OFF, BAR) or sides[player][point] == PINNED:
            return 0
        return int(self._counts[1 - player][opposite(self._state.playing, point)] == 1)

    def _place(self, player: int, point: int, index: int, count: int) -> Point:
        """The middle of the checker that has `index` of the player's `count` under it."""
        down = 1 if player == self.near else -1
        if point == OFF:
            return _TRAY + _TRAY_WIDTH / 2, _MIDDLE + down * (_MIDDLE - _TOP - 12 - 17.5 * index)
        under = self._under(player, point)
        room = (_STACK_ON_THE_BAR if point == BAR else _STACK) - under
        height = 2 * _RADIUS * (under + index * min(1, (room - 1) / (count - 1 or 1)))
        if point == BAR:
            return _BAR_X, _MIDDLE - down * (70 + height)
        x, y, inward = self._base(player, point)
        return x, y + inward * (_RADIUS + 2 + height)
