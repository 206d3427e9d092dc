"""The stored runs of the default strategy still come out of the code."""

import numpy as np
import pytest

from sphlin_core.solvers import Cholesky
from studies import load
from studies.strategy.rules import (
    DEVELOPMENT_SEEDS,
    DEVELOPMENT_SMALL_TASKS,
    DEVELOPMENT_TASKS,
    FINAL_SEEDS,
    FINAL_SMALL_TASKS,
    FINAL_TASKS,
    clearly_behind,
)
from studies.strategy.runs import MARKS, best_at, run
from studies.tasks import make_task
from studies.tasks.shapes import LOSSES, oblique


def test_nothing_final_was_used_in_development():
    assert not {*DEVELOPMENT_TASKS, *DEVELOPMENT_SMALL_TASKS} & {*FINAL_TASKS, *FINAL_SMALL_TASKS}
    assert not {*DEVELOPMENT_SEEDS} & {*FINAL_SEEDS}


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
def test_each_shifted_function_peaks_where_it_is_moved_to(loss):
    assert loss(np.zeros(7)) == pytest.approx(0, abs=1e-12)
    assert min(map(loss, np.random.default_rng(0).uniform(-1, 1, (200, 7)))) > 0


def test_the_oblique_axes_are_orthogonal():
    Q = np.array([oblique(row) for row in np.eye(6)])
    np.testing.assert_allclose(Q @ Q.T, np.eye(6), atol=1e-12)


def test_a_noisy_task_has_the_stated_noise():
    task, X = make_task("noisy:5:branin"), np.random.default_rng(0).uniform(-1, 1, (500, 2))
    assert np.std([task.function(x) - task.truth(x) for x in X]) == pytest.approx(5, rel=0.15)


def test_clearly_behind_means_two_standard_errors():
    theirs = np.array([10.0, 11, 12])
    assert clearly_behind(theirs - [1, 1.2, 0.8], theirs)
    assert not clearly_behind(theirs - [9, -6, 3], theirs)


@pytest.mark.parametrize(
    ("study", "task"), [("strategy_trial", "rover:0"), ("strategy_development", "rover:1")]
)
def test_the_first_choices_of_each_method_replay(study, task):
    pytest.importorskip("cma")
    runs = load(study).where(task=task)
    for method in runs.distinct("method"):
        record = runs.where(method=method).records[0]
        again = run(**record["settings"] | {"budget": 31})
        np.testing.assert_allclose(again["radii"], record["result"]["radii"][:31], atol=2e-3)


@pytest.mark.parametrize("model", ["spherical", "vanilla"])
def test_a_new_run_is_like_the_stored_default_ones_and_unlike_the_recipes(model):
    # Later steps are chaotic, so only the spread of the stored runs can be held against them.
    runs, task = load("strategy_trial"), "shifted:ellipsoid:40:0.8"
    default, recipe = (
        np.log(-best_at(runs, task, f"{model}:{strategy}", 400))
        for strategy in ("default", "published")
    )
    new = np.log(-run(task, f"{model}:default", 0, 400)["best"][MARKS.index(400)])
    assert abs(new - default.mean()) < 3.5 * default.std(ddof=1) and new < recipe.min()


@pytest.fixture
def changing_round_off(monkeypatch):
    """Change the last bits of each Cholesky factor, so that every run is as if on another BLAS."""
    rng, factor = np.random.default_rng(0), Cholesky.__init__

    def nudged(self, M, s2):
        factor(self, M, s2)
        self.L *= 1 + np.finfo(float).eps * rng.integers(-1, 2, self.L.shape)

    monkeypatch.setattr(Cholesky, "__init__", nudged)


@pytest.mark.usefixtures("changing_round_off")
@pytest.mark.parametrize(
    "method", load("strategy_development").where(task="hartmann:6").distinct("method")
)
def test_searches_in_low_d_replay_through_their_first_stages(method):
    # In six dimensions round-off leaves a run only a few paths, and the CPU decides between them.
    # So look for each stored run among 30 replays. One of the five may lie on a rare path.
    def replays(record):
        again = run(**record["settings"] | {"budget": budget})["best"]
        return np.allclose(again, record["result"]["best"][: len(again)], rtol=0, atol=5e-5)

    budget = 100 if method == "vanilla:default" else 50
    records = load("strategy_development").where(task="hartmann:6", method=method).records
    assert sum(any(replays(record) for _ in range(30)) for record in records) >= 4
