"""Results as JSON, made of the API's own messages as its HTTP side writes them."""

import json
from collections.abc import Sequence

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from rollwright_cli.report.season import Season


def as_json(value: object) -> str:
    """Of a message, or of plain values that hold some."""
    return json.dumps(value, indent=2, default=_message)


def season_json(seasons: Sequence[Season], notes: Sequence[str]) -> str:
    games = {
        season.game: {
            "total": season.total,
            "files": [
                {
                    "file": entry.file,
                    "date": entry.day,
                    "opponents": entry.opponents,
                    "score": entry.score,
                    "opponentScore": entry.opponent_score,
                    "summary": entry.summary,
                }
                for entry in season.entries
            ],
            "byClass": [share._asdict() for share in season.by_class],
            "byReason": [share._asdict() for share in season.by_reason],
            "worst": [{"file": entry.file, "verdict": verdict} for entry, verdict in season.worst],
        }
        for season in seasons
    }
    first = seasons[0]
    return as_json({"player": first.player, "level": first.level, "games": games, "notes": notes})


def _message(message: Message) -> object:
    return MessageToDict(message, always_print_fields_with_no_presence=True)
