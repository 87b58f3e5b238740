"""The reply to each line. A question is a FIBS board, which the server reads as position text."""

import re
from importlib.metadata import version
from itertools import pairwise, zip_longest
from typing import Any

from rollwright import BackgammonOptions, Client, DiceSource, Move, MoveKind, RollwrightError
from rollwright_cli.external.boards import Board

_QUESTION = re.compile(r"(evaluation\s+fibsboard\s+)?(board:(?:[^:]*:[^:]*:)?\S*)(.*)", re.I)
_SWITCHES = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}
_RULES = {"jacobyrule": "jacoby", "crawfordrule": "crawford", "beavers": "beavers"}
_RESIGNATIONS = {"1": "resign single", "2": "resign gammon", "3": "resign backgammon"}
_LOWEST_JUDGE = 5
_COMMANDS = "a FIBS board, evaluation fibsboard BOARD, version, help or exit"


class ExternalPlayer:
    def __init__(self, client: Client, level: int) -> None:
        self._client, self._level = client, level

    def reply(self, line: str, from_gnubg: bool = False) -> str:
        """Without the line end. A failure is a line that starts with `Error:`."""
        if found := _QUESTION.fullmatch(line):
            board, words = Board(found[2]), found[3].lower().split()
            try:
                if found[1]:
                    return self._evaluate(board, words)
                return self._decide(board, words, from_gnubg)
            except RollwrightError as error:
                return f"Error: {' '.join(error.message.split())}"
            except ValueError as error:
                return f"Error: {error}"
        match line.lower().split():
            case ["version"]:
                ours = version("rollwright")
                return f"Interface: 2\nRFBF: 0\nEngine: {ours}\nSoftware: Rollwright {ours}"
            case ["help"]:
                return f"Send {_COMMANDS}"
            case ["set", "interface", "new" | "old" as which]:
                return f"New interface {'ON' if which == 'new' else 'OFF'}"
            case ["set", "debug", value] if value in _SWITCHES:
                return f"Debug output {'ON' if _SWITCHES[value] else 'OFF'}"
        return f"Error: send {_COMMANDS}"

    def _decide(self, board: Board, words: list[str], from_gnubg: bool) -> str:
        options = dict(zip_longest(words[::2], words[1::2], fillvalue=""))
        offer, rules = options.pop("resignation", "0"), _rules(words)
        if options.keys() - _RULES or offer not in ("0", *_RESIGNATIONS):
            raise ValueError(f"a board's options are {', '.join(_RULES)} and resignation 1 to 3")
        if from_gnubg:
            if board.is_beaver():
                return "take"  # Our rules give no choice.
            board.as_gnubg_sends_it()
        if offer == "0":
            board.find_double(rules.get("crawford", True))
        state = self._state(board, rules)
        if offer != "0":
            # It is the player on roll who resigns.
            resigner = self._client.get_game(state).game.backgammon.on_roll
            state = self._client.apply_move(state, _RESIGNATIONS[offer], player=resigner).game.state
        return _spelt(self._client.choose_move(state, level=self._level).move)

    def _evaluate(self, board: Board, words: list[str]) -> str:
        """The chances of the player on roll, before any roll or double."""
        board.before_the_roll()
        cubeful = False
        for word, following in pairwise([*words, ""]):
            if word in ("cube", "cubeful", "cubeless"):
                cubeful = _switch(word, following) if word == "cube" else word == "cubeful"
        level = max(self._level, _LOWEST_JUDGE)
        analysis = self._client.analyse_position(self._state(board, _rules(words)), level=level)
        (roll,) = (c for c in analysis.candidates if c.move.kind == MoveKind.MOVE_KIND_ROLL)
        sizes = roll.win_probabilities, roll.gammon_probabilities, roll.backgammon_probabilities
        won = [chances[analysis.game.player] for chances in sizes]
        lost = [chances[1 - analysis.game.player] for chances in sizes]
        equity = analysis.candidates[0].equity if cubeful else sum(won) - sum(lost)
        return " ".join(f"{figure:.6f}" for figure in (*won, *lost[1:], equity))

    def _state(self, board: Board, rules: dict[str, bool]) -> str:
        """Bots name every rule, whether or not this kind of game has it."""
        if not rules:
            return str(board)
        shown = self._client.get_game(str(board)).game.backgammon.options
        fitting = ("crawford",) if shown.match_length else ("jacoby", "beavers") * shown.cube
        chosen: dict[str, Any] = {name: rules.get(name) for name in fitting}
        return self._client.new_game(
            backgammon=BackgammonOptions(**chosen),
            position=str(board),
            dice_source=DiceSource.DICE_SOURCE_CALLER,
        ).game.state


def _rules(words: list[str]) -> dict[str, bool]:
    pairs = pairwise([*words, ""])
    return {_RULES[word]: _switch(word, value) for word, value in pairs if word in _RULES}


def _switch(name: str, value: str) -> bool:
    if value not in _SWITCHES:
        raise ValueError(f"{name} is on or off")
    return _SWITCHES[value]


def _spelt(move: Move) -> str:
    """A play is a step for each die, with 25 for the bar and 0 for off. A pass is empty."""
    if move.kind not in (MoveKind.MOVE_KIND_PLAY, MoveKind.MOVE_KIND_PASS):
        return "reject" if move.kind == MoveKind.MOVE_KIND_DECLINE else move.notation
    steps = move.backgammon.steps
    return " ".join(f"{step.from_point}/{step.to_point}{'*' * step.hit}" for step in steps)
