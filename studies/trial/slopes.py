"""How nearly linear is the function that vanilla BO's RBF fits to a real task?"""

import numpy as np

from sphlin_core import quick
from sphlin_core.diagnostics import r_squared
from sphlin_core.models import vanilla
from sphlin_core.warps import standardize
from studies import Study, grid
from studies.tasks import make_task

POINTS_PER_DIMENSION = [0.5, 1, 2, 4]


def run(task: str, seed: int) -> dict:
    """For each number of uniform points, the share of the posterior mean's variance in a plane.

    The plane is fitted at 10,000 new points of the box, and scored at as many others.
    """
    problem, rng = make_task(task), np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (int(max(POINTS_PER_DIMENSION) * problem.D), problem.D))
    y, probes = problem.values(X), rng.uniform(-1, 1, (20_000, problem.D))
    A, B = np.split(np.column_stack([probes, np.ones(len(probes))]), 2)
    shares = []
    for N in (int(n * problem.D) for n in POINTS_PER_DIMENSION):
        posterior = vanilla(problem.D).fit(X[:N], standardize(y[:N]), quick()).posterior
        a, b = np.split(posterior.predict_mean(probes), 2)
        shares.append(r_squared(b, B @ np.linalg.solve(A.T @ A, A.T @ a)))
    return {"linear_share": shares}


STUDY = Study(run, grid(task=["rover", "dna"], seed=range(10)))
