"""The exact Gaussian process: a prior, and its posterior given data."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_data, as_points, require_memory, require_number, row_dot
from .features import FeatureKernel
from .kernels import Gradients, Kernel
from .solvers import FewPoints, FunctionSpace, WeightSpace

#: Round-off can take a variance below zero, and acquisitions divide by its root.
MIN_VARIANCE = 1e-12

Seed = int | np.random.Generator

#: Maps (mean, variance) to (value, mean_bar, variance_bar), point by point.
Score = Callable[[Array, Array], tuple[Array, Array, Array]]


@dataclass(frozen=True)
class GP:
    """The prior f ~ GP(mean, kernel), observed as y = f(x) + N(0, noise_variance).

    `mean` is a constant; None asks for the constant that gives the data the highest evidence.
    """

    kernel: Kernel
    noise_variance: float = 1e-6
    mean: float | None = 0.0

    def __post_init__(self) -> None:
        if not isinstance(self.kernel, Kernel):
            raise TypeError(f"kernel must be a Kernel, such as RBF(); got {self.kernel!r}")
        require_number("noise_variance", self.noise_variance, 0)
        require_number("mean", self.mean or 0, -1e300)

    def condition(self, X: ArrayLike, y: ArrayLike) -> "Posterior":
        """The posterior given X (N, D) and y (N,).

        A feature kernel is solved in weight space once N exceeds its number of features.
        """
        X, y = as_data(X, y)
        self.require_memory(*X.shape)
        return self.condition_unchecked(X.copy(), y.copy())  # the caller may go on editing theirs

    def condition_unchecked(self, X: Array, y: Array) -> "Posterior":
        """`condition` for inner loops, whose data have been checked once already."""
        if isinstance(self.kernel, FeatureKernel):
            return FeaturePosterior(self, X, y)
        return KernelPosterior(self, X, y)

    def peak_numbers(self, N: int, D: int) -> float:
        """The most numbers held at once, in a fit or a search on N points in D dimensions."""
        if isinstance(self.kernel, FeatureKernel):
            return 12 * N * max(D, self.kernel.features(np.ones((1, D))).shape[1])
        return self.kernel.peak_matrices * N * N + 12 * N * D

    def require_memory(self, N: int, D: int) -> None:
        """Refuse N points in D dimensions if they would pass the limit on memory."""
        advice = "Use fewer points or fewer dimensions."
        if not isinstance(self.kernel, FeatureKernel):
            advice = 'Use fewer points, or the "spherical" model, whose memory grows only as N D.'
        require_memory(self.peak_numbers(N, D), advice)

    def sample(self, X: ArrayLike, n: int, rng: Seed) -> Array:
        """n joint draws of f at the M rows of X from the prior, shape (n, M)."""
        return (self.mean or 0) + draw_gaussian(self.kernel(X), n, rng)


def draw_gaussian(covariance: Array, n: int, rng: Seed) -> Array:
    """n draws from N(0, covariance), which may be singular."""
    # The symmetric root is unique, so the draws do not hang on LAPACK's choice of signs.
    values, V = np.linalg.eigh(covariance)
    normal = np.random.default_rng(rng).standard_normal((n, len(V)))
    return (normal @ V * np.sqrt(values.clip(0))) @ V.T


def _blocks(M: int) -> Iterator[slice]:
    """Rows, a few hundred at a time, so that many candidates take little memory."""
    return (slice(start, start + 512) for start in range(0, M, 512))


class Posterior(ABC):
    """A GP conditioned on X (N, D) and y (N,). Variances are those of f, without the noise."""

    solver: FunctionSpace | WeightSpace

    def __init__(self, gp: GP, X: Array, y: Array) -> None:
        self.gp, self.X, self.y = gp, X, y
        self.scales = gp.kernel.scales(X.shape[1])
        self.Z = X * self.scales

    def predict(self, X_new: ArrayLike) -> tuple[Array, Array]:
        """The mean (M,) and variance (M,) of f at the rows of X_new (M, D)."""
        X_new = as_points(X_new, "X_new", self.X.shape[1])
        mean, variance = np.empty((2, len(X_new)))
        for block in _blocks(len(X_new)):
            mean[block], variance[block] = self._moments(X_new[block] * self.scales)
        return mean, np.maximum(variance, MIN_VARIANCE)

    def predict_mean(self, X_new: ArrayLike) -> Array:
        """The mean (M,) alone. It needs no linear solve, so it is much quicker than `predict`."""
        X_new = as_points(X_new, "X_new", self.X.shape[1])
        mean = np.empty(len(X_new))
        for block in _blocks(len(X_new)):
            mean[block] = self._mean(X_new[block] * self.scales)
        return mean

    @cached_property
    def leaders(self) -> Array:
        """The best 5% of the rows of X, best first."""
        return self.X[np.argsort(-self.y, kind="stable")[: max(1, len(self.y) // 20)]]

    def log_evidence(self) -> float:
        """log p(y | X), the log marginal likelihood."""
        return self.solver.log_evidence

    def log_evidence_grad(self) -> Gradients:
        """The gradient of `log_evidence` in each kernel hyperparameter and `noise_variance`."""
        Z_bar, own = self._kernel_grad()
        gradients = self.gp.kernel.scales_grad(np.einsum("nd,nd->d", Z_bar, self.Z)) | own
        if self.gp.kernel.lengthscales.size == 1:  # one lengthscale serves all coordinates
            gradients["lengthscales"] = gradients["lengthscales"].sum()
        return gradients | {"noise_variance": self.solver.noise_grad()}

    @abstractmethod
    def believing(self, x: Array, noise_variance: float) -> Self:
        """The posterior if an observation at x (D,), with this noise, came out as predicted.

        The mean stays and the variance falls. Nothing is factored again. The result is for
        `predict` and for gradients in x: its `X`, `y` and evidence remain those of the real data.
        """

    @abstractmethod
    def sample(self, X_new: ArrayLike, n: int, rng: Seed) -> Array:
        """n joint draws of f at the M rows of X_new, shape (n, M)."""

    @abstractmethod
    def score_and_grad(self, score: Score, X_new: Array) -> tuple[Array, Array]:
        """score(mean, variance) at each row of X_new, (M,), and its gradient in x, (M, D)."""

    @abstractmethod
    def _mean(self, Z_new: Array) -> Array:
        """The mean at scaled inputs."""

    @abstractmethod
    def _moments(self, Z_new: Array) -> tuple[Array, Array]:
        """The mean and variance at scaled inputs."""

    @abstractmethod
    def _kernel_grad(self) -> tuple[Array, Gradients]:
        """The evidence's gradient in Z, and in the hyperparameters that act after scaling."""


