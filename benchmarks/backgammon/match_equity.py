"""Our match equity table against GNU Backgammon's default, up to 25-away. Takes seconds."""

from benchmarks.report import exit_by_targets, print_table, verdict
from harness.match_equity import MAX_GAP, MAX_RATIO, differences, tables


def main():
    rows = []
    for name, pair in tables().items():
        gaps, ratios = differences(*pair)
        met = gaps.max() <= MAX_GAP and ratios.max() <= MAX_RATIO
        figures = [f"{100 * gaps.mean():.2f}", f"{100 * gaps.max():.2f}", f"{ratios.max():.3f}"]
        rows.append([name, *figures, verdict(f"{100 * MAX_GAP:g} and {MAX_RATIO}", met)])
    print_table(["Scores", "Mean gap (points)", "Largest gap", "Largest ratio", "Target"], rows)
    exit_by_targets()


if __name__ == "__main__":
    main()
