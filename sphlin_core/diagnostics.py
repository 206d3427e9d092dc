"""Numbers that describe a search or a model."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from .arrays import Array, as_points, require_number, require_positive
from .gp import GP
from .kernels import Kernel
from .optimizer import Optimizer
from .surrogate import Surrogate
from .threads import blas_threads_for

FOLDS = 5


def boundary_share(X: ArrayLike, margin: float = 0.0) -> Array:
    """For each point of [-1, 1]^D, the share of its coordinates within `margin` of a bound.

    A margin of 0 counts those exactly at -1 or 1. A uniform point has expected share `margin`.
    """
    require_number("margin", margin, 0, 1)
    return np.mean(abs(np.asarray(X, dtype=float)) >= 1 - margin, axis=-1)


def otsd(X: ArrayLike) -> Array:
    """The observation travelling salesman distance of the first 1, 2, ..., N rows of X, (N,).

    It is the length of a short closed tour through the points, and grows fast when a search
    explores (Papenmeier et al., 2025). The shortest tour is out of reach, so each point joins
    the tour where it adds least. That gives an upper bound, in O(N^2 D) time.
    """
    X = as_points(X)
    lengths = np.zeros(len(X))
    tour, edges = np.array([0]), np.array([0.0])  # edge i leads from tour[i] to the next stop
    for n in range(1, len(X)):
        here = np.linalg.norm(X[:n] - X[n], axis=1)[tour]
        there = np.roll(here, -1)
        i = np.argmin(here + there - edges)
        tour = np.insert(tour, i + 1, n)
        edges = np.concatenate([edges[:i], [here[i], there[i]], edges[i + 1 :]])
        lengths[n] = edges.sum()
    return lengths


def _matching(**arrays: ArrayLike) -> list[Array]:
    values = {name: np.asarray(array, dtype=float) for name, array in arrays.items()}
    shapes = {name: array.shape for name, array in values.items()}
    if len(set(shapes.values())) > 1:
        raise ValueError(f"the shapes must agree; got {shapes}")
    return list(values.values())


def r_squared(y: ArrayLike, mean: ArrayLike) -> float:
    """1 - (squared error of `mean`) / (squared error of y's own average). Perfect is 1."""
    y, mean = _matching(y=y, mean=mean)
    if np.ptp(y) == 0:
        raise ValueError("R^2 is undefined when every y is the same")
    return float(1 - np.mean((y - mean) ** 2) / y.var())


def coverage(y: ArrayLike, mean: ArrayLike, variance: ArrayLike, level: float = 0.95) -> float:
    """The share of y inside its central Gaussian interval of probability `level`.

    If y is noisy, add the noise variance to `variance`.
    """
    require_number("level", level, 0, 1)
    y, mean, variance = _matching(y=y, mean=mean, variance=variance)
    return float(np.mean(abs(y - mean) <= ndtri((1 + level) / 2) * np.sqrt(variance)))


def information_gain(kernel: Kernel, X: ArrayLike, noise_variance: float) -> float:
    """log|I + K / noise_variance| / 2: the nats that observing at X would tell us about f."""
    require_positive("noise_variance", noise_variance)
    zeros = np.zeros(len(as_points(X)))
    # At y = 0 the evidence is -(log|K + s2 I| + N log 2 pi) / 2, so either solver will do.
    log_evidence = GP(kernel, noise_variance).condition(X, zeros).log_evidence()
    return -log_evidence - len(zeros) * float(np.log(2 * np.pi * noise_variance)) / 2


def cross_validate(optimizer: Optimizer) -> tuple[Array, Array]:
    """The predicted mean and variance (N,) of each y, in the user's units, noise included.

    Each evaluation is predicted by a model that never saw it. The hyperparameters are fitted
    afresh for each fold: with hundreds of them, a shared fit would flatter the model.
    """
    history = optimizer.history
    good = np.flatnonzero(~history.failed)
    if len(good) < 2 * FOLDS:
        raise ValueError(f"this needs {2 * FOLDS} evaluations that succeeded; got {len(good)}")
    sign = -1 if history.minimize else 1
    U, y = optimizer.space.to_unit(history.X), history.y
    mean, variance = np.full((2, len(y)), np.nan)
    for fold in range(FOLDS):
        test = good[fold::FOLDS]
        train = np.setdiff1d(np.arange(len(y)), test)
        with blas_threads_for(*U.shape):
            fresh = Surrogate(optimizer.model, optimizer.schedule)
            posterior = fresh.condition(U[train], sign * y[train])
            m, v = posterior.predict(U[test])
        # Undo the standardization, by matching the model's y to the user's.
        known = np.isfinite(y[train])
        ours, theirs = posterior.y[known], y[train][known]
        scale = sign * theirs.std() / (ours.std() or 1)
        mean[test] = theirs.mean() + scale * (m - ours.mean())
        variance[test] = scale**2 * (v + posterior.gp.noise_variance)
    return mean, variance
