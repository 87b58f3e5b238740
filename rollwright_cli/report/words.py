"""The words and figures in which the tables and the pages both put what the AI found."""

from collections.abc import Sequence

from rollwright import (
    Candidate,
    CubeAction,
    CubeAnalysis,
    CubeMistake,
    Ending,
    Game,
    Grade,
    PlayerSummary,
    Verdict,
)

ABOUT_PR = "The error rate is the loss per decision, and PR is 500 times that: lower is better."

CUBE_ACTIONS = {
    CubeAction.CUBE_ACTION_NO_DOUBLE: "no double",
    CubeAction.CUBE_ACTION_DOUBLE_TAKE: "double, take",
    CubeAction.CUBE_ACTION_DOUBLE_PASS: "double, pass",
    CubeAction.CUBE_ACTION_TOO_GOOD: "too good to double",
    CubeAction.CUBE_ACTION_NO_DOUBLE_BEAVER: "no double, beaver",
    CubeAction.CUBE_ACTION_DOUBLE_BEAVER: "double, beaver",
}
HOW_WON = {
    Ending.ENDING_RESIGNED: " by resignation",
    Ending.ENDING_DROPPED: " on a dropped double",
    Ending.ENDING_FORFEIT: " by forfeit",
    Ending.ENDING_TIMEOUT: " on time",
}


def roll_text(dice: Sequence[int]) -> str:
    return "-".join(map(str, dice))


def points(count: int) -> str:
    return "1 point" if count == 1 else f"{count} points"


def is_mistake(verdict: Verdict) -> bool:
    return verdict.grade > Grade.GRADE_GOOD


def grade_name(value: Grade.ValueType) -> str:
    return Grade.Name(value).removeprefix("GRADE_").lower() if value else ""


def grade(verdict: Verdict) -> str:
    return "forced" if verdict.forced else grade_name(verdict.grade)


def roll(verdict: Verdict) -> str:
    return roll_text(verdict.game.dice)


def action(verdict: Verdict, candidate: Candidate) -> str:
    return move_name(candidate, verdict.HasField("cube"))


def move_name(candidate: Candidate, cube_decision: bool) -> str:
    """With the cube, a roll is the choice not to double."""
    notation = candidate.move.notation
    return "no double" if notation == "roll" and cube_decision else notation


def main_reason(verdict: Verdict) -> str:
    """The code under which a mistake is filed. For the cube, it is the kind of mistake."""
    if verdict.cube_mistake:
        return CubeMistake.Name(verdict.cube_mistake).removeprefix("CUBE_MISTAKE_").lower()
    return verdict.played.reasons[0].code if verdict.played.reasons else ""


def stakes(game: Game) -> str:
    """The score, for the player to act. The board shows the cube."""
    if not game.HasField("backgammon"):
        return ""
    table = game.backgammon
    if not (length := table.options.match_length):
        return "For money." if table.options.gammons else ""
    own, other = (length - table.scores[each] for each in (game.player, 1 - game.player))
    return f"You need {own}, and they need {other}{', Crawford' * table.crawford_game}."


def anchor(verdict: Verdict) -> str:
    return f"g{verdict.game_index + 1}-t{verdict.turn_index + 1}-{verdict.game.phase}"


def prospects(candidate: Candidate, player: int) -> list[str]:
    about = [f"wins {candidate.win_probabilities[player]:.1%}"]
    if candidate.gammon_probabilities:
        about.append(f"gammons {candidate.gammon_probabilities[player]:.1%}")
    if candidate.HasField("equity"):
        about.append(f"equity {candidate.equity:+.3f}")
    return about


def cube_equities(cube: CubeAnalysis) -> dict[str, float]:
    equities = {
        "No double": cube.no_double,
        "Double, take": cube.double_take,
        "Double, pass": cube.double_pass,
    }
    if cube.HasField("double_beaver"):
        equities["Double, beaver"] = cube.double_beaver
    return equities


def luck(verdict: Verdict) -> str:
    return f"{verdict.luck:+.3f}" if verdict.HasField("luck") else ""


def ratings(player: PlayerSummary, has_cube: bool) -> dict[str, str]:
    """A dash, and not a perfect 0, where there was nothing to decide."""
    rated = {"PR": (player.pr, player.decisions)}
    if has_cube:
        rated["Checker PR"] = player.checker_pr, player.checker_decisions
        rated["Cube PR"] = player.cube_pr, player.cube_decisions
    return {name: f"{pr:.1f}" if count else "-" for name, (pr, count) in rated.items()}


def figures(player: PlayerSummary, has_cube: bool) -> dict[str, str]:
    shown = ratings(player, has_cube) | {
        "Error rate": f"{player.error_rate:.4f}",
        "Decisions": str(player.decisions),
        "Total loss": f"{player.total_loss:.3f}",
        "Doubtful": str(player.doubtful),
        "Errors": str(player.errors),
        "Blunders": str(player.blunders),
    }
    if has_cube:
        shown["Missed doubles"] = str(player.missed_doubles)
        shown["Wrong doubles"] = str(player.wrong_doubles)
        shown["Wrong takes"] = str(player.wrong_takes)
        shown["Wrong passes"] = str(player.wrong_passes)
    if player.HasField("match_chances_lost"):
        shown["Match chances lost"] = f"{player.match_chances_lost:.1%}"
    shown["Luck"] = f"{player.luck:+.3f}"
    if player.HasField("result"):
        shown["Result"] = f"{player.result:g}"
        shown["Result without luck"] = f"{player.luck_adjusted_result:.2f}"
    return shown
