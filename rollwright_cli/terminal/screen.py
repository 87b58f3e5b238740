"""The terminal: what is shown on it, and what is typed at it."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console, RenderableType
from rich.live import Live
from rich.text import Text

_ASCII = str.maketrans("●○·─│═║┌┐└┘┬┴█░▶", "XO.-|=#++++++#.>")


def clean(text: str) -> str:
    """Text that can be sent, whatever bytes the shell gave."""
    return text.encode(errors="replace").decode()


class Screen:
    """Shows text as it is, never as markup."""

    def __init__(self) -> None:
        for stream in (sys.stdin, sys.stdout):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        self._console = Console(highlight=False)
        self._live: Live | None = None
        self.is_terminal = self._console.is_terminal
        self.is_typed_at = bool(sys.stdin) and sys.stdin.isatty()
        if self.is_typed_at:
            # Importing it gives `input` line editing and a history.
            with suppress(ImportError):
                import readline  # noqa: F401

    def say(self, *parts: str | Text | tuple[str, str]) -> None:
        """One line, from plain strings and (string, style) pairs."""
        self._console.print(Text.assemble(*parts), soft_wrap=True)

    def complain(self, message: str) -> None:
        self.say((message, "red"))

    def show(self, *parts: RenderableType) -> None:
        self._console.print(*parts)

    def draw(self, lines: list[Text]) -> None:
        """A picture, which a narrow terminal crops and does not wrap."""
        picture = Text("\n", no_wrap=True, overflow="crop").join([Text(), *lines, Text()])
        if self._console.options.ascii_only:
            picture.plain = picture.plain.translate(_ASCII)
        if self._live and len(lines) + 2 < self._console.height:
            self._live.update(picture, refresh=True)
        else:
            self._console.print(picture, no_wrap=True, overflow="crop")

    @contextmanager
    def animating(self) -> Iterator[None]:
        """Within the block, each picture replaces the last, if the terminal has room for it."""
        with Live(Text(), console=self._console, auto_refresh=False) as self._live:
            try:
                yield
            finally:
                self._live = None

    def ask(self, prompt: str) -> str:
        """Raises `EOFError` when input ends."""
        try:
            if not sys.stdin:
                raise EOFError
            line = clean(input(prompt)).strip()
        except (EOFError, KeyboardInterrupt):
            self.say()
            raise
        if not self.is_typed_at:
            self.say(line if line.isprintable() else ascii(line))
        return line
