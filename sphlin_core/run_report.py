"""One figure that says how a run is going: ``run_report(optimizer)``."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, PercentFormatter

from .arrays import Array
from .diagnostics import boundary_share, coverage, cross_validate, r_squared
from .optimizer import History, Optimizer
from .palette import BLUE, GREY, INK, SKY, STYLE, VERMILION, WIDTH

__all__ = ["run_report"]

MARGIN = 0.05  # on [-1, 1]: a uniform point has this share of its coordinates "near a bound"
NAMED = 8  # how many parameters get a row of their own


def plot_progress(ax: Axes, optimizer: Optimizer, value_name: str) -> None:
    """Every value, the best so far, and a cross along the top for each failure."""
    history = optimizer.history
    steps, failed = np.arange(1, len(history) + 1), history.failed
    ax.plot(steps[~failed], history.y[~failed], ".", color=SKY)
    ax.step(steps, history.best_so_far, where="post", color=BLUE)
    top = ax.get_xaxis_transform()
    ax.plot(steps[failed], np.full(failed.sum(), 0.98), "x", color=VERMILION, ms=4, transform=top)
    ax.margins(y=0.1)
    ax.set_ylabel(value_name, parse_math=False)
    ax.set_title(f"Progress: best {history.best_y:.3g}, {failed.sum()} failed (×)")


def plot_boundary(ax: Axes, optimizer: Optimizer) -> None:
    """The share of each point's coordinates that lie near a bound."""
    shares = boundary_share(optimizer.space.to_unit(optimizer.history.X), MARGIN)
    ax.plot(np.arange(1, len(shares) + 1), shares, ".", color=BLUE)
    ax.axhline(MARGIN, color=GREY, linestyle=":")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(ylim=(-0.03, 1.03), ylabel="parameters near a bound")
    ax.set_title("Boundary share (dotted: random)")


def plot_lengthscales(ax: Axes, optimizer: Optimizer) -> None:
    """The shortest lengthscales by name, and all the others together in one row."""
    space = optimizer.space
    fitted = np.broadcast_to(optimizer.posterior().gp.kernel.lengthscales, len(space.free))
    order = np.argsort(fitted, kind="stable")
    named, others = order[:NAMED], order[NAMED:]
    labels = [str(space.names[i]) if space.named else f"x[{i}]" for i in space.free[named]]
    ax.plot(fitted[named], np.arange(len(named)), "o", color=BLUE)
    if len(others):
        ax.plot(fitted[others], np.full(len(others), NAMED), "|", color=BLUE, ms=9, alpha=0.5)
        labels.append(f"{len(others)} more")
    start = np.median(optimizer.model.gp.kernel.lengthscales)
    ax.axvline(start, color=GREY, linestyle=":")
    # Long names tend to differ at their ends, so it is the middle that goes.
    rows = [label if len(label) <= 20 else f"{label[:9]}…{label[-10:]}" for label in labels]
    ax.set_yticks(range(len(rows)), rows, parse_math=False)
    low, high = min(fitted.min(), start) / 2, max(fitted.max(), start) * 2
    ax.set(xscale="log", xlim=(low, high), ylim=(len(rows) - 0.4, -0.6))
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=8))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    ax.grid(axis="y")
    ax.set(xlabel="lengthscale (dotted: before the fit)", title="Shortest lengthscales")


def plot_predictions(ax: Axes, history: History, mean: Array, variance: Array) -> None:
    """Cross-validated predictions against what was observed."""
    y, mean, variance = (values[~history.failed] for values in (history.y, mean, variance))
    ax.plot(y, mean, ".", color=BLUE)
    ends = [min(y.min(), mean.min()), max(y.max(), mean.max())]
    ax.plot(ends, ends, color=INK, linewidth=0.8)
    if np.ptp(y) == 0:
        title = "Every value is the same"
    else:
        covered = coverage(y, mean, variance)
        title = f"R² {r_squared(y, mean):.2f}; 95% intervals hold {covered:.0%}"
    ax.set(xlabel="observed", ylabel="predicted, held out", title=title)


def run_report(optimizer: Optimizer, value_name: str = "value") -> Figure:
    """Progress, boundary share, lengthscales, and predicted against observed values.

    It needs ten evaluations that succeeded, costs six fits, and does not change what the
    optimizer suggests next. It judges the model on the whole box, with y as you told it.
    Chapter 7 of the book says how to read it.
    """
    predictions = cross_validate(optimizer)
    with plt.rc_context(STYLE):
        fig, (top, bottom) = plt.subplots(2, 2, figsize=(WIDTH, 5.8))
        plot_progress(top[0], optimizer, value_name)
        plot_boundary(top[1], optimizer)
        design = min(optimizer.n_init, len(optimizer.history))
        for ax in top:
            ax.axvspan(0, design + 0.5, color=GREY, alpha=0.1)
            ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            ax.set_xlabel("evaluation (shaded: initial design)")
        plot_lengthscales(bottom[0], optimizer)
        plot_predictions(bottom[1], optimizer.history, *predictions)
    return fig
