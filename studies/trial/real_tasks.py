"""The paper's protocol on its own tasks: its three models, four baselines and this book's two."""

from typing import Any

import numpy as np

from sphlin_core.arrays import Array
from studies import Study, grid
from studies.methods import make_optimizer, search
from studies.tasks import make_task
from studies.trial.protocol import summary, whereabouts

MODELS = ["spherical", "linear", "vanilla"]
METHODS = [*MODELS, "turbo", "cma", "sobol"]
#: These take no part in the verdicts.
OURS = ["spherical:default", "vanilla:default"]
N_TRAIN, N_TEST = 400, 100


def prediction_errors(X: Array, y: Array) -> dict[str, float]:
    """Each model's RMSE on 100 points, fitted to the 400 before them, in the std of those 400.

    `constant` predicts their mean everywhere.
    """
    y = (y - y[:N_TRAIN].mean()) / y[:N_TRAIN].std(ddof=1)
    test = slice(N_TRAIN, N_TRAIN + N_TEST)
    errors = {"constant": y[test]}
    for model in MODELS:
        optimizer = make_optimizer(model, X.shape[1], seed=0)
        optimizer.tell(X[:N_TRAIN], y[:N_TRAIN])
        errors[model] = y[test] - optimizer.posterior().predict_mean(X[test])
    return {f"rmse_{name}": np.sqrt(np.mean(error**2)) for name, error in errors.items()}


def run(task: str, method: str, seed: int, budget: int) -> dict[str, Any]:
    """Search. On Sobol's points and the spherical model's, also test each model's predictions."""
    X, y = search(make_task(task), method, budget, seed)
    result = summary(X, y) | whereabouts(X)
    if method in ("sobol", "spherical") and budget >= N_TRAIN + N_TEST:
        result |= prediction_errors(X, y)
    if task == "rover":
        result["best_x"] = X[y.argmax()].round(4)  # for drawing the path
    return result


def cells(task: str, seeds: int, budget: int) -> list[dict[str, Any]]:
    """Every method on every seed, and the centre once."""
    searches = grid(task=[task], seed=range(seeds), method=METHODS + OURS, budget=[budget])
    return searches + grid(task=[task], seed=[0], method=["centre"], budget=[budget])


STUDY = Study(
    run,
    [cell for task in ["rover", "dna", "ant"] for cell in cells(task, 10, 1000)]
    + cells("humanoid", 5, 500),
    revision=2,
)
