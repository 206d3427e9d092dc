"""Bayesian optimization in high dimensions, in numpy and scipy.

Read the modules in this order: sphere, kernels, features, priors; solvers, gp, fitting;
acquisition, maximizers, models, warps, surrogate; optimizer.
"""

from .acquisition import UCB, Acquisition, LogEI, Thompson
from .features import FeatureKernel, Linear, SphericalLinear, TiedSphericalLinear
from .fitting import Fit, Loss, adam, fit, lbfgs, quick
from .gp import GP, Posterior
from .kernels import RBF, Kernel, Matern52, StationaryKernel
from .maximizers import LBFGS, Exact, RandomPool
from .models import Model
from .optimizer import History, Narrowing, Optimizer, Strategy, Trials, maximize
from .priors import Gamma, LogNormal, dimension_scaled
from .sphere import from_sphere, to_sphere
from .surrogate import Schedule

__all__ = [
    "GP",
    "LBFGS",
    "RBF",
    "UCB",
    "Acquisition",
    "Exact",
    "FeatureKernel",
    "Fit",
    "Gamma",
    "History",
    "Kernel",
    "Linear",
    "LogEI",
    "LogNormal",
    "Loss",
    "Matern52",
    "Model",
    "Narrowing",
    "Optimizer",
    "Posterior",
    "RandomPool",
    "Schedule",
    "SphericalLinear",
    "StationaryKernel",
    "Strategy",
    "Thompson",
    "TiedSphericalLinear",
    "Trials",
    "adam",
    "dimension_scaled",
    "fit",
    "from_sphere",
    "lbfgs",
    "maximize",
    "quick",
    "to_sphere",
]
