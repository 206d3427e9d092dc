"""One run for the tuning or the trial of the default strategy, and what is kept of it."""

from dataclasses import replace
from typing import Any

import numpy as np

from sphlin_core import Narrowing, Optimizer, Strategy
from sphlin_core.arrays import Array
from studies.capped import capped
from studies.methods import cma_es
from studies.store import Runs
from studies.tasks import Task, make_task

#: The numbers of evaluations at which a run is scored.
MARKS = [30, 50, 100, 150, 200, 300, 400, 500, 750, 1000, 2000, 3000, 4000, 5000]

DEFAULT = Strategy()
STRATEGIES: dict[str, Strategy | str] = {
    "default": DEFAULT,
    "published": "published",
    "no_narrowing": replace(DEFAULT, narrowing=None),
    "no_warps": replace(DEFAULT, warps=()),
    "no_centre": replace(DEFAULT, centre_first=False),
    "published_prior": replace(DEFAULT, prior_scale=None),
    "long_stages": replace(DEFAULT, narrowing=Narrowing(4, shortest=60, longest=400)),
    "short_stages": replace(DEFAULT, narrowing=Narrowing(1, shortest=15, longest=100)),
}


def search(task: Task, method: str, budget: int, seed: int) -> tuple[Array, Array]:
    """The points and values of "cma", "random", "MODEL:capped" or "MODEL:STRATEGY"."""
    match method.split(":"):
        case ["cma"]:
            return cma_es(task, budget, seed)
        case ["random"]:
            X = np.random.default_rng(seed).uniform(-1, 1, (budget, task.D))
            return X, np.array([task.function(x) for x in X])
        case [model, "capped"]:
            optimizer = capped(task.D, model, seed=seed)
        case [model, strategy]:
            optimizer = Optimizer([(-1, 1)] * task.D, model, seed, strategy=STRATEGIES[strategy])
    history = optimizer.run(task.function, budget)
    return history.X, history.y


def run(task: str, method: str, seed: int, budget: int) -> dict[str, Any]:
    """At each of `MARKS`, the value without noise of the point that has looked best so far."""
    problem = make_task(task)
    X, y = search(problem, method, budget, seed)
    score = problem.truth or problem.function
    return {
        "best": [score(X[np.nanargmax(y[:n])]) for n in MARKS if n <= budget],
        "radii": np.sqrt(np.mean(X[:33] ** 2, axis=1)),  # of the first points, for a replay
    }


def best_at(runs: Runs, task: str, method: str, n: int) -> Array:
    """Each seed's score after n evaluations."""
    return runs.where(task=task, method=method)["best"][:, MARKS.index(n)]
