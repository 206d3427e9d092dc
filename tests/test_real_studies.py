"""The stored runs of chapter 6 still come out of the code, and its verdicts follow from them."""

import numpy as np
import pytest

from studies import find, load
from studies.claims import claims, powers
from studies.evidence import Check
from studies.tasks import lasso, make_task
from studies.trial import long_race

EXTRAS = {"dna": ["sklearn", "rdata"], "cma": ["cma"], "ant": ["mujoco"], "humanoid": ["mujoco"]}


def require_extras(*names):
    for module in (module for name in names for module in EXTRAS.get(name, [])):
        pytest.importorskip(module)
    if "dna" in names and not lasso.dna_file().exists():
        pytest.skip("the DNA data are not installed: see docs/studies.md")


def first_of_each(study, setting, **settings):
    runs = load(study).where(**settings)
    for value in runs.distinct(setting):
        record = runs.where(**{setting: value}).records[0]
        yield pytest.param(
            study, record, id="{}-{task}-{method}".format(study, **record["settings"])
        )


@pytest.mark.parametrize(
    ("study", "record"),
    [
        *first_of_each("real_tasks", "method", task="rover"),
        *first_of_each("real_tasks", "task", method="centre"),
        *first_of_each("real_tasks", "method", task="dna", method="spherical"),
        *first_of_each("ablations", "method", task="rover"),
        *first_of_each("embeddings", "method", task="hartmann:25"),
        *first_of_each("embeddings", "method", task="levy:100"),
        *first_of_each("sliding", "method", task="sliding:100:0.75"),
    ],
)
def test_the_first_steps_of_a_stored_run_replay(study, record):
    settings, stored = record["settings"], record["result"]
    require_extras(settings["task"], settings["method"])
    again = find(study).run(**settings | {"budget": 40})
    np.testing.assert_allclose(again["best"][:3], stored["best"][:3], rtol=1e-4)
    # A fit and a climb amplify the round-off that differs between BLAS builds, and each step feeds
    # the next. Another point would change these numbers by about 0.5.
    np.testing.assert_allclose(again["fingerprint"][:3], stored["fingerprint"][:3], atol=0.01)


def test_a_longer_replay_tells_log_ei_from_a_search_that_never_explores():
    # Their first choices are the same. Round-off alone then changes the length of a run's tour
    # through 100 points by up to a quarter, so compare means over all the seeds.
    stored = {
        "spherical": load("real_tasks").where(task="rover", method="spherical"),
        "ucb:0": load("ablations").where(task="rover", method="ucb:0"),
    }
    for method, own in stored.items():
        seeds = own.distinct("seed")
        new = [find("ablations").run("rover", method, seed, 100)["otsd"][9] for seed in seeds]
        for name, runs in stored.items():
            tours = runs["otsd"][:, 9]
            error = tours.std(ddof=1) * np.sqrt(1 / len(tours) + 1 / len(new))
            assert (abs(np.mean(new) - tours.mean()) < 3 * error) == (name == method)


@pytest.mark.parametrize(
    ("study", "settings", "fields", "tolerance"),
    [
        ("real_tasks", {"task": "rover", "method": "sobol"}, "rmse_linear rmse_vanilla", 0.01),
        ("slopes", {"task": "rover"}, "linear_share", 0.01),
        ("height", {"offset": 1}, "with_height without", 0.05),
        ("cost", {"model": "spherical", "N": 2500, "D": 64}, "height", 0.01),
        ("cost", {"model": "vanilla", "N": 1250}, "height", 0.01),
    ],
    ids=str,
)
def test_a_stored_measurement_comes_out_again(study, settings, fields, tolerance):
    record = load(study).where(**settings).records[0]
    again = find(study).run(**record["settings"])
    for field in fields.split():
        np.testing.assert_allclose(again[field], record["result"][field], atol=tolerance)


def test_the_fits_in_small_boxes_replay():
    # The first box is the whole, wherever the search ended. The others move with the search.
    runs = load("locality").where(task="shifted:rosenbrock:50:0.6")
    again = find("locality").run(**runs.records[0]["settings"])["r2"]
    assert again[0] == pytest.approx(runs["r2"][0, 0], abs=0.005)
    assert (abs(again - runs["r2"].mean(axis=0)) < 4 * runs["r2"].std(axis=0, ddof=1)).all()


def test_a_new_scan_of_the_scale_on_ant_is_like_the_stored_ones():
    # The robot is chaotic: the last bit of a policy changes its return.
    require_extras("ant")
    stored, again = load("ant_scale")["rms"], find("ant_scale").run(seed=0)["rms"]
    assert (abs(again - stored.mean(axis=0)) < 4 * stored.std(axis=0, ddof=1)).all()


@pytest.mark.parametrize(("method", "batch"), long_race.ENTRANTS)
def test_the_first_steps_of_the_long_race_replay(method, batch):
    require_extras(method)
    (stored,) = load("long_race").where(method=method, batch=batch, seed=0)
    again = long_race.run(method, batch, seed=0, budget=batch + 40)
    np.testing.assert_allclose(again["fingerprint"][:3], stored["fingerprint"][:3], atol=0.01)


def test_each_stored_rover_path_earns_its_stored_reward():
    runs = load("real_tasks").where(task="rover")
    # Points are stored to four decimals, which can tip a few samples of a path into an obstacle.
    rewards = make_task("rover").values(runs["best_x"])
    np.testing.assert_allclose(rewards, runs["best"][:, -1], atol=0.15)


def test_every_check_could_have_passed_and_could_have_failed():
    checks = [check for claim in claims().values() for check in claim.checks]
    assert [check.label for check in checks if min(check.chances) < 1 / 3] == []


def test_the_check_of_cost_fails_for_the_rbf():
    (of_N,) = powers(load("cost").where(model="vanilla"), "N")
    assert Check("power of N", of_N, "below", 1.5).verdict == "disagrees"
