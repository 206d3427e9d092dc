"""How far out does the spherical model put its peak, with its height feature and without?"""

import numpy as np

from sphlin_core.gp import FeaturePosterior
from studies import Study, grid
from studies.methods import make_optimizer
from studies.tasks import make_task
from studies.trial.sliding import OFFSETS


def run(offset: float, seed: int, D: int = 100, budget: int = 300) -> dict:
    """Search the pyramid. Give the root mean square of the peak, with c as fitted and as 0."""
    optimizer = make_optimizer("spherical", D, seed)
    optimizer.run(make_task(f"sliding:{D}:{offset}").function, budget)
    posterior = optimizer.posterior()
    assert isinstance(posterior, FeaturePosterior)
    *others, c = posterior.weights  # the height is the last feature
    weights = np.array([[*others, c], [*others, 0]])
    peaks = posterior.kernel.argmax(weights, -np.ones(D), np.ones(D))
    far_out = np.sqrt(np.mean(peaks**2, axis=1))
    return {"with_height": far_out[0], "without": far_out[1]}


STUDY = Study(run, grid(offset=OFFSETS, seed=range(10)))
