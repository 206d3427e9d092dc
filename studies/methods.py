"""The search methods of chapter 6, by name. All start from the same 30 Sobol points."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from sphlin_core import LBFGS, UCB, Gamma, Kernel, Model, Thompson, dimension_scaled
from sphlin_core.arrays import Array
from sphlin_core.maximizers import sobol
from sphlin_core.models import MODELS, RATIO_PRIOR, around, spherical
from studies import variants
from studies.capped import CLIMBER, capped
from studies.challenger import challenger
from studies.tasks import Task

N_INIT = 30

# These maps depend on z only through z / (the largest |z|), so their corners stay at |z| = 1.
SCALE_FREE: dict[str, Callable[..., Kernel]] = {
    "normalized": variants.Normalized,
    "radial": variants.Radial,
    "homogeneous": variants.Homogeneous,
}
KERNELS: dict[str, Callable[..., Kernel]] = {
    "unprojected": variants.Unprojected,
    "cosine": variants.Cosine,
    "uncentred": variants.Uncentred,
    "rbf_on_sphere": variants.RBFOnSphere,
}


def fixing(name: str, model: Model) -> Model:
    """The model with one more hyperparameter held at its start."""
    return replace(model, fixed=(*model.fixed, name))


def options(method: str, D: int) -> dict[str, Any]:
    """The arguments of `Optimizer` for a named model or ablation."""
    start = np.full(D, RATIO_PRIOR.mode)
    paper = {"model": "spherical"}
    match method.split(":"):
        case [name] if name in MODELS:
            return {"model": name}
        case [name] if name in KERNELS:
            return {"model": around(KERNELS[name](start), D)}
        case [name] if name in SCALE_FREE:
            return {"model": fixing("scale_fraction", around(SCALE_FREE[name](start, 1.0), D))}
        case ["polynomial", order]:
            return {"model": around(variants.Polynomial(start, weights=np.ones(int(order) + 1)), D)}
        case ["no_ard"]:
            return {"model": fixing("lengthscales", spherical(D))}
        case ["fixed_a"]:
            return {"model": fixing("scale_fraction", spherical(D))}
        case ["gamma_prior"]:
            return paper | {"priors": {"lengthscales": Gamma(3, 6)}}
        case ["scaled_prior"]:
            return paper | {"priors": {"lengthscales": dimension_scaled(D, width=1)}}
        case ["ucb", beta]:
            return paper | {"acquisition": UCB(float(beta))}
        case ["thompson"]:
            return paper | {"acquisition": Thompson()}
        case ["lbfgs"]:  # as the core climbs any kernel that has no exact step
            return paper | {"maximizer": CLIMBER}
        case ["full_lbfgs"]:
            return paper | {"maximizer": LBFGS()}
    raise ValueError(f"no method is called {method!r}")


def cma_es(task: Task, budget: int, seed: int) -> tuple[Array, Array]:
    """CMA-ES from the best first point, with a first step of a quarter of the box's width."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it warns at import if it cannot plot
        import cma

    X = list(sobol(N_INIT, task.D, seed))
    y = [float(task.function(x)) for x in X]
    rng = np.random.default_rng(seed)
    settings: dict[str, Any] = {
        "bounds": [-1, 1],
        "verbose": -9,
        "seed": np.nan,  # leaves numpy's global generator alone
        "randn": lambda *shape: rng.standard_normal(shape),
    }
    strategy = cma.CMAEvolutionStrategy(X[np.nanargmax(y)], 0.5, settings)
    while len(y) < budget:
        generation = strategy.ask()
        values = [float(task.function(x)) for x in generation]
        strategy.tell(
            generation, np.nan_to_num(np.negative(values), nan=1e9).tolist()
        )  # failures last
        X, y = X + generation, y + values
    return np.array(X[:budget]), np.array(y[:budget])


def search(task: Task, method: str, budget: int, seed: int) -> tuple[Array, Array]:
    """The points (budget, D) that a method evaluates, in order, and their values (budget,)."""
    if method == "centre":
        return np.zeros((budget, task.D)), np.full(budget, task.function(np.zeros(task.D)))
    if method == "sobol":
        X = sobol(budget, task.D, seed)
        return X, np.array([task.function(x) for x in X])
    if method == "cma":
        return cma_es(task, budget, seed)
    if method == "challenger":
        return challenger(task, sobol(N_INIT, task.D, seed), budget, seed)
    optimizer = capped(task.D, seed=seed, n_init=N_INIT, **options(method, task.D))
    history = optimizer.run(task.function, budget)
    return history.X, history.y
