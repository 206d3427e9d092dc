"""The variant sent to the final test: two models, chosen by evidence, in a trust region."""

import numpy as np

from sphlin_core import LogEI
from sphlin_core.arrays import Array
from sphlin_core.models import spherical, vanilla
from sphlin_core.optimizer.rounding import Taken
from sphlin_core.surrogate import Surrogate
from studies.capped import SCHEDULE, maximizer_for
from studies.tasks import Task

START_RADIUS, MIN_RADIUS, MAX_RADIUS = 0.8, 0.05, 1.6
SUCCESSES_TO_GROW, FAILURES_TO_SHRINK = 3, 20


def challenger(task: Task, X: Array, budget: int, seed: int) -> tuple[Array, Array]:
    """Go on from the first points X, with whichever model has the higher evidence at each step.

    The search stays in a box around the best point, stretched along the long lengthscales. The box
    doubles after a streak of successes, halves after one of failures, and starts over when tiny.
    """
    y = np.array([task.function(x) for x in X])
    surrogates = [Surrogate(model(task.D), SCHEDULE) for model in (spherical, vanilla)]
    radius, successes, failures = START_RADIUS, 0, 0
    while len(y) < budget:
        rng = np.random.default_rng([seed, len(y)])
        posterior = max((s.condition(X, y) for s in surrogates), key=lambda p: p.log_evidence())
        reach = radius * np.exp(np.log(posterior.scales).mean()) / posterior.scales
        lower, upper = (X[y.argmax()] + np.array([-reach, reach])).clip(-1, 1)
        maximizer = maximizer_for(posterior.gp.kernel)
        candidates = maximizer(LogEI().on(posterior, rng), rng, lower, upper)
        taken = Taken(X, X, np.arange(task.D))
        x = next(
            (u for u in candidates if not taken.repeats(u, u, X[:0])), rng.uniform(lower, upper)
        )
        value = task.function(x)

        successes, failures = (successes + 1, 0) if value > y.max() else (0, failures + 1)
        if successes == SUCCESSES_TO_GROW:
            radius, successes = min(2 * radius, MAX_RADIUS), 0
        if failures == FAILURES_TO_SHRINK:
            radius, failures = (radius / 2 if radius / 2 >= MIN_RADIUS else START_RADIUS), 0
        X, y = np.vstack([X, x]), np.append(y, value)
    return X, y
