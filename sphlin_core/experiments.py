"""The minimal experiment: three fixed kernels and UCB, on a function of three coordinates.

Nothing is fitted. Each GP has mean zero, sees the raw y, and takes it to be all but exact.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from .acquisition import UCB, Surface
from .arrays import Array, require_count, require_memory, require_positive
from .diagnostics import boundary_share
from .features import Linear, SphericalLinear
from .gp import GP
from .kernels import RBF, Kernel
from .maximizers import Maximizer
from .objectives import Problem, three_active

N_ACTIVE = 3
N_INIT = 10
#: The source notebook's noise variance plus its jitter.
NOISE_VARIANCE = 1e-6 + 1e-9
#: With the hint, an inactive coordinate's lengthscale is this many times an active one's.
ORACLE = 100.0
#: The summary counts a coordinate as on the boundary when it is this close to -1 or 1.
MARGIN = 0.05


def minimal_kernels(D: int, ard: float | None = None) -> dict[str, Kernel]:
    """The three kernels, by name.

    Each gets lengthscales `ard` times longer on the inactive coordinates than on the active
    ones. The default is the source notebook's: the hint for the spherical kernel alone.
    """
    require_count("D", D, N_ACTIVE)
    others, spherical = (1.0, ORACLE) if ard is None else (ard, ard)
    require_positive("ard", spherical)

    def lengthscales(ratio: float) -> Array:
        return np.where(np.arange(D) < N_ACTIVE, 1.0, ratio)

    return {
        # The factor turns 10 everywhere (no ARD) into 1 and 100 (the hint).
        "rbf": RBF(10 / others**0.5 * lengthscales(others)),
        "linear": Linear(lengthscales(others), bias=1e-6),
        "spherical_linear": SphericalLinear(lengthscales(spherical), D**0.5, bias=0.1),
    }


@dataclass(frozen=True, eq=False)
class Run:
    """One model's evaluations in order, X (N, D) and y (N,). The first `N_INIT` are random."""

    X: Array
    y: Array
    #: Where in its pool each chosen point stood, if there was a pool.
    pool_index: tuple[int, ...] = field(default=(), repr=False)

    @property
    def chosen(self) -> Array:
        """The points that the model chose, (N - N_INIT, D)."""
        return self.X[N_INIT:]

    @property
    def best_so_far(self) -> Array:
        """The best value after each evaluation, (N,)."""
        return np.maximum.accumulate(self.y)

    @property
    def summary(self) -> dict[str, float]:
        """The best of all values, and three averages over the chosen points."""
        return {
            "best_y": float(self.y.max()),
            "mean_x_next_norm": float(np.linalg.norm(self.chosen, axis=1).mean()),
            "mean_x_next_linf": float(abs(self.chosen).max(axis=1).mean()),
            "mean_boundary_fraction": float(boundary_share(self.chosen, MARGIN).mean()),
        }


def first_points(D: int, seed: int) -> tuple[Array, np.random.Generator]:
    """The `N_INIT` uniform points that start every search, and the generator that drew them."""
    require_count("seed", seed, 0)
    rng = np.random.default_rng(seed)
    return rng.uniform(-1, 1, (N_INIT, D)), rng


def ucb_surface(kernel: Kernel, X: Array, y: Array, beta: float) -> Surface:
    """mean + beta * std as a function of x, for the zero-mean GP conditioned on X and y."""
    return UCB(beta).on(GP(kernel, NOISE_VARIANCE).condition(X, y))


def pool_search(
    f: Problem, kernels: Mapping[str, Kernel], seed: int, beta: float, pool: int, n_iter: int
) -> dict[str, Run]:
    """Let each kernel evaluate, `n_iter` times, the best by UCB of `pool` fresh uniform points.

    All kernels see the same pools, so a kernel's run does not depend on which others take part.
    """
    require_count("pool", pool)
    require_count("n_iter", n_iter)
    require_memory(5 * pool * f.D, "Use a smaller pool.")
    X, rng = first_points(f.D, seed)
    runs = {name: Run(X, f(X)) for name in kernels}
    for _ in range(n_iter):
        candidates = rng.uniform(-1, 1, (pool, f.D))
        for name, run in runs.items():
            best = int(ucb_surface(kernels[name], run.X, run.y, beta)(candidates).argmax())
            x = candidates[best]
            runs[name] = Run(np.vstack([run.X, x]), np.append(run.y, f(x)), (*run.pool_index, best))
    return runs


def climbing_search(
    f: Problem, kernel: Kernel, seed: int, beta: float, maximizer: Maximizer, n_iter: int
) -> Run:
    """`pool_search` for one kernel, with `maximizer` searching the whole box at each step."""
    require_count("n_iter", n_iter)
    X, rng = first_points(f.D, seed)
    y = f(X)
    for _ in range(n_iter):
        x = maximizer(ucb_surface(kernel, X, y, beta), rng)[0]
        X, y = np.vstack([X, x]), np.append(y, f(x))
    return Run(X, y)


def kernel_diagnostics(seed: int = 0, D: int = 100, ard: float | None = None) -> dict[str, float]:
    """The source notebook's four checks on `minimal_kernels(D, ard)`. They involve no search."""
    require_count("seed", seed, 0)
    rbf, linear, spherical = minimal_kernels(D, ard).values()
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (5000, D))
    variance = linear.diag(X)
    i, j = rng.integers(0, len(X), 2000), rng.integers(0, len(X), 2000)
    x = np.zeros((1, D))
    x[0, 0] = 0.5
    probes = np.tile(rng.uniform(-1, 1, D), (2, 1))
    probes[:, 0] = 0.52, -0.5  # x' agrees with x where it matters most, and x'' does not
    numbers = {
        # 1. The linear kernel's prior variance grows with |x|.
        "linear_corr_var_norm": np.corrcoef(variance, np.linalg.norm(X, axis=1))[0, 1],
        "linear_var_min": variance.min(),
        "linear_var_max": variance.max(),
        # 2. The spherical kernel's is 1 everywhere.
        "spherical_max_abs_diag_minus_1": abs(spherical.diag(X[:200]) - 1).max(),
        # 3. Random points are far apart.
        "mean_sq_dist": np.sum((X[i] - X[j]) ** 2, axis=1).mean(),
        "expected_sq_dist": 2 * D / 3,
        # 4. How much does each kernel notice a change in the first coordinate?
        **dict(zip(["k_rbf_xp", "k_rbf_xpp"], rbf(x, probes)[0], strict=True)),
        **dict(zip(["k_sph_xp", "k_sph_xpp"], spherical(x, probes)[0], strict=True)),
    }
    return {name: float(value) for name, value in numbers.items()}


@dataclass(frozen=True)
class MinimalExperiment:
    """The `Run` of each model by name, and the result of `kernel_diagnostics`."""

    runs: dict[str, Run]
    diagnostics: dict[str, float]

    @property
    def summary(self) -> dict[str, dict[str, float]]:
        """Each model's `Run.summary`."""
        return {name: run.summary for name, run in self.runs.items()}


def minimal_experiment(
    seed: int = 0, D: int = 100, beta: float = 2.0, pool: int = 20_000, n_iter: int = 40
) -> MinimalExperiment:
    """Maximize `three_active(D)` with each of `minimal_kernels(D)`, by `pool_search`.

    The defaults are those of the notebook "Spherical Linear GP for High-Dimensional BO: Minimal
    Reproduction". D must be at least 3.
    """
    kernels = minimal_kernels(D)
    runs = pool_search(three_active(D), kernels, seed, beta, pool, n_iter)
    return MinimalExperiment(runs, kernel_diagnostics(seed, D))
