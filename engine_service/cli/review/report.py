"""A review as one HTML page, which has no script and loads nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec

from engine_service.cli.review.findings import (
    Findings,
    action,
    figures,
    grade,
    is_mistake,
    luck,
    roll,
)
from engine_service.cli.review.markup import Content, Markup, points, svg, tag
from rollwright.v1.ai_pb2 import Candidate, Verdict

_HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)
_ABOUT = ("Event", "Round", "Site", "EventDate")
_WIDTH, _HEIGHT, _LEFT, _MARGIN = 960, 220, 44, 22


def report(findings: Findings) -> str:
    by_game = defaultdict(list)
    for verdict in findings.verdicts:
        by_game[verdict.game_index].append(verdict)
    title = " v ".join(findings.names)
    style = Markup(files(__package__).joinpath("report.css").read_text(encoding="utf-8"))
    about = [findings.title, *(h.value for h in findings.record.headers if h.key in _ABOUT)]
    body = tag(
        "main",
        "",
        tag("h1", "", title),
        tag("p", "quiet", " · ".join(filter(None, about))),
        tag("div", "players", _players(findings)),
        [_game(findings, index, by_game[index]) for index in range(len(findings.record.games))],
        tag("footer", "quiet", findings.method, " The error rate is the loss per decision."),
    )
    head = tag("head", "", _HEAD, tag("title", "", f"Review: {title}"), tag("style", "", style))
    return f"<!doctype html>\n{tag('html', '', head, tag('body', '', body), lang='en')}\n"


def _name(findings: Findings, player: int) -> Markup:
    return tag("bdi", f"name p{player}", findings.names[player])


def _players(findings: Findings) -> Iterator[Markup]:
    for player, summary in enumerate(findings.summary.players):
        score = tag("span", "score", str(findings.final_scores[player]), title="Score")
        cells = [
            tag("div", "", tag("dt", "", label), tag("dd", "", value))
            for label, value in figures(summary).items()
        ]
        heading = tag("h2", "", _name(findings, player), score)
        yield tag("section", "card", heading, tag("dl", "", cells))


def _game(findings: Findings, index: int, verdicts: Sequence[Verdict]) -> Markup:
    score = "\N{EN DASH}".join(map(str, findings.record.games[index].scores))
    about = f"From {score}. " * (len(findings.record.games) > 1) + findings.outcome(index)
    content: list[Content] = [tag("h2", "", f"Game {index + 1} ", tag("small", "quiet", about))]
    if verdicts:
        legend = [_name(findings, player) for player in range(len(findings.names))]
        caption = tag("figcaption", "", tag("strong", "", "Chance of winning"), legend)
        content.append(tag("figure", "card", caption, _plot(findings, verdicts)))
        content += [_mistake(findings, verdict) for verdict in verdicts if is_mistake(verdict)]
        content.append(_all_decisions(findings, verdicts))
    return tag("section", "game", content)


def _anchor(verdict: Verdict) -> str:
    return f"g{verdict.game_index + 1}-t{verdict.turn_index + 1}-{verdict.game.phase}"


def _plot(findings: Findings, verdicts: Sequence[Verdict]) -> Markup:
    """Each player's chance after every decision. A mistake is a dot that links to its boards."""

    def place(index: int, chance: float) -> tuple[float, float]:
        x = _LEFT + (_WIDTH - _LEFT - 12) * index / max(len(verdicts) - 1, 1)
        return x, _HEIGHT - _MARGIN - (_HEIGHT - _MARGIN - 12) * chance

    parts = []
    for percent in range(0, 101, 25):
        _, y = place(0, percent / 100)
        parts.append(tag("line", "grid", x1=_LEFT, x2=_WIDTH - 12, y1=y, y2=y))
        parts.append(tag("text", "axis", f"{percent}%", x=_LEFT / 2 - 2, y=y))
    for index in range(0, len(verdicts), len(verdicts) // 10 + 1):
        turn = f"{'turn ' * (not index)}{verdicts[index].turn_index + 1}"
        parts.append(tag("text", "axis", turn, x=place(index, 0)[0], y=_HEIGHT - 7))
    for player in range(len(findings.names)):
        line = [place(i, v.played.win_probabilities[player]) for i, v in enumerate(verdicts)]
        parts.append(tag("polyline", f"chance p{player}", points=points(line)))
    for index, verdict in enumerate(verdicts):
        if is_mistake(verdict):
            x, y = place(index, verdict.played.win_probabilities[verdict.player])
            hint = f"Turn {verdict.turn_index + 1}: {grade(verdict)}, {verdict.loss:.3f}"
            dot = tag("circle", f"dot {grade(verdict)}", tag("title", "", hint), cx=x, cy=y, r=6)
            parts.append(tag("a", "", dot, href=f"#{_anchor(verdict)}"))
    return svg("plot", "Each player's chance of winning, turn by turn", _WIDTH, _HEIGHT, parts)


def _mistake(findings: Findings, verdict: Verdict) -> Markup:
    heading = tag(
        "h3",
        "",
        tag("span", f"badge {grade(verdict)}", grade(verdict)),
        _name(findings, verdict.player),
        tag("span", "quiet", f"turn {verdict.turn_index + 1}", _rolling(verdict)),
        tag("span", "loss", f"\N{MINUS SIGN}{verdict.loss:.3f}"),
    )
    drawing = f"{__package__}.{findings.game}_board"
    draw = import_module(drawing).board if find_spec(drawing) else lambda *_: tag("div", "")
    played = _caption("Played", verdict, verdict.played)
    best = _caption("Best", verdict, verdict.best)
    first = draw(verdict.game, verdict.played.move)
    if verdict.game.dice and verdict.played.move.dice:
        halves = [
            tag("figure", "played", first, played),
            tag("figure", "best", draw(verdict.game, verdict.best.move), best),
        ]
    else:
        words = tag("figure", "played", played), tag("figure", "best", best)
        halves = [first, tag("div", "words", words, _cube(verdict))]
    position = tag("code", "quiet", verdict.game.position)
    return tag(
        "article", "card", heading, tag("div", "halves", halves), position, id=_anchor(verdict)
    )


def _rolling(verdict: Verdict) -> str:
    return f", rolling {roll(verdict)}" if verdict.game.dice else ""


def _caption(label: str, verdict: Verdict, candidate: Candidate) -> Markup:
    player = verdict.player
    about = [f"wins {candidate.win_probabilities[player]:.1%}"]
    if candidate.gammon_probabilities:
        about.append(f"gammons {candidate.gammon_probabilities[player]:.1%}")
    if candidate.HasField("equity"):
        about.append(f"equity {candidate.equity:+.3f}")
    move = tag("strong", "", action(verdict, candidate))
    return tag("figcaption", "", tag("b", "", label), move, tag("span", "quiet", " · ".join(about)))


def _cube(verdict: Verdict) -> Content:
    if not verdict.HasField("cube"):
        return ""
    equities = {
        "No double": verdict.cube.no_double,
        "Double, take": verdict.cube.double_take,
        "Double, pass": verdict.cube.double_pass,
    }
    rows = [
        tag("tr", "", tag("td", "", label), tag("td", "figure", f"{equity:+.3f}"))
        for label, equity in equities.items()
    ]
    return tag("table", "", rows)


def _all_decisions(findings: Findings, verdicts: Sequence[Verdict]) -> Markup:
    headings = [tag("th", "", text) for text in ("Turn", "Player", "Roll", "Played", "Best", "")]
    rows = [tag("tr", "", headings, [tag("th", "figure", text) for text in ("Loss", "Luck")])]
    for verdict in verdicts:
        badge = tag("a", f"badge {grade(verdict)}", grade(verdict), href=f"#{_anchor(verdict)}")
        cells = (
            str(verdict.turn_index + 1),
            _name(findings, verdict.player),
            roll(verdict),
            action(verdict, verdict.played),
            action(verdict, verdict.best) if verdict.loss else "",
            badge if is_mistake(verdict) else "",
        )
        numbers = f"{verdict.loss:.3f}" if verdict.loss else "", luck(verdict)
        row = [tag("td", "", cell) for cell in cells] + [tag("td", "figure", n) for n in numbers]
        rows.append(tag("tr", "", row))
    summary = tag("summary", "", f"All {len(verdicts)} moves")
    return tag("details", "card", summary, tag("table", "", rows))
