"""Tables of the stored trial of the default strategy."""

from benchmarks.report import mean_and_error, print_table
from studies import Runs, load
from studies.strategy_runs import best_at
from studies.strategy_trial import CONTESTS, Contest


def label(side: tuple[str, int]) -> str:
    return f"{side[0]} at {side[1]:,}"


def scores(runs: Runs, contests: list[Contest]) -> None:
    """A row for each task, and a column for each side of these contests."""
    sides = sorted({side for contest in contests for side in (contest.ours, contest.theirs)})
    rows = (
        [task, *(mean_and_error(best_at(runs, task, *side)) for side in sides)]
        for task in contests[0].tasks
    )
    print_table(["Task", *map(label, sides)], rows)


def main() -> None:
    runs = load("strategy_trial")
    rows = (
        [
            label(c.ours),
            label(c.theirs),
            f"{len(c.reached(runs))} of {len(c.tasks)}",
            ", ".join(c.lost(runs)) or "none",
        ]
        for c in CONTESTS
    )
    print_table(["Ours", "Against", "Level or ahead", "Clearly behind on"], rows)
    for key in dict.fromkeys((c.ours[0], c.tasks) for c in CONTESTS):
        scores(runs, [c for c in CONTESTS if (c.ours[0], c.tasks) == key])
