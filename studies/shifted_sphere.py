"""The regression problem of González-Duque (2024), and the three ways to fit it in chapter 2."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sphlin_core import GP, RBF, Fit, LogNormal, Loss, Model
from sphlin_core.arrays import Array
from sphlin_core.diagnostics import r_squared
from sphlin_core.fitting import Path

#: softplus(0) = 0.693, where GPyTorch starts each positive hyperparameter.
DEFAULT_START = float(np.log(2))


@dataclass(frozen=True, eq=False)
class Data:
    """Noisy training values y (N,) at X (N, D), and exact values y_test at X_test."""

    X: Array
    y: Array
    X_test: Array
    y_test: Array


def shifted_sphere(N: int, D: int, seed: int, n_test: int = 500) -> Data:
    """f(x) = |x - v|^2, with v ~ U[0, 1]^D and x ~ N(0, I), observed with noise of std 0.25.

    Values are shifted and scaled so that the training values span [0, 1].
    """
    rng = np.random.default_rng(seed)
    centre = rng.random(D)
    X_test, X = rng.standard_normal((n_test, D)), rng.standard_normal((N, D))
    y_test = np.sum((X_test - centre) ** 2, axis=1)
    y = np.sum((X - centre) ** 2, axis=1) + rng.normal(0, 0.25, N)
    low, span = y.min(), np.ptp(y)
    return Data(X, (y - low) / span, X_test, (y_test - low) / span)


def recipe(name: str, D: int) -> Model:
    """An ARD RBF with a learned mean, output scale and noise. Only start and prior differ."""
    start, priors = {
        "default": (DEFAULT_START, {}),
        "prior": (DEFAULT_START, {"lengthscales": LogNormal(np.log(D) / 2, 1)}),
        "start": (np.sqrt(D), {}),
    }[name]
    gp = GP(RBF(np.full(D, start), DEFAULT_START), noise_variance=DEFAULT_START, mean=None)
    return Model(gp, priors, floors={"noise_variance": 1e-4})


def train(model: Model, data: Data, method: Callable[[Loss], Path]) -> Fit:
    """Fit the model to the training points."""
    return model.fit(data.X, data.y, method)


def held_out_r2(gp: GP, data: Data) -> float:
    """R^2 on the test points, of the GP conditioned on the training points."""
    return r_squared(data.y_test, gp.condition(data.X, data.y).predict_mean(data.X_test))
