"""Searches that meet false readings, penalties, failures, rounding, noise and large batches."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from sphlin_core import Optimizer, maximize
from sphlin_core.objectives import hartmann6

both_models = pytest.mark.parametrize("model", ["vanilla", "spherical"])
SEEDS = range(3)


def q(x):
    return np.sum((x - 0.3) ** 2, axis=-1)


def minimize(f, D, budget, model, seed):
    return maximize(f, [(0, 1)] * D, budget, model, seed, minimize=True)


def fifth_reading_off_by(error):
    calls = []

    def f(x):
        calls.append(x)
        return q(x) + (error if len(calls) == 5 else 0)

    return f


SPOILED = {
    "clean": lambda: q,
    "one reading too bad": lambda: fifth_reading_off_by(25),
    "one reading too good": lambda: fifth_reading_off_by(-25),
    "a penalty": lambda: lambda x: q(x) + (1e6 if x[0] > 0.7 else 0),
    "twelve orders, the bad ones huge": lambda: lambda x: 10 ** (4 * q(x)),
    "twelve orders, the bad ones tiny": lambda: lambda x: -(10 ** (-4 * q(x))),
}


@pytest.mark.parametrize(("model", "limit"), [("vanilla", 0.01), ("spherical", 0.08)])
@pytest.mark.parametrize("spoil", SPOILED.values(), ids=SPOILED)
def test_wild_values_do_not_stop_a_search(spoil, model, limit):
    # The centre has q = 0.8, and so has about the best of as many random points.
    assert np.median([q(minimize(spoil(), 20, 120, model, s).X).min() for s in SEEDS]) < limit


def cliff(peak):
    return lambda x: np.nan if x[0] > 0.5 else np.sum((x - [peak, 0.2, 0.2, 0.2, 0.2]) ** 2)


@both_models
def test_a_region_that_fails_is_soon_avoided(model):
    runs = [minimize(cliff(0.2), 5, 150, model, seed) for seed in SEEDS]
    assert np.mean([run.failed[50:].sum() for run in runs]) < 10  # random search: 50
    assert np.median([run.best_y for run in runs]) < 1e-3


@both_models
def test_an_optimum_on_the_edge_of_that_region_is_still_found(model):
    assert np.median([minimize(cliff(0.5), 5, 150, model, seed).best_y for seed in SEEDS]) < 3e-3


@both_models
@pytest.mark.parametrize(
    ("bounds", "log_scale", "to_grid"),
    [
        ((0, 20), (), np.round),
        ((0, 100), (), lambda x: 5 * np.round(x / 5)),
        ((1, 21), (0, 1), np.round),
        ((1, 2**20), (0, 1), lambda x: 2 ** np.log2(x).round()),
    ],
    ids=["integers", "fives", "integers on a log scale", "powers of two"],
)
def test_rounded_suggestions_are_seldom_repeated(model, bounds, log_scale, to_grid):
    optimizer = Optimizer([bounds] * 2, model, minimize=True, log_scale=log_scale)
    for _ in range(80):
        x = to_grid(optimizer.ask())
        optimizer.tell(x, q(optimizer.space.to_unit(x[None])[0]))
    assert len(np.unique(optimizer.history.X, axis=0)) >= 70
    assert optimizer.history.best_y < 0.005  # the grid's own best


def test_three_plates_spread_out_and_do_about_as_well_as_half_as_many_single_trials():
    f, best, gaps = hartmann6(), [], []
    for seed in range(6):
        optimizer = Optimizer(f.bounds, seed=seed)
        for _ in range(3):
            X = optimizer.ask(96)
            optimizer.tell(X, f(X))
        best.append(optimizer.history.best_y)
        gaps.append(np.median(np.sort(squareform(pdist(X)))[:, 1]) / 2)
    assert min(gaps) > 0.05  # of the range, to the nearest neighbour on the last plate
    assert np.mean(best) > 3.21  # above the second peak, 3.20, on which single trials often end


def test_with_noise_the_recommended_point_is_better_than_the_luckiest():
    lucky, recommended = [], []
    for seed in range(16):
        rng, optimizer = (
            np.random.default_rng(seed),
            Optimizer([(0, 1)] * 2, seed=seed, minimize=True),
        )
        history = optimizer.run(lambda x, rng=rng: q(x) + rng.normal(0, 0.1), 100)
        assert (optimizer.recommend() == history.X).all(axis=1).any()
        lucky.append(q(history.best_x))
        recommended.append(q(optimizer.recommend()))
    assert np.median(recommended) < min(0.01, np.median(lucky) / 2)


@both_models
def test_without_noise_the_recommended_point_is_among_the_best(model):
    optimizer = Optimizer([(0, 1)] * 3, model, minimize=True)
    history = optimizer.run(q, 100)
    assert q(optimizer.recommend()) <= np.quantile(history.y, 0.15)
