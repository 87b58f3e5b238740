"""Every legal way to play a roll one checker at a time, for frontends that drag checkers."""

from rollwright_core.compiling.kernels import (
    allocating_kernel,
)
from rollwright_core.games.backgammon import board, plays
from rollwright_core.games.backgammon.bits import points_with
from rollwright_core.games.backgammon.checkers import board_of
from rollwright_core.games.backgammon.kernels import IN_PLAY, open_points, starts
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Side, State, Step
from rollwright_core.games.protocol import Dice

Node = tuple[tuple[int, ...], tuple[int, ...]]
"""The indexes of the steps that may come next, and of the node that each leads to."""

_COMPLETE: Node = ((), ())
_DEAD_END = -1


def step_graph(state: State) -> tuple[list[Step], list[Node]]:
    """The steps and nodes of a state in `MOVE`. Node 0 is the start, and no path is a dead end."""
    graph = _Graph()
    mover, opponent = state.sides[state.on_roll], state.sides[1 - state.on_roll]
    root = graph.visit(mover, opponent, tuple(sorted(plays.playable_dice(state), reverse=True)), 0)
    # Nodes are numbered as they are finished, so the start comes last.
    nodes = [(steps, tuple(root - node for node in leads)) for steps, leads in graph.nodes]
    return list(graph.steps), nodes[::-1]


class _Graph:
    def __init__(self) -> None:
        self.steps: dict[Step, int] = {}
        self.nodes: dict[Node, int] = {_COMPLETE: 0}
        self._seen: dict[int, int] = {}

    def visit(self, mover: Side, opponent: Side, dice: Dice, made: int) -> int:
        """The node for a stage. `made` counts the steps so far, whatever their order."""
        if not dice or board.has_finished(mover):
            return self.nodes[_COMPLETE]
        steps, leads = [], []
        for die in dict.fromkeys(dice):
            rest = dice[1:] if die == dice[0] else dice[:-1]
            points = _starts(mover, opponent, die)
            while points:
                start = points.bit_length() - 1
                points ^= 1 << start
                node = self._follow(mover, opponent, start, die, rest, made) if rest else 0
                if node != _DEAD_END:
                    step = plays.STEPS[start, die, start > die and opponent[BAR - start + die] == 1]
                    steps.append(self.steps.setdefault(step, len(self.steps)))
                    leads.append(node)
        if not steps:
            return _DEAD_END
        return self.nodes.setdefault((tuple(steps), tuple(leads)), len(self.nodes))

    def _follow(
        self, mover: Side, opponent: Side, start: int, die: int, rest: Dice, made: int
    ) -> int:
        made += 1 << 2 * (6 * start + die)
        if made not in self._seen:
            mover, opponent, _ = plays.after_step(mover, opponent, start, die)
            self._seen[made] = self.visit(mover, opponent, rest, made)
        return self._seen[made]


@allocating_kernel
def _starts(mover: Side, opponent: Side, die: int) -> int:
    """A mask of the points from which the die can be played."""
    both = board_of(mover, opponent)
    return starts(points_with(both, 0, 1) & IN_PLAY, open_points(both), die)
