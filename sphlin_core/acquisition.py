"""Acquisition functions: how much a point is worth evaluating. We always maximize."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erfcx, ndtr

from .arrays import Array, require_number
from .gp import FeaturePosterior, Posterior, Score, Seed

#: Below this many standard deviations, LogEI turns to a series.
FAR = -100


@dataclass(frozen=True)
class Surface:
    """An acquisition on one posterior: a function of x, which a maximizer can climb."""

    posterior: Posterior
    score: Score

    def __call__(self, X: ArrayLike) -> Array:
        """The value at each row of X (M, D), shape (M,)."""
        return self.score(*self.posterior.predict(X))[0]

    def value_and_grad(self, X: Array) -> tuple[Array, Array]:
        """The values (M,) and their gradients in x (M, D)."""
        return self.posterior.score_and_grad(self.score, X)

    def value_and_feature_grad(self, X: Array) -> tuple[Array, Array]:
        """For a feature kernel, the values (M,) and their gradients in the features (M, F)."""
        assert isinstance(self.posterior, FeaturePosterior)
        return self.posterior.score_and_feature_grad(self.score, X)


class Acquisition(ABC):
    """A rule that turns a posterior into a surface. A new rule writes `score`."""

    #: Whether each surface is a new random draw. Such a rule spreads out a batch by itself.
    is_random: ClassVar[bool] = False

    @abstractmethod
    def score(self, mean: Array, std: Array, best: float) -> tuple[Array, Array, Array]:
        """The value at each point, and its derivatives in the mean and in the std."""

    def on(self, posterior: Posterior, rng: Seed = 0, best: float | None = None) -> Surface:
        """The surface on `posterior`. `best` is the value to beat: by default, its largest y."""
        to_beat = float(posterior.y.max()) if best is None else best

        def score(mean: Array, variance: Array) -> tuple[Array, Array, Array]:
            std = np.sqrt(variance)
            value, mean_bar, std_bar = self.score(mean, std, to_beat)
            return value, mean_bar, std_bar / (2 * std)

        return Surface(posterior, score)


@dataclass(frozen=True)
class UCB(Acquisition):
    """The upper confidence bound, mean + beta * std. BoTorch's beta is the square of ours."""

    beta: float = 2.0

    def __post_init__(self) -> None:
        require_number("beta", self.beta, 0)

    def score(self, mean: Array, std: Array, best: float) -> tuple[Array, Array, Array]:
        return mean + self.beta * std, np.ones_like(mean), np.full_like(mean, self.beta)


@dataclass(frozen=True)
class LogEI(Acquisition):
    """log E[max(f - best, 0)], accurate where the expectation itself underflows.

    EI = std * h(z), with z = (mean - best) / std and h(z) = pdf(z) + z cdf(z). Below zero,
    pdf(z) is taken out of h and added back as a logarithm (Ament et al., 2023).
    """

    def score(self, mean: Array, std: Array, best: float) -> tuple[Array, Array, Array]:
        z = (mean - best) / std
        below = (z >= FAR) & (z < 0)
        if below.all():  # nearly every step of a climb, which gains by skipping the masks
            terms = np.array(_below(z))
        else:
            terms = np.full((3, *z.shape), np.nan)
            for regime, here in [(_above, z >= 0), (_below, below), (_far, z < FAR)]:
                if here.any():
                    terms[:, here] = regime(z[here])
        log_h, cdf_over_h, pdf_over_h = terms
        return np.log(std) + log_h, cdf_over_h / std, pdf_over_h / std


# Each regime of LogEI gives log h(z), cdf(z) / h(z) and pdf(z) / h(z).


def _log_pdf(z: Array) -> Array:
    return -0.5 * (z * z + math.log(2 * math.pi))


def _above(z: Array) -> tuple[Array, Array, Array]:
    """The mean beats the best: the formula as it stands."""
    pdf, cdf = np.exp(_log_pdf(z)), ndtr(z)
    h = pdf + z * cdf
    return np.log(h), cdf / h, pdf / h


def _below(z: Array) -> tuple[Array, Array, Array]:
    """pdf and cdf may underflow, but their ratio does not, and h / pdf = 1 + z cdf / pdf."""
    cdf_over_pdf = math.sqrt(math.pi / 2) * erfcx(-z / math.sqrt(2))
    h_over_pdf = 1 + z * cdf_over_pdf
    return _log_pdf(z) + np.log(h_over_pdf), cdf_over_pdf / h_over_pdf, 1 / h_over_pdf


def _far(z: Array) -> tuple[Array, Array, Array]:
    """Far below, 1 + z cdf / pdf cancels, so h / pdf comes from its series in 1 / z^2."""
    u = z**-2.0
    h_over_pdf = u * (1 - u * (3 - u * (15 - 105 * u)))
    return _log_pdf(z) + np.log(h_over_pdf), (h_over_pdf - 1) / z / h_over_pdf, 1 / h_over_pdf


@dataclass(frozen=True)
class WeightDraw(Surface):
    """A Thompson sample of a feature kernel: the function mean + weights . phi(x)."""

    posterior: FeaturePosterior
    weights: Array

    def __call__(self, X: ArrayLike) -> Array:
        return self.posterior.solver.mean + self.posterior.kernel.features(X) @ self.weights

    def value_and_feature_grad(self, X: Array) -> tuple[Array, Array]:
        return self(X), np.tile(self.weights, (len(X), 1))

    def value_and_grad(self, X: Array) -> tuple[Array, Array]:
        values, Phi_bar = self.value_and_feature_grad(X)
        scales = self.posterior.scales
        return values, self.posterior.kernel.embed_grad(X * scales, Phi_bar) * scales


@dataclass(frozen=True)
class JointDraw(Surface):
    """A Thompson sample with no formula: one joint draw at whichever points are passed."""

    seed: int

    def __call__(self, X: ArrayLike) -> Array:
        return self.posterior.sample(X, 1, self.seed)[0]

    def value_and_grad(self, X: Array) -> tuple[Array, Array]:
        raise ValueError("without features a Thompson sample has no gradient: use RandomPool")


@dataclass(frozen=True)
class Thompson(Acquisition):
    """One function drawn from the posterior.

    For a feature kernel it is an exact draw of the weights, which any maximizer can climb. For
    other kernels it is an exact joint draw on a pool of M points, at a cost of O(M^3).
    """

    is_random = True

    def score(self, mean: Array, std: Array, best: float) -> tuple[Array, Array, Array]:
        return mean, np.ones_like(mean), np.zeros_like(mean)

    def on(self, posterior: Posterior, rng: Seed = 0, best: float | None = None) -> Surface:
        rng, score = np.random.default_rng(rng), super().on(posterior, best=best).score
        if isinstance(posterior, FeaturePosterior):
            return WeightDraw(posterior, score, posterior.sample_weights(1, rng)[0])
        return JointDraw(posterior, score, int(rng.integers(2**63)))
