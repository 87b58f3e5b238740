"""The reply to each line. A question is a FIBS board, which the server reads as position text."""

import re
from importlib.metadata import version

from rollwright import Client, Move, MoveKind, RollwrightError

# Places among a board's fields.
_NAME, _SCORES, _TURN, _DICE = 1, slice(4, 6), 32, slice(33, 37)
_MAY_DOUBLE, _DOUBLED, _COLOUR, _FIELDS = slice(38, 40), 40, 41, 53

_EVALUATION = re.compile(r"evaluation\s+fibsboard\s+(board:[^:]*:[^:]*:\S+)(.*)", re.IGNORECASE)
_LOWEST_JUDGE = 5
_COMMANDS = "a FIBS board, evaluation fibsboard BOARD, version, help or exit"


class ExternalPlayer:
    def __init__(self, client: Client, level: int) -> None:
        self._client, self._level = client, level

    def reply(self, line: str, from_gnubg: bool = False) -> str:
        """Without the line end. A failure is a line that starts with `Error:`."""
        try:
            if line.startswith("board:"):
                return self._decide(line.split(":"), from_gnubg)
            if found := _EVALUATION.fullmatch(line):
                return self._evaluate(found[1].split(":"), "cubeful" in found[2].lower().split())
        except RollwrightError as error:
            return f"Error: {' '.join(error.message.split())}"
        match line.lower().split():
            case ["version"]:
                ours = version("rollwright")
                return f"Interface: 2\nRFBF: 0\nEngine: {ours}\nSoftware: Rollwright {ours}"
            case ["help"]:
                return f"Send {_COMMANDS}"
            case ["set", "interface", "new" | "old" as which]:
                return f"New interface {'ON' if which == 'new' else 'OFF'}"
            case ["set", "debug", "off"]:
                return "Debug output OFF"
        return f"Error: send {_COMMANDS}"

    def _decide(self, fields: list[str], from_gnubg: bool) -> str:
        if from_gnubg and len(fields) == _FIELDS and fields[_NAME] != "You":
            if _is_beaver(fields):
                return "take"  # Our rules give no choice.
            if fields[_DOUBLED] == "0":
                # Unlike FIBS, it then gives the score of the second player's checkers first.
                fields[_SCORES] = fields[_SCORES][::-1]
        return _spelt(self._client.choose_move(":".join(fields), level=self._level).move)

    def _evaluate(self, fields: list[str], cubeful: bool) -> str:
        """The chances of the player on roll, before any roll or double."""
        if len(fields) == _FIELDS:
            fields[_DICE], fields[_DOUBLED] = ["0"] * 4, "0"
        level = max(self._level, _LOWEST_JUDGE)
        analysis = self._client.analyse_position(":".join(fields), level=level)
        (roll,) = (c for c in analysis.candidates if c.move.kind == MoveKind.MOVE_KIND_ROLL)
        sizes = roll.win_probabilities, roll.gammon_probabilities, roll.backgammon_probabilities
        won = [chances[analysis.game.player] for chances in sizes]
        lost = [chances[1 - analysis.game.player] for chances in sizes]
        equity = analysis.candidates[0].equity if cubeful else sum(won) - sum(lost)
        return " ".join(f"{figure:.6f}" for figure in (*won, *lost[1:], equity))


def _is_beaver(fields: list[str]) -> bool:
    """A double is waiting, and the player who is not on roll holds the cube."""
    holder = ["0", "1"] if fields[_TURN] == fields[_COLOUR] else ["1", "0"]
    return fields[_DOUBLED] == "1" and fields[_MAY_DOUBLE] == holder


def _spelt(move: Move) -> str:
    """A play is a step for each die, with 25 for the bar and 0 for off. A pass is empty."""
    if move.kind not in (MoveKind.MOVE_KIND_PLAY, MoveKind.MOVE_KIND_PASS):
        return move.notation
    steps = move.backgammon.steps
    return " ".join(f"{step.from_point}/{step.to_point}{'*' * step.hit}" for step in steps)