class KernelPosterior(Posterior):
    """The posterior for any kernel: mean c + k' alpha, variance k(x, x) - k' C^-1 k."""

    solver: FunctionSpace

    def __init__(self, gp: GP, X: Array, y: Array) -> None:
        super().__init__(gp, X, y)
        self.kernel = gp.kernel
        self.K = self.kernel.pair(self.Z, self.Z)
        self.solver = FunctionSpace(self.K, gp.noise_variance, y, gp.mean)

    def _kernel_grad(self) -> tuple[Array, Gradients]:
        K_bar = self.solver.gram_grad()
        Z_bar = 2 * self.kernel.pair_grad(self.Z, self.Z, self.K, K_bar)  # Z is both arguments
        return Z_bar, self.kernel.pair_parameter_grad(self.Z, self.K, K_bar)

    def _mean(self, Z_new: Array) -> Array:
        return self.solver.mean + self.kernel.pair(Z_new, self.Z) @ self.solver.alpha

    def _moments(self, Z_new: Array) -> tuple[Array, Array]:
        K = self.kernel.pair(Z_new, self.Z)
        V = self.solver.C.whiten(K.T).T
        return self.solver.mean + K @ self.solver.alpha, self.kernel.variance(Z_new) - row_dot(V, V)

    def score_and_grad(self, score: Score, X_new: Array) -> tuple[Array, Array]:
        Z, alpha = X_new * self.scales, self.solver.alpha
        K = self.kernel.pair(Z, self.Z)
        B = self.solver.C.solve(K.T).T
        variance = np.maximum(self.kernel.variance(Z) - row_dot(K, B), MIN_VARIANCE)
        value, mean_bar, variance_bar = score(self.solver.mean + K @ alpha, variance)
        K_bar = mean_bar[:, None] * alpha - 2 * variance_bar[:, None] * B
        Z_bar = self.kernel.pair_grad(Z, self.Z, K, K_bar)
        return value, (Z_bar + variance_bar[:, None] * self.kernel.variance_grad(Z)) * self.scales

    def believing(self, x: Array, noise_variance: float) -> Self:
        believer = copy(self)
        believer.Z = np.vstack([self.Z, x * self.scales])
        k = self.kernel.pair(believer.Z[-1:], believer.Z)[0]
        believer.solver = self.solver.with_predicted(k[:-1], k[-1] + noise_variance)
        return believer

    def sample(self, X_new: ArrayLike, n: int, rng: Seed) -> Array:
        V = self.solver.C.whiten(self.kernel(self.Z / self.scales, X_new))
        return self.predict_mean(X_new) + draw_gaussian(self.kernel(X_new) - V.T @ V, n, rng)


