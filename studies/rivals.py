"""Four rivals of vanilla BO, each cut down to its bet about f. The fifth is in `turbo.py`.

A search is a generator without end, which yields a point of [-1, 1]^D and its value at each step.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from sphlin_core import GP, RBF, Kernel, LogEI, Optimizer, Posterior, Schedule, quick
from sphlin_core.arrays import Array
from sphlin_core.gp import KernelPosterior
from sphlin_core.maximizers import default_maximizer
from sphlin_core.models import around
from sphlin_core.warps import standardize

Function = Callable[[Array], float | Array]
Decoder = Callable[[Array], Array]
Search = Iterator[tuple[Array, float]]


# Random embeddings and latent spaces: search a small box, and decode its points.


def search_through(f: Function, decode: Decoder, d: int, n_init: int, seed: int) -> Search:
    """Vanilla BO on u -> f(decode(u)), over the small box [-1, 1]^d."""
    optimizer = Optimizer([(-1, 1)] * d, "vanilla", seed, n_init=n_init, strategy="published")
    while True:
        U = optimizer.ask(1)
        x = decode(U[0])
        value = float(f(x))
        optimizer.tell(U, [value])
        yield x, value


def random_decoder(D: int, d: int, rng: np.random.Generator) -> Decoder:
    """HeSBO's embedding: each x_i copies a random one of the d numbers, with a random sign."""
    source, sign = rng.integers(d, size=D), rng.choice([-1.0, 1.0], D)
    return lambda u: sign * u[source]


def smooth_examples(D: int, rng: np.random.Generator, curves: int = 1, M: int = 500) -> Array:
    """Designs (M, D) to learn from. Each interleaves `curves` smooth sequences: two make a path."""
    along = np.linspace(-1, 1, D // curves)[:, None]
    draws = GP(RBF(0.5, output_scale=0.25)).sample(along, M * curves, rng)
    return draws.reshape(M, curves, -1).transpose(0, 2, 1).reshape(M, D).clip(-1, 1)


def learned_decoder(examples: Array, d: int) -> Decoder:
    """The mean of `examples` (M, D), plus up to three stds along each of d principal axes."""
    mean = examples.mean(axis=0)
    _, lengths, axes = np.linalg.svd(examples - mean, full_matrices=False)
    axes *= np.sign(axes @ examples[0])[:, None]  # or each sign would be LAPACK's choice
    steps = 3 * lengths[:d, None] / np.sqrt(len(examples)) * axes[:d]
    return lambda u: (mean + u @ steps).clip(-1, 1)


# Sparse priors and additive models: search the whole box, with another model.


def search_with(
    f: Function,
    X: Array,
    fit: Callable[[Array, Array], GP],
    pick: Callable[[Posterior, np.random.Generator], Array],
    seed: int,
) -> Search:
    """The loop of BO from the first points X. It refits on the core's schedule."""
    rng, y, fitted = np.random.default_rng(seed), np.array([f(x) for x in X]), 0
    yield from zip(X, y, strict=True)
    while True:
        if (due := Schedule().last_refit(len(y))) > fitted:
            gp, fitted = fit(X, standardize(y)), due
        x = pick(gp.condition(X, standardize(y)), rng)
        X, y = np.vstack([X, x]), np.append(y, f(x))
        yield x, y[-1]


@dataclass(frozen=True)
class Sparse:
    """SAASBO's prior: each rho = 1 / lengthscale^2 is half-Cauchy, with scale tau.

    It is stated on [0, 1]^D, so on our box rho = (2 / lengthscale)^2. The density is that of rho.
    """

    tau: float

    def log_density(self, x: Array) -> Array:
        return np.log(2 / (np.pi * self.tau)) - np.log1p((4 / x**2 / self.tau) ** 2)

    def log_density_grad(self, x: Array) -> Array:
        return 4 / x / (1 + (self.tau * x**2 / 4) ** 2)


def left_out_score(gp: GP, X: Array, y: Array) -> float:
    """The log density of each y given all the others, summed, up to a constant."""
    posterior = KernelPosterior(gp, X, y)
    precision = posterior.solver.C.solve(np.eye(len(y))).diagonal()
    return float(np.sum(np.log(precision) - posterior.solver.alpha**2 / precision) / 2)


def fit_sparse(X: Array, y: Array, taus: Iterable[float] = (0.1, 0.01, 0.001)) -> GP:
    """A MAP fit for each tau. The best at predicting left-out points wins."""
    D, fits = X.shape[1], []
    for tau in taus:
        model = around(RBF(np.full(D, 2 / np.sqrt(tau))), D, Sparse(tau))
        fits.append(model.fit(X, y, quick()).gp)
    return max(fits, key=lambda gp: left_out_score(gp, X, y))


def pick_by_log_ei(posterior: Posterior, rng: np.random.Generator) -> Array:
    """The next point, as vanilla BO chooses it."""
    maximizer = default_maximizer(posterior.gp.kernel, LogEI(), unabridged=False)
    return maximizer(LogEI().on(posterior), rng)[0]


class Additive(Kernel):
    """The mean of D kernels, each an RBF on one coordinate."""

    def terms(self, Z1: Array, Z2: Array) -> Iterator[Array]:
        """Each coordinate's share (N1, N2) of the kernel."""
        for a, b in zip(Z1.T, Z2.T, strict=True):
            yield np.exp(-0.5 * (a[:, None] - b) ** 2) / Z1.shape[1]

    def pair(self, Z1: Array, Z2: Array) -> Array:
        return sum(self.terms(Z1, Z2), np.zeros((len(Z1), len(Z2))))

    def variance(self, Z: Array) -> Array:
        return np.ones(len(Z))


def fit_additive(X: Array, y: Array) -> GP:
    """Of twelve pairs of a lengthscale and a noise variance, that of highest evidence."""
    gps = [GP(Additive(ell), s2, None) for ell in (0.2, 0.4, 0.8, 1.6) for s2 in (1e-4, 1e-2, 0.3)]
    return max(gps, key=lambda gp: gp.condition(X, y).log_evidence())


def term_posteriors(posterior: Posterior, grid: Array) -> Iterator[tuple[Array, Array]]:
    """For each coordinate i, the mean and std of the term f_i at column i of `grid` (M, D)."""
    assert isinstance(posterior, KernelPosterior) and isinstance(posterior.kernel, Additive)
    for K in posterior.kernel.terms(grid * posterior.scales, posterior.Z):
        explained = np.sum(posterior.solver.C.whiten(K.T) ** 2, axis=0)
        yield K @ posterior.solver.alpha, np.sqrt(np.maximum(1 / grid.shape[1] - explained, 0))


def pick_by_terms(posterior: Posterior, rng: np.random.Generator, beta: float = 1.0) -> Array:
    """Add-GP-UCB: each coordinate maximizes the UCB of its own term, among 64 random values."""
    grid = rng.uniform(-1, 1, (64, posterior.X.shape[1]))
    best = [np.argmax(mean + beta * std) for mean, std in term_posteriors(posterior, grid)]
    return grid[best, np.arange(len(best))]
