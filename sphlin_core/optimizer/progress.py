"""A progress bar that needs no other package."""

import sys
import time

from .history import History


class ProgressBar:
    """One line on stderr, redrawn at most ten times a second."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.started = self.drawn = time.monotonic()

    def show(self, done: int, history: History) -> None:
        """Draw the bar after `done` evaluations."""
        now = time.monotonic()
        if done < self.total and now - self.drawn < 0.1:
            return
        self.drawn = now
        bar = ("#" * (24 * done // self.total)).ljust(24, "-")
        best = f"{history.best_y:.6g}" if history.eligible.any() else "none yet"
        line = f"\r[{bar}] {done}/{self.total}, {now - self.started:.0f} s, best {best:<12}"
        print(line, end="\n" if done == self.total else "", file=sys.stderr, flush=True)
