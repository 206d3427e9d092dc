"""How well does the spherical model describe a function in ever smaller boxes?"""

import numpy as np

from sphlin_core import quick
from sphlin_core.diagnostics import r_squared
from sphlin_core.models import spherical
from sphlin_core.warps import standardize
from studies import Study, grid
from studies.methods import search
from studies.tasks import make_task

#: The first takes in the whole box, wherever its centre is.
RADII = [2, 1, 0.5, 0.25, 0.125, 0.0625, 0.03125]
TASKS = ["rover", "shifted:rosenbrock:50:0.6"]


def run(task: str, seed: int, budget: int = 200) -> dict:
    """Test R^2, from 4 D uniform points, within each radius of the best point of a search."""
    problem, rng = make_task(task), np.random.default_rng(seed)
    X, y = search(problem, "spherical", budget, seed)
    N, scores = 4 * problem.D, []
    for radius in RADII:
        low, high = (X[y.argmax()] + [[-radius], [radius]]).clip(-1, 1)
        V = rng.uniform(-1, 1, (N + 500, problem.D))
        values = standardize(problem.values(low + (high - low) * (V + 1) / 2))
        posterior = spherical(problem.D).fit(V[:N], values[:N], quick()).posterior
        scores.append(r_squared(values[N:], posterior.predict_mean(V[N:])))
    return {"r2": scores}


STUDY = Study(run, grid(task=TASKS, seed=range(10)))