class FeaturePosterior(Posterior):
    """The posterior for a feature kernel: f(x) = c + w . phi(x), with w ~ N(weights, Sigma)."""

    solver: FewPoints | WeightSpace

    def __init__(self, gp: GP, X: Array, y: Array) -> None:
        super().__init__(gp, X, y)
        assert isinstance(gp.kernel, FeatureKernel)
        self.kernel = gp.kernel
        self.Phi = self.kernel.embed(self.Z)
        N, F = self.Phi.shape
        self.solver = (WeightSpace if N > F else FewPoints)(self.Phi, gp.noise_variance, y, gp.mean)
        self.weights = self.solver.weights
        self.believed = np.empty((0, F))  # a row v for each belief, which takes v v' off Sigma

    def _kernel_grad(self) -> tuple[Array, Gradients]:
        Phi_bar = self.solver.features_grad()
        Z_bar = self.kernel.embed_grad(self.Z, Phi_bar)
        return Z_bar, self.kernel.embed_parameter_grad(self.Z, self.Phi, Phi_bar)

    def _mean(self, Z_new: Array) -> Array:
        return self.solver.mean + self.kernel.embed(Z_new) @ self.weights

    def _moments(self, Z_new: Array) -> tuple[Array, Array]:
        Phi = self.kernel.embed(Z_new)
        V = Phi @ self.believed.T
        return self.solver.mean + Phi @ self.weights, self.solver.variance(Phi) - row_dot(V, V)

    def _times_covariance(self, Phi: Array) -> Array:
        return self.solver.times_covariance(Phi) - Phi @ self.believed.T @ self.believed

    def believing(self, x: Array, noise_variance: float) -> Self:
        Phi = self.kernel.embed(x[None] * self.scales)
        B, believer = self._times_covariance(Phi), copy(self)
        variance = max(row_dot(Phi, B)[0], MIN_VARIANCE) + noise_variance
        believer.believed = np.vstack([self.believed, B / variance**0.5])
        return believer

    def score_and_feature_grad(self, score: Score, X_new: Array) -> tuple[Array, Array]:
        """score(mean, variance) at each row of X_new, (M,), and its gradient in phi, (M, F)."""
        Phi = self.kernel.embed(X_new * self.scales)
        B = self._times_covariance(Phi)
        variance = np.maximum(row_dot(Phi, B), MIN_VARIANCE)
        value, mean_bar, variance_bar = score(self.solver.mean + Phi @ self.weights, variance)
        return value, mean_bar[:, None] * self.weights + 2 * variance_bar[:, None] * B

    def score_and_grad(self, score: Score, X_new: Array) -> tuple[Array, Array]:
        value, Phi_bar = self.score_and_feature_grad(score, X_new)
        return value, self.kernel.embed_grad(X_new * self.scales, Phi_bar) * self.scales

    def sample_weights(self, n: int, rng: Seed) -> Array:
        """n exact draws of the weights, shape (n, F)."""
        return self.weights + self.solver.draw_errors(n, np.random.default_rng(rng))

    def sample(self, X_new: ArrayLike, n: int, rng: Seed) -> Array:
        Phi = self.kernel.features(as_points(X_new, "X_new", self.X.shape[1]))
        return self.solver.mean + self.sample_weights(n, rng) @ Phi.T
