"""Three ways to maximize an acquisition over a box.

Each is called as `maximizer(surface, rng)` and returns points (M, D), best first. The runners-up
are there for when the winner has been evaluated before.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import fmin_l_bfgs_b

from .acquisition import Acquisition, Surface, Thompson
from .arrays import Array, require_count, require_memory
from .features import FeatureKernel, has_argmax
from .gp import FeaturePosterior, Posterior, Seed
from .kernels import Kernel

RUNNERS_UP = 32


def sobol(n: int, D: int, rng: Seed) -> Array:
    """The first n points of a scrambled Sobol sequence in [-1, 1]^D."""
    from scipy.stats import qmc  # slow to import, and not every user needs it

    if D > qmc.Sobol.MAXDIM:  # its tables end there, so join sequences in independent orders
        rng, half = np.random.default_rng(rng), D // 2
        return np.hstack([sobol(n, half, rng), rng.permutation(sobol(n, D - half, rng))])
    return 2 * qmc.Sobol(D, rng=rng).random_base2((n - 1).bit_length())[:n] - 1


def near_best(posterior: Posterior, n: int, sd: Array, rng: np.random.Generator) -> Array:
    """n perturbations of the best 5% of the data.

    Half of them move only about 20 coordinates, so that in high D some stay where the model
    still has a gradient.
    """
    leaders, D = posterior.leaders, len(sd)
    steps = sd * rng.standard_normal((n, D))
    steps[: n // 2] *= rng.random((n // 2, D)) < 20 / D
    return leaders[rng.integers(len(leaders), size=n)] + steps


def is_joint_draw(kernel: Kernel, acquisition: Acquisition) -> bool:
    """Whether the surface is a sample with no formula, which can be screened but not climbed."""
    return isinstance(acquisition, Thompson) and not isinstance(kernel, FeatureKernel)


@dataclass(frozen=True)
class Maximizer(ABC):
    """Screen `size` points spread over the box and `size_near_best` near the data, then climb."""

    size: int
    size_near_best: int

    def __post_init__(self) -> None:
        require_count("size", self.size)
        require_count("size_near_best", self.size_near_best, 0)

    def require_suited(self, kernel: Kernel, acquisition: Acquisition) -> None:  # noqa: B027
        """Refuse a kernel or an acquisition that this maximizer cannot work with."""

    def __call__(
        self, surface: Surface, rng: Seed, lower: ArrayLike = -1.0, upper: ArrayLike = 1.0
    ) -> Array:
        """Points of the box from `lower` to `upper`, in falling order of acquisition value."""
        rng, D = np.random.default_rng(rng), surface.posterior.X.shape[1]
        low, high = np.full(D, lower, dtype=float), np.full(D, upper, dtype=float)
        if not (np.isfinite(high - low) & (low <= high)).all():
            raise ValueError(f"the box must be finite, with lower <= upper; got {low}, {high}")
        require_memory(5 * (self.size + self.size_near_best) * D, "Use a smaller pool.")
        X = (low + high) / 2 + (high - low) / 2 * self.spread(D, rng)
        if self.size_near_best:
            near = near_best(surface.posterior, self.size_near_best, 0.1 * (high - low), rng)
            X = np.concatenate([X, near])
        X = X.clip(low, high)
        ranked = X[np.argsort(-surface(X), kind="stable")[:RUNNERS_UP]]
        return self.improve(surface, ranked, low, high)

    def spread(self, D: int, rng: np.random.Generator) -> Array:
        """`size` points spread over [-1, 1]^D."""
        return rng.uniform(-1, 1, (self.size, D))

    @abstractmethod
    def improve(self, surface: Surface, ranked: Array, lower: Array, upper: Array) -> Array:
        """Put better points, if any can be found, in front of the `ranked` ones."""


@dataclass(frozen=True)
class RandomPool(Maximizer):
    """Take the best of `size` uniform points. In high D none of them is near a corner."""

    size: int = 2048
    size_near_best: int = 0

    def improve(self, surface: Surface, ranked: Array, lower: Array, upper: Array) -> Array:
        return ranked


@dataclass(frozen=True)
class Climber(Maximizer):
    """Climb from the `n_starts` best screened points, for at most `max_iter` iterations."""

    n_starts: int = 4
    max_iter: int = 300

    def __post_init__(self) -> None:
        super().__post_init__()
        require_count("n_starts", self.n_starts)
        require_count("max_iter", self.max_iter)

    def improve(self, surface: Surface, ranked: Array, lower: Array, upper: Array) -> Array:
        X = self.climb(surface, ranked[: self.n_starts], lower, upper)
        X = np.concatenate([X, ranked])
        return X[np.argsort(-surface(X), kind="stable")]

    @abstractmethod
    def climb(self, surface: Surface, X: Array, lower: Array, upper: Array) -> Array:
        """Move each row of X (M, D) uphill, within the box."""


@dataclass(frozen=True)
class LBFGS(Climber):
    """Multi-start L-BFGS-B, for any kernel. The defaults are the paper's.

    With `in_lengthscales` it measures each coordinate in its lengthscale. The surface is about
    round in those units, so a climb takes far fewer steps.
    """

    size: int = 512
    size_near_best: int = 512
    tolerance: float = 1e-9
    quasi_random: bool = True
    in_lengthscales: bool = False

    def require_suited(self, kernel: Kernel, acquisition: Acquisition) -> None:
        if is_joint_draw(kernel, acquisition):
            name = type(kernel).__name__
            raise ValueError(f"LBFGS cannot climb a Thompson sample of {name}: use RandomPool")

    def spread(self, D: int, rng: np.random.Generator) -> Array:
        return sobol(self.size, D, rng) if self.quasi_random else super().spread(D, rng)

    def climb(self, surface: Surface, X: Array, lower: Array, upper: Array) -> Array:
        unit = np.ones_like(lower)
        if self.in_lengthscales:
            # L-BFGS-B's first step has length 1, and a whole lengthscale would be too far. With
            # no cap, the faintest slope would fling a coordinate that seems idle to its bound.
            lengthscales = 1 / surface.posterior.scales
            unit = 0.3 * np.minimum(lengthscales, 4 * lengthscales.min())
        low, high = lower / unit, upper / unit

        # The starts do not interact, so one run on their sum climbs them all.
        def loss(flat: Array) -> tuple[float, Array]:
            values, gradients = surface.value_and_grad(flat.reshape(X.shape) * unit)
            return -values.sum(), -(gradients * unit).ravel()

        flat, _, _ = fmin_l_bfgs_b(
            loss,
            (X / unit).ravel(),
            bounds=list(zip(low.tolist(), high.tolist(), strict=True)) * len(X),
            maxiter=self.max_iter,
            factr=self.tolerance / np.finfo(float).eps,
        )
        Z = flat.reshape(X.shape)
        return np.where(low >= Z, lower, np.where(high <= Z, upper, Z * unit)).clip(lower, upper)


@dataclass(frozen=True)
class Exact(Climber):
    """Linearize the acquisition in the features, jump to the exact maximum of that, and repeat.

    UCB and EI are convex in the features, so they lie above each linearization and no jump goes
    downhill; the limit is a stationary point, in practice a local maximum. A Thompson sample is
    linear in the features, so one jump finds its global maximum. It needs a kernel with
    `argmax`: a spherical or the linear one.
    """

    size: int = 16
    size_near_best: int = 16
    max_iter: int = 50
    tolerance: float = 1e-6

    def require_suited(self, kernel: Kernel, acquisition: Acquisition | None = None) -> None:
        if not has_argmax(kernel):
            name = type(kernel).__name__
            raise ValueError(f"Exact needs a kernel with its own argmax, not {name}: use LBFGS")

    def climb(self, surface: Surface, X: Array, lower: Array, upper: Array) -> Array:
        posterior = surface.posterior
        self.require_suited(posterior.gp.kernel)
        assert isinstance(posterior, FeaturePosterior)
        previous = np.full(len(X), -np.inf)
        for _ in range(self.max_iter):
            values, Phi_bar = surface.value_and_feature_grad(X)
            if (values - previous <= self.tolerance * np.maximum(abs(values), 1)).all():
                break
            X, previous = posterior.kernel.argmax(Phi_bar, lower, upper), values
        return X


def default_maximizer(kernel: Kernel, acquisition: Acquisition, unabridged: bool) -> Maximizer:
    """The quickest maximizer that suits the kernel and the acquisition, or else the paper's."""
    if is_joint_draw(kernel, acquisition):
        return RandomPool(256, 256)
    if unabridged:
        return LBFGS()
    if has_argmax(kernel):
        return Exact(max_iter=20, tolerance=1e-3)
    return LBFGS(128, 128, max_iter=30, tolerance=1e-4, quasi_random=False, in_lengthscales=True)
