"""Mistakes as a deck of cards, in the text that Anki imports."""

import csv
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from html import escape
from io import StringIO

from rollwright import Move, Phase, Verdict
from rollwright_cli.report import words
from rollwright_cli.report.pages import picture

SUFFIXES = (".tsv", ".txt", ".csv")
"""Anki tells a text from a packed deck by the file's name."""

_HEADER = """\
#separator:tab
#html:true
#notetype:Basic
#deck:Rollwright
#guid column:1
#tags column:4
"""


def deck(mistakes: Iterable[Verdict]) -> str:
    """A position has one card, which a later import updates."""
    out = StringIO()
    rows = csv.writer(out, delimiter="\t", lineterminator="\n")
    for position, verdict in {each.game.position: each for each in mistakes}.items():
        guid = sha256(position.encode()).hexdigest()[:16]
        rows.writerow([guid, _front(verdict), _back(verdict), " ".join(_tags(verdict))])
    return _HEADER + out.getvalue()


def _kind(verdict: Verdict) -> str:
    if not verdict.HasField("cube"):
        return "play" if verdict.game.phase == Phase.PHASE_MOVE else "resignation"
    return "take" if verdict.game.phase == Phase.PHASE_RESPOND else "double"


def _tags(verdict: Verdict) -> list[str]:
    details = [f"class::{verdict.position_class}", f"reason::{words.main_reason(verdict)}"]
    return [_kind(verdict), words.grade(verdict), *(tag for tag in details if tag[-1] != ":")]


def _front(verdict: Verdict) -> str:
    question = {
        "play": f"Play {words.roll(verdict)}.",
        "double": "Double?",
        "take": "Take?",
        "resignation": "Accept the resignation?",
    }[_kind(verdict)]
    return _paragraphs(f"{words.stakes(verdict.game)} {question}".strip()) + _image(verdict)


def _back(verdict: Verdict) -> str:
    played, best = (words.action(verdict, each) for each in (verdict.played, verdict.best))
    return (
        f"<p><b>{escape(best)}</b></p>"
        + (_image(verdict, verdict.best.move) if _kind(verdict) == "play" else "")
        + _paragraphs(
            f"Played: {played}, which loses {verdict.loss:.3f}.",
            *(reason.text for reason in verdict.played.reasons),
        )
        + f"<small>{escape(verdict.game.position)}</small>"
    )


def _paragraphs(*texts: str) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def _image(verdict: Verdict, move: Move | None = None) -> str:
    data = b64encode(picture(verdict.game, move).encode()).decode()
    return f'<img src="data:image/svg+xml;base64,{data}">'
