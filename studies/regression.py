"""How well each model predicts: fit 400 points, then predict the next 100."""

import numpy as np

from studies import Study, grid
from studies.capped import capped
from studies.methods import search
from studies.tasks import make_task

MODELS = ["spherical", "linear", "vanilla"]


def run(task: str, points: str, seed: int, n_train: int = 400, n_test: int = 100) -> dict:
    """Each model's test RMSE on the points that the method `points` evaluates.

    The unit is the std of the training values. `constant` predicts their mean everywhere.
    """
    X, y = search(make_task(task), points, n_train + n_test, seed)
    y = (y - y[:n_train].mean()) / y[:n_train].std(ddof=1)
    errors = {"constant": y[n_train:]}
    for model in MODELS:
        optimizer = capped(X.shape[1], model)
        optimizer.tell(X[:n_train], y[:n_train])
        errors[model] = y[n_train:] - optimizer.posterior().predict(X[n_train:])[0]
    return {name: np.sqrt(np.mean(error**2)) for name, error in errors.items()}


TASKS = ["rover", "lasso", "cheetah"]
STUDY = Study(run, grid(seed=range(5), task=TASKS, points=["sobol", "spherical"]))
