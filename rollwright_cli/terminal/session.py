"""One game or match at the terminal, from its first roll to its record."""

import re
import secrets
import time
from contextlib import nullcontext, suppress
from itertools import cycle, takewhile
from pathlib import Path
from typing import NamedTuple

import click

from rollwright import (
    Client,
    DiceSource,
    Game,
    GameOverError,
    InvalidInputError,
    Move,
    MoveKind,
    Phase,
)
from rollwright_cli.report.words import roll_text
from rollwright_cli.terminal.prompt import Prompt
from rollwright_cli.terminal.scoresheet import Scoresheet
from rollwright_cli.terminal.screen import Screen
from rollwright_cli.terminal.view import View

_QUIET = (MoveKind.MOVE_KIND_ROLL, MoveKind.MOVE_KIND_NEXT)


class Strength(NamedTuple):
    """One or the other."""

    level: int | None = None
    pr: float | None = None

    def __str__(self) -> str:
        return f"level {self.level}" if self.pr is None else f"PR {self.pr:g}"


class Setup(NamedTuple):
    people: tuple[int, ...]
    """The seats at the keyboard. The AI takes the others, at each of `strengths` in turn."""
    strengths: tuple[Strength, ...]
    seed: int | None
    pause: float
    entropy: str | None
    save: Path | None


