"""Every legal way to play a roll one checker at a time, for frontends that drag checkers."""

from rollwright_core.games.backgammon import board, plays
from rollwright_core.games.backgammon.state import Side, State, Step
from rollwright_core.games.backgammon.turns import Turn, turn_of
from rollwright_core.games.protocol import Dice

Node = tuple[tuple[int, ...], tuple[int, ...]]
"""The indexes of the steps that may come next, and of the node that each leads to."""

_COMPLETE: Node = ((), ())
_DEAD_END = -1


def step_graph(state: State) -> tuple[list[Step], list[Node]]:
    """The steps and nodes of a state in `MOVE`. Node 0 is the start, and no path is a dead end."""
    turn = turn_of(state)
    graph, dice = _Graph(turn), tuple(sorted(plays.playable_dice(state), reverse=True))
    root = graph.visit(turn.mover, turn.opponent, dice, 0)
    # Nodes are numbered as they are finished, so the start comes last.
    nodes = [(steps, tuple(root - node for node in leads)) for steps, leads in graph.nodes]
    return list(graph.steps), nodes[::-1]


class _Graph:
    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.steps: dict[Step, int] = {}
        self.nodes: dict[Node, int] = {_COMPLETE: 0}
        self._seen: dict[int, int] = {}

    def visit(self, mover: Side, opponent: Side, dice: Dice, made: int) -> int:
        """The node for a stage. `made` counts the steps so far, whatever their order."""
        if not dice or board.has_finished(mover):
            return _DEAD_END if self.turn.barred_row(mover) else self.nodes[_COMPLETE]
        steps, leads = [], []
        for die in dict.fromkeys(dice):
            rest = dice[1:] if die == dice[0] else dice[:-1]
            points = self.turn.starts(mover, opponent, die)
            in_doubt = rest or self.turn.rows_to_avoid
            while points:
                start = points.bit_length() - 1
                points ^= 1 << start
                node = self._follow(mover, opponent, start, die, rest, made) if in_doubt else 0
                if node != _DEAD_END:
                    step = plays.step_of(self.turn, opponent, start, die)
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
            mover, opponent = self.turn.after_step(mover, opponent, start, die)
            self._seen[made] = self.visit(mover, opponent, rest, made)
        return self._seen[made]
