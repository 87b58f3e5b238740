"""What a person can type: moves, which go to the server, and commands, which are answered here."""

import shlex
from collections.abc import Callable
from contextlib import suppress
from os.path import expanduser, lexists
from pathlib import Path

from rich.columns import Columns
from rich.text import Text

from rollwright import Client, DiceSource, Move, MoveKind, Phase, RollwrightError
from rollwright_cli.report.position_tables import decision_tables
from rollwright_cli.report.words import roll_text
from rollwright_cli.terminal.scoresheet import Scoresheet
from rollwright_cli.terminal.screen import Screen
from rollwright_cli.terminal.view import View

_HINTS = 5
_COMMANDS = """
  moves [TEXT]  list the legal moves, or those that contain TEXT
  hint          show the AI's best moves
  NUMBER        make that move of the last list
  Enter         make the move shown in brackets
  undo          take back your last move
  board         draw the board again
  position      show the position as text
  save FILE     write the record so far
  quit          leave the game"""


class Prompt:
    def __init__(
        self,
        client: Client,
        screen: Screen,
        view: View,
        sheet: Scoresheet,
        people: tuple[int, ...],
        file: Path | None,
        draw: Callable[[], None],
    ) -> None:
        self._client, self._screen, self._view, self._sheet = client, screen, view, sheet
        self._people, self._file, self._draw = people, file, draw
        self._listed: tuple[str, list[Move]] = ("", [])
        """The last list shown, and the state that it was for."""

    def speaker(self) -> int:
        player = self._sheet.game.player
        return player if player in self._people else self._people[0]

    def next_move(self) -> str | None:
        """Answer commands until a move is typed. None after `undo`; `EOFError` after `quit`."""
        game = self._sheet.game
        moves = list(self._client.legal_moves(game.state).moves)
        usual = next(
            (
                move.notation
                for move in moves
                if game.forced or move.kind == MoveKind.MOVE_KIND_ROLL
            ),
            "",
        )
        if game.phase == Phase.PHASE_MOVE:
            task = f"play {roll_text(game.dice)}"
        else:
            task = (
                "next game" if game.HasField("result") else " or ".join(m.notation for m in moves)
            )
        name = self._view.names(game)[self.speaker()].plain
        while True:
            text = self._screen.ask(f"{name}, {task}{f' [{usual}]' if usual else ''}> ") or usual
            word, _, rest = text.partition(" ")
            match word.lower(), rest.strip():
                case ("", _):
                    self._screen.say("Type a move, or hint, moves or help.")
                case ("help" | "?", ""):
                    self._screen.say(self._view.help(game), _COMMANDS)
                case ("moves", wanted):
                    self._list([move for move in moves if wanted.lower() in move.notation])
                case ("hint", ""):
                    self._hint()
                case ("board", ""):
                    self._draw()
                case ("position", ""):
                    self._screen.say(game.position)
                case ("save", file):
                    self._save_as(file)
                case ("undo", ""):
                    if self._undo():
                        return None
                case ("quit" | "exit", ""):
                    raise EOFError
                case (number, "") if number.isdecimal() and len(number) < 6:
                    if move := self._pick(int(number)):
                        return move
                case _:
                    return text

    def save(self, path: Path) -> bool:
        try:
            self._sheet.save(self._client, path)
        except (OSError, ValueError, RollwrightError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self._screen.complain(f"Cannot save {str(path)!r}: {cause}")
            return False
        self._file = path
        name = shlex.quote(str(path)) if str(path).isprintable() else "FILE"
        self._screen.say(f"Saved. To have it judged: rollwright review {name}")
        if self._sheet.game.dice_proof.secret:
            self._screen.say(f"To check every roll: rollwright check-dice {name}")
        return True

    def offer_to_save(self) -> bool:
        with suppress(EOFError):
            while file := self._screen.ask("A file to save the record in, or just Enter> "):
                if file.lower() in ("quit", "exit"):
                    break
                if self._save_as(file.removeprefix("save ")):
                    return True
        return False

    def _save_as(self, file: str) -> bool:
        path = Path(expanduser(file)) if file else self._file  # noqa: PTH111
        if path is None:
            self._screen.complain("Name the file: save FILE")
        elif path != self._file and lexists(path):
            self._screen.complain(f"{str(path)!r} already exists: choose another name.")
        else:
            return self.save(path)
        return False

    def _list(self, moves: list[Move]) -> None:
        self._listed = (self._sheet.game.state, moves)
        if not moves:
            self._screen.say("No legal move has that in it.")
            return
        items = [Text.assemble((f"{at:>3} ", "dim"), m.notation) for at, m in enumerate(moves, 1)]
        self._screen.show(Columns(items, padding=(0, 3), equal=True, column_first=True))

    def _hint(self) -> None:
        game = self._sheet.game
        try:
            reply = self._client.analyse_position(game.state, max_candidates=_HINTS, explain=True)
        except RollwrightError as error:
            self._screen.complain(str(error))
            return
        self._listed = (game.state, [candidate.move for candidate in reply.candidates])
        self._screen.show(*decision_tables(reply, numbered=True))

    def _pick(self, number: int) -> str | None:
        state, moves = self._listed
        if state != self._sheet.game.state or not moves:
            self._screen.complain("A number picks from a list: type moves or hint first.")
        elif not 1 <= number <= len(moves):
            self._screen.complain(f"The list runs from 1 to {len(moves)}.")
        else:
            return moves[number - 1].notation
        return None

    def _undo(self) -> bool:
        own = [
            index
            for index, move in enumerate(self._sheet.moves)
            if move.player in self._people
            and move.kind not in (MoveKind.MOVE_KIND_ROLL, MoveKind.MOVE_KIND_NEXT)
        ]
        if self._sheet.game.dice_source == DiceSource.DICE_SOURCE_CHECKABLE:
            self._screen.complain("There is no undo with checkable dice: you have seen the rolls.")
        elif not own:
            self._screen.complain("There is no move of yours to take back.")
        else:
            self._screen.say(f"Took back {self._sheet.moves[own[-1]].notation}.")
            self._sheet.go_back(own[-1])
            return True
        return False
