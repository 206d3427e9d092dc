"""Print results as Markdown tables, a row as soon as it is measured."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import sem


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("\n|", " | ".join(header), "|")
    print("|---" * len(header) + "|", flush=True)
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)


def duration(seconds: float) -> str:
    """Three significant digits, in seconds or milliseconds."""
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{1000 * seconds:.3g} ms"


def ratio(numerator: float, denominator: float) -> str:
    times = numerator / denominator
    return f"{times:.0f}x" if times >= 10 else f"{times:.1f}x"


def mean_and_error(values: ArrayLike, like: ArrayLike | None = None) -> str:
    """The mean and its standard error, to two digits of the error of `like`, or of their own."""
    error = sem(values if like is None else like)
    decimals = max(0, 1 - int(np.floor(np.log10(error)))) if error > 0 else 2
    return f"{np.asarray(values).mean():z.{decimals}f} ± {sem(values):.{decimals}f}"


def megabytes(n_bytes: float) -> str:
    return f"{n_bytes / 1e6:.3g} MB" if n_bytes < 1e9 else f"{n_bytes / 1e6:.0f} MB"
