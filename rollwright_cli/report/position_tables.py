"""An analysis or a rollout of one position, in the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.text import Text

from rollwright import (
    AnalysePositionResponse,
    Candidate,
    RollAnalysis,
    RolloutResponse,
)
from rollwright_cli.report import words
from rollwright_cli.report.tables import Row, graded, table

Judged = AnalysePositionResponse | RolloutResponse


def analysis_tables(analysis: AnalysePositionResponse, level: int) -> Group:
    parts = list(decision_tables(analysis))
    if analysis.rolls:
        parts.append(_rolls(analysis.rolls, analysis.game.player))
    caveat = " A time limit cut the search short." * analysis.cut_short
    return Group(*parts, Text(f"Judged at level {level}.{caveat}{_key(analysis)}", "dim"))


def rollout_tables(rollout: RolloutResponse, running: bool = False) -> Group:
    done, total = rollout.trials, rollout.total_trials
    trials = f"{done:,} trials" if done == total else f"{done:,} of {total:,} trials"
    if turns := rollout.truncate_turns:
        trials += f", truncated at {turns} turn{'s' * (turns > 1)}"
    note = f"{trials}, seed {rollout.seed}. SE is the standard error.{_key(rollout)}"
    bar = [ProgressBar(total, done, width=40)] if running else []
    return Group(*decision_tables(rollout), Text(note, "dim"), *bar)


def _key(judged: Judged) -> str:
    return " > marks a move that you named." if judged.named else ""


def decision_tables(judged: Judged, numbered: bool = False) -> Iterator[RenderableType]:
    rows = [_candidate(judged, index) for index in range(len(judged.candidates))]
    yield table([{"#": str(at), **row} for at, row in enumerate(rows, 1)] if numbered else rows)
    whys = {
        reason.text: None
        for index, candidate in enumerate(judged.candidates)
        if not index or index in judged.named
        for reason in candidate.reasons
    }
    if whys:
        yield table([{"Why": why} for why in whys])
    if judged.HasField("cube"):
        equities = words.cube_equities(judged.cube).items()
        yield table([{"": action, "Equity": f"{equity:+.3f}"} for action, equity in equities])
        proper = words.CUBE_ACTIONS[judged.cube.proper_action]
        yield Text.assemble("Proper cube action: ", (proper, "bold"), ".\n")


def _candidate(judged: Judged, index: int) -> Row:
    candidate, is_rollout = judged.candidates[index], isinstance(judged, RolloutResponse)
    name = words.move_name(candidate, judged.HasField("cube"))
    mark = "> " if index in judged.named else "  " * bool(judged.named)
    row: dict[str, str | Text] = {"Move": Text(mark + name, "" if index else "bold")}
    row |= _prospects(candidate, judged.game.player)
    if is_rollout:
        error = candidate.standard_error
        row["SE"] = f"{error:.3f}" if candidate.HasField("equity") else f"{error:.1%}"
    row["Loss"] = f"{candidate.loss:.3f}" if index else ""
    row["Grade"] = graded(words.grade_name(candidate.grade)) if index else ""
    row |= {"Trials": f"{candidate.trials:,}"} if is_rollout else {"Depth": str(candidate.depth)}
    return row


def _prospects(candidate: Candidate, player: int) -> dict[str, str]:
    figures = {"Win": f"{candidate.win_probabilities[player]:.1%}"}
    if gammons := candidate.gammon_probabilities:
        figures |= {"Win G": f"{gammons[player]:.1%}", "Lose G": f"{gammons[1 - player]:.1%}"}
    if candidate.HasField("equity"):
        figures["Equity"] = f"{candidate.equity:+.3f}"
    return figures


def _rolls(rolls: Sequence[RollAnalysis], decider: int) -> Group:
    """The temperature map, from the best roll to the worst."""

    def value(roll: RollAnalysis) -> float:
        best = roll.best
        return best.equity if best.HasField("equity") else best.win_probabilities[best.move.player]

    rows = [
        {
            "Roll": words.roll_text(roll.dice),
            "Best": roll.best.move.notation,
            **_prospects(roll.best, roll.best.move.player),
        }
        for roll in sorted(rolls, key=value, reverse=True)
    ]
    is_own = rolls[0].best.move.player == decider
    title = "Each roll" if is_own else "The next player's rolls after the best move, as they see it"
    return Group(Text(title, "bold"), table(rows))