class Session:
    def __init__(
        self, client: Client, screen: Screen, view: View, setup: Setup, game: Game
    ) -> None:
        self._client, self._screen, self._view, self._setup = client, screen, view, setup
        self._names = view.names(game)
        seats = range(len(self._names))
        if max(setup.people, default=0) not in seats:
            raise click.UsageError(f"--seat is from 0 to {seats[-1]} in this game")
        ai_seats = [seat for seat in seats if seat not in setup.people]
        self._strengths = dict(zip(ai_seats, cycle(setup.strengths), strict=False))
        self._roles = [
            f"AI {self._strengths[seat]}".replace("level ", "") if seat in ai_seats else "you"
            for seat in seats
        ]
        recorded_names = [
            f"Rollwright {self._strengths[seat]}" if seat in ai_seats else name.plain
            for seat, name in enumerate(self._names)
        ]
        self._sheet = Scoresheet(recorded_names, game)
        self._prompt = Prompt(
            client, screen, view, self._sheet, setup.people, setup.save, self._draw
        )
        self._entropy = ""

    def run(self) -> None:
        try:
            with suppress(EOFError):
                self._agree_on_dice()
                self._play()
        finally:
            self._leave()

    def _play(self) -> None:
        unattended = not self._setup.people and self._screen.is_terminal
        typed_dice = self._sheet.game.dice_source == DiceSource.DICE_SOURCE_CALLER
        with self._screen.animating() if unattended and not typed_dice else nullcontext():
            while (game := self._sheet.game).phase != Phase.PHASE_OVER:
                if game.phase == Phase.PHASE_GAME_OVER:
                    self._show_result()
                    if self._setup.people:
                        self._persons_turn()
                    else:
                        self._make("next")
                elif game.phase == Phase.PHASE_ROLL and game.forced and not typed_dice:
                    self._make("roll")
                elif game.player in self._setup.people:
                    self._draw()
                    self._persons_turn()
                else:
                    if unattended:
                        self._draw()
                    self._ai_turn()
            self._draw()
        self._screen.say(self._view.ending(game))

    def _ai_turn(self) -> None:
        game, setup = self._sheet.game, self._setup
        level, pr = self._strengths[game.player]
        this_game = takewhile(
            lambda move: move.kind != MoveKind.MOVE_KIND_NEXT, self._sheet.moves[::-1]
        )
        declined = any(move.kind == MoveKind.MOVE_KIND_DECLINE for move in this_game)
        may_resign = bool(setup.people) and not declined
        move = self._client.choose_move(
            game.state, level=level, pr=pr, may_resign=may_resign, seed=setup.seed
        )
        watched = (
            any(not self._view.has_left(game, seat) for seat in setup.people) or not setup.people
        )
        if watched and move.move.kind not in _QUIET:
            time.sleep(setup.pause)
        self._make(move.move.notation)

    def _persons_turn(self) -> None:
        game = self._sheet.game
        if game.phase == Phase.PHASE_ROLL and game.forced:
            self._make("roll")
            return
        while text := self._prompt.next_move():
            try:
                gives_up = text.lower().startswith(("res", "forfeit"))
                self._make(text, self._prompt.speaker() if gives_up else None)
                return
            except (InvalidInputError, GameOverError) as error:
                self._screen.complain(str(error))

    def _make(self, text: str, player: int | None = None) -> None:
        game = self._sheet.game
        rolls = text.lower() == "roll" and game.phase == Phase.PHASE_ROLL
        if rolls and game.dice_source == DiceSource.DICE_SOURCE_CALLER:
            self._take_dice()
            return
        entropy = self._entropy if rolls else ""
        reply = self._client.apply_move(game.state, text, player=player, entropy=entropy)
        if rolls:
            self._entropy = ""
        move = reply.move
        self._sheet.note(move, reply.game)
        if move.kind == MoveKind.MOVE_KIND_PLAY:
            action = f"rolls {roll_text(move.dice)} and plays {move.notation}"
        elif move.kind == MoveKind.MOVE_KIND_PASS:
            action = (
                f"rolls {roll_text(move.dice)} and {'cannot move' if game.forced else 'passes'}"
            )
        elif move.kind not in _QUIET:
            action = self._view.action(reply.game, move)
        else:
            return
        self._screen.say(self._names[move.player], f" {action}.")

    def _take_dice(self) -> None:
        game = self._sheet.game
        whose = self._names[game.player].plain
        if game.opening and game.HasField("backgammon"):
            whose = ", then ".join(f"{name.plain}'s die" for name in self._names)
        while True:
            text = self._screen.ask(f"The roll for {whose}> ")
            if text.lower() == "quit":
                raise EOFError
            if not re.fullmatch(r"[0-9][0-9 ,-]*", text):
                self._screen.complain("Type what the dice show, or quit.")
                continue
            dice = [int(digit) for digit in text if digit.isdigit()]
            try:
                reply = self._client.apply_move(game.state, "roll", dice=dice)
            except InvalidInputError as error:
                self._screen.complain(str(error))
            else:
                self._sheet.note(reply.move, reply.game)
                return

    def _agree_on_dice(self) -> None:
        game, setup = self._sheet.game, self._setup
        if game.dice_source == DiceSource.DICE_SOURCE_CHECKABLE:
            self._screen.say("The server's commitment: ", (game.dice_proof.commitment, "bold"))
            limit = self._client.list_games().limits.max_entropy_bytes
            entropy = setup.entropy
            while entropy is None and setup.people:
                entropy = self._screen.ask("Type anything to mix into the dice, or just Enter> ")
                if len(entropy.encode()) > limit or not entropy.isprintable():
                    self._screen.complain(f"Type up to {limit} bytes of plain text.")
                    entropy = None
            self._entropy = entropy or secrets.token_hex(8)
            self._screen.say("Your entropy: ", (repr(self._entropy), "bold"))
        if setup.people:
            self._screen.say(("Type help to see how to play.", "dim"))

    def _draw(self) -> None:
        game, moves, people = self._sheet.game, self._sheet.moves, self._setup.people
        viewer = game.player if game.player in people else min(people, default=0)
        recent: list[Move] = []
        for move in reversed(moves):
            if move.kind == MoveKind.MOVE_KIND_NEXT or (recent and not people):
                break
            if move.kind == MoveKind.MOVE_KIND_PLAY:
                if people and move.player == viewer:
                    break
                recent.append(move)
        self._screen.draw(self._view.picture(game, viewer, self._roles, recent))

    def _show_result(self) -> None:
        self._draw()
        self._screen.say(self._view.ending(self._sheet.game))

    def _leave(self) -> None:
        game, setup = self._sheet.game, self._setup
        # First, since a terminal that has been closed takes no more text.
        failed = setup.save and not self._prompt.save(setup.save)
        if game.phase != Phase.PHASE_OVER:
            self._screen.say("To go on from here: --position ", (f"'{game.position}'", "bold"))
            if game.dice_proof.commitment:
                self._screen.say("The dice cannot be checked: their secret waits for the end.")
        else:
            if game.dice_proof.secret:
                self._screen.say("The server's secret: ", (game.dice_proof.secret, "bold"))
            if setup.people and self._screen.is_typed_at and (failed or not setup.save):
                failed = not self._prompt.offer_to_save() and failed
        if failed:
            raise click.exceptions.Exit(1)
