"""The one place where the library learns of a game."""

from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from rollwright_core.games.backgammon import game as backgammon
from rollwright_core.games.backgammon.state import Options as BackgammonOptions
from rollwright_core.games.entry import Entry
from rollwright_core.games.tandem import game as tandem
from rollwright_core.games.tandem.state import Options as TandemOptions

# A new game goes last, so that no other changes its place in `ListGames`.
_OURS = (
    Entry(
        backgammon.GAME,
        BackgammonOptions,
        "The race of 15 checkers and two dice, plain or with the cube and matches.",
        player="rollwright_core.ai.backgammon.player:Player",
        first_move=(
            "rollwright_core.ai.backgammon.first_move:compile_lookahead",
            "rollwright_core.ai.backgammon.first_move:compile_evaluator",
        ),
        measures="rollwright_core.analysis.backgammon:MEASURES",
        coach="rollwright_core.coach.backgammon:COACH",
        strengths="rollwright_core.strengths:BACKGAMMON",
        sequencer="rollwright_core.records.sequencing:BackgammonSequencer",
        formats=(
            "rollwright_core.records.formats.match_text:FORMAT",
            "rollwright_core.records.formats.sgf:FORMAT",
        ),
        drawing="rollwright_core.drawing.backgammon:board",
        encoding="rollwright_core.pettingzoo.backgammon:BackgammonEncoding",
    ),
    Entry(
        tandem.GAME,
        TandemOptions,
        "A race of pegs and elastic fences across a board of 25 x 25 holes.",
        players=range(2, 5),
        player="rollwright_core.ai.tandem.player:Player",
        measures="rollwright_core.analysis.tandem:MEASURES",
        coach="rollwright_core.coach.tandem:COACH",
        strengths="rollwright_core.strengths:TANDEM",
        sequencer="rollwright_core.records.sequencing:TandemSequencer",
        formats=("rollwright_core.records.formats.tandem_text:FORMAT",),
        drawing="rollwright_core.drawing.tandem:board",
        encoding="rollwright_core.pettingzoo.tandem:TandemEncoding",
    ),
)


def _with_installed_games() -> dict[str, Entry]:
    """Another package adds a game by an entry point that names its `Entry`."""
    entries = {entry.rules.name: entry for entry in _OURS}
    for point in sorted(entry_points(group="rollwright.games"), key=lambda point: point.name):
        entry: Entry = point.load()
        for name, other in entries.items():
            if entry.rules.name == name or entry.rules.code == other.rules.code:
                raise ImportError(f"the game in {point.value} has the name or the code of {name}")
        entries[entry.rules.name] = entry
    return entries


CATALOGUE = _with_installed_games()
GAMES = {name: entry.rules for name, entry in CATALOGUE.items()}


def parts(field: str) -> dict[str, Any]:
    """Import one part of `Entry`, for each game that has it."""
    named = {name: getattr(entry, field) for name, entry in CATALOGUE.items()}
    return {name: resolve_name(part) for name, part in named.items() if part}
