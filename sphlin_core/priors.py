"""Priors on positive hyperparameters.

Each density is in the hyperparameter itself. There is no Jacobian term, although fitting moves
its logarithm: that is GPyTorch's convention, and adding one would move the mode.
"""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .arrays import Array, require_count, require_number, require_positive


class Prior(Protocol):
    """What fitting needs from a prior. Both methods work entry by entry."""

    def log_density(self, x: Array) -> Array: ...

    def log_density_grad(self, x: Array) -> Array: ...


@dataclass(frozen=True)
class LogNormal:
    """log x ~ N(location, scale^2)."""

    location: float
    scale: float

    def __post_init__(self) -> None:
        require_number("location", self.location, -700)
        require_positive("scale", self.scale)

    @property
    def mode(self) -> float:
        """Where the density peaks."""
        return math.exp(self.location - self.scale**2)

    def with_scale(self, scale: float) -> "LogNormal":
        """The prior of another scale that has the same mode."""
        return LogNormal(self.location - self.scale**2 + scale**2, scale)

    def log_density(self, x: Array) -> Array:
        log_x = np.log(x)
        constant = math.log(self.scale * math.sqrt(2 * math.pi))
        return (log_x - self.location) ** 2 / (-2 * self.scale**2) - log_x - constant

    def log_density_grad(self, x: Array) -> Array:
        return ((self.location - np.log(x)) / self.scale**2 - 1) / x


@dataclass(frozen=True)
class Gamma:
    """The density proportional to x^(shape - 1) exp(-rate x), whose mean is shape / rate."""

    shape: float
    rate: float

    def __post_init__(self) -> None:
        require_positive("shape", self.shape)
        require_positive("rate", self.rate)

    @property
    def mode(self) -> float:
        """Where the density peaks."""
        return max(self.shape - 1, 0) / self.rate

    def log_density(self, x: Array) -> Array:
        constant = self.shape * math.log(self.rate) - math.lgamma(self.shape)
        return (self.shape - 1) * np.log(x) - self.rate * x + constant

    def log_density_grad(self, x: Array) -> Array:
        return (self.shape - 1) / x - self.rate


def dimension_scaled(D: int, width: float = 2.0) -> LogNormal:
    """The lengthscale prior of Hvarfner et al. (2024), which grows as sqrt(D).

    They state LogNormal(sqrt 2 + log(D) / 2, sqrt 3) on [0, 1]^D. `width` is the side of the
    box: 2 for our [-1, 1]^D.
    """
    require_count("D", D)
    require_positive("width", width)
    return LogNormal(math.sqrt(2) + math.log(D) / 2 + math.log(width), math.sqrt(3))
