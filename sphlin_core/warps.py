"""What a model sees in place of the raw values: y made safe, warped and standardized."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Array, require_positive
from .gp import GP


def standardize(y: Array) -> Array:
    """Give y mean 0 and std 1, with a stand-in for each failed value. One must have succeeded."""
    y = fill_failures(y)
    y = y / (abs(y).max() or 1)
    if np.ptp(y) < 1e-14:  # constant but for round-off, which must not be blown up
        return np.zeros_like(y)
    # A fit amplifies round-off. Dropping digits far below the noise floor makes the search the
    # same in any units.
    return ((y - y.mean()) / y.std(ddof=1)).round(6)


def fill_failures(y: Array) -> Array:
    """Take each failure for the worst success. Left out, it would leave the model as keen."""
    good = np.isfinite(y)
    return np.where(good, y, y[good].min())


def in_magnitudes(y: Array, n_design: int) -> Array:
    """y on a logarithmic scale, if its first `n_design` values spread over orders of magnitude.

    Those come from all over the box. A search's later values crowd together whatever the scale.
    """
    design = y[:n_design][np.isfinite(y[:n_design])]
    if len(design) < 5 or not ((design > 0).all() or (design < 0).all()):
        return y
    sizes = np.sort(np.log10(abs(design)))
    small, middling, large = sizes[[len(sizes) // 10, len(sizes) // 2, -1 - len(sizes) // 10]]
    if min(middling - small, large - middling) < 1.5:  # one wide gap alone is a penalty
        return y
    # The logarithm of |y|, but bent far below the smallest size, to pass through zero in order.
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.sign(y) * np.logaddexp(0, np.log(abs(y)) - np.log(10) * (sizes[0] - 20))


def tame(y: Array) -> Array:
    """Pull in the values that would take up the whole standard deviation.

    The result is scaled into [-1, 1], and a failure becomes the worst value in it.
    """
    good = np.isfinite(y)
    if not good.any():
        return np.zeros_like(y)
    y = np.where(good, y, np.nan) / (abs(y[good]).max() or 1)
    ranked = np.sort(y[good])[::-1]
    N = len(ranked)

    # A lone value far above the rest may be a discovery. If none of the model's next ten points
    # has come near it, it is taken for a false reading.
    tested = N >= 40 and np.nanargmax(y) < len(y) - 10
    if tested and ranked[0] - ranked[1] > 3 * (ranked[1] - ranked[3 * N // 4]) > 0:
        y[np.nanargmax(y)], ranked = ranked[N // 2], ranked[1:]

    # A penalty shows as a cliff, however many points have earned it. Below that, all are failures.
    depth = ranked[0] - ranked
    cliffs = np.flatnonzero((depth[1:] > 100 * depth[:-1]) & (depth[:-1] > 0))
    if len(cliffs := cliffs[cliffs >= max(3, N // 10)]):
        ranked = ranked[: cliffs[0] + 1]

    # A few bad readings lie beyond Tukey's outer fence, three interquartile ranges down.
    high, low = ranked[len(ranked) // 4], ranked[3 * len(ranked) // 4]
    worst = max(ranked[-1], low - 3 * (high - low)) if high > low else ranked[-1]
    return np.where(good, y, worst).clip(worst, ranked[0])


@dataclass(frozen=True)
class Warp:
    """y -> -log(r + offset * median r), where r = max y - y is the distance from the best.

    A small `offset` stretches the differences among good values, and a large one changes nothing.
    A `mirrored` warp measures r from the worst value, and so reins in the best ones.
    """

    offset: float
    mirrored: bool = False

    def __post_init__(self) -> None:
        require_positive("offset", self.offset)

    def __call__(self, y: Array) -> tuple[Array, float]:
        """The warped and standardized y, and the log of that map's Jacobian. y must vary."""
        r = y - y.min() if self.mirrored else y.max() - y
        median = np.sort(r[r > 0])[np.count_nonzero(r) // 2]
        logs = np.log(r / median + self.offset)
        # The slope at each point is 1 / (r + offset * median), over the std of the logarithms.
        log_jacobian = -logs.sum() - len(y) * np.log(median * logs.std())
        return standardize(logs if self.mirrored else -logs), float(log_jacobian)


#: The first is all but a straight line.
WARPS = (Warp(30), Warp(1), Warp(0.1), Warp(0.001), Warp(0.1, mirrored=True))


def screen_warps(warps: Sequence[Warp], gp: GP, U: Array, y: Array) -> Warp:
    """The warp under which y, as it was before warping, has the highest evidence.

    All are judged by the one `gp`, before any fit, so that this costs less than a fit does.
    Each gets the overall scale that suits it best, which leaves -(N / 2) log(r' C^-1 r) of the
    evidence. The Jacobian makes densities of different warped values comparable.
    """
    gp = replace(gp, noise_variance=0.05)  # an unfitted model misses part of the signal

    def score(warp: Warp) -> float:
        warped, log_jacobian = warp(y)
        solver = gp.condition_unchecked(U, warped).solver
        misfit = (warped - solver.mean) @ solver.alpha
        return log_jacobian - len(y) * np.log(misfit) / 2

    return max(warps, key=score)
