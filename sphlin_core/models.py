"""The named models: where each fit starts, and its priors. All live on [-1, 1]^D."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from .features import Linear, TiedSphericalLinear
from .fitting import Fit, Method, fit
from .gp import GP
from .kernels import RBF, Kernel, Matern52, StationaryKernel
from .priors import Gamma, LogNormal, Prior, dimension_scaled

NOISE_PRIOR = LogNormal(-4, 1)
RATIO_PRIOR = LogNormal(math.sqrt(2), math.sqrt(3))


@dataclass(frozen=True)
class Model:
    """The arguments of `fit`, but for the data. They are meant for standardized y.

    A name in `fixed` is held at its start, even if the model has a prior for it.
    """

    gp: GP
    priors: Mapping[str, Prior] = field(default_factory=dict)
    fixed: tuple[str, ...] = ()
    floors: Mapping[str, float] = field(default_factory=dict)

    def fit(self, X: ArrayLike, y: ArrayLike, method: Method | None = None) -> Fit:
        """Fit the hyperparameters to X (N, D) and y (N,), starting from those of `gp`."""
        priors = {name: prior for name, prior in self.priors.items() if name not in self.fixed}
        return fit(self.gp, X, y, priors, self.fixed, self.floors, method)

    def with_priors(self, priors: Mapping[str, Prior]) -> "Model":
        """The model with these priors in place of its own. What they name is no longer fixed."""
        fixed = tuple(name for name in self.fixed if name not in priors)
        return replace(self, priors={**self.priors, **priors}, fixed=fixed)


def around(kernel: Kernel, D: int, prior: Prior | None = None) -> Model:
    """A model for any kernel, with a learned mean and the paper's noise prior and floors.

    Unless `prior` is given, the lengthscales of a stationary kernel get the dimension-scaled
    prior, and those of any other the paper's. A stationary kernel's output scale stays fixed.
    """
    stationary = isinstance(kernel, StationaryKernel)
    prior = prior or (dimension_scaled(D) if stationary else RATIO_PRIOR)
    return Model(
        GP(kernel, NOISE_PRIOR.mode, mean=None),
        priors={"lengthscales": prior, "noise_variance": NOISE_PRIOR},
        fixed=("output_scale",) if stationary else (),
        # The floor of 0.025 is stated on [0, 1]^D. Where only ratios matter, it needs no doubling.
        floors={"lengthscales": 0.05 if stationary else 0.025, "noise_variance": 1e-4},
    )


def spherical(D: int) -> Model:
    """The model of Doumont et al. (2026)."""
    return around(TiedSphericalLinear(np.full(D, RATIO_PRIOR.mode)), D)


def linear(D: int) -> Model:
    """That model with the plain linear kernel. A typical point starts with prior variance 1."""
    mode = RATIO_PRIOR.mode
    return around(Linear(np.full(D, mode), bias=0.5, output_scale=1.5 * mode**2 / D), D)


def vanilla(D: int) -> Model:
    """Vanilla BO (Hvarfner et al., 2024): an ARD RBF with the dimension-scaled prior."""
    return around(RBF(np.full(D, dimension_scaled(D).mode)), D)


def gamma(D: int) -> Model:
    """Vanilla BO with BoTorch's older kernel and prior: Matérn-5/2, Gamma(3, 6) on [0, 1]^D."""
    prior = Gamma(3, 3)  # our box is twice as wide, which halves the rate
    return around(Matern52(np.full(D, prior.mode)), D, prior)


MODELS: dict[str, Callable[[int], Model]] = {
    "spherical": spherical,
    "vanilla": vanilla,
    "linear": linear,
    "gamma": gamma,
}


def choose_model(
    model: str | Model, D: int, kernel: Kernel | None = None, prior_scale: float | None = None
) -> Model:
    """A model by name or as given, with `kernel`, if any, in place of its own.

    `prior_scale` replaces the scale of a named model's log-normal lengthscale prior.
    """
    if not (kernel is None or isinstance(kernel, Kernel)):
        raise TypeError(f"kernel must be a Kernel, such as RBF(); got {kernel!r}")
    if isinstance(model, Model):
        return model if kernel is None else replace(model, gp=replace(model.gp, kernel=kernel))
    if model not in MODELS:
        raise ValueError(f"model must be one of {list(MODELS)} or a Model; got {model!r}")
    named = MODELS[model](D)
    if kernel is not None:
        # The default leaves the prior to the kernel's kind. Any other name asks for its own.
        named = around(kernel, D, None if model == "vanilla" else named.priors["lengthscales"])
    if prior_scale and isinstance(prior := named.priors["lengthscales"], LogNormal):
        return named.with_priors({"lengthscales": prior.with_scale(prior_scale)})
    return named
