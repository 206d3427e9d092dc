"""The ask/tell loop, on good input and on the inputs that break other libraries."""

import io

import numpy as np
import pandas as pd
import pytest

from sphlin_core import RBF, UCB, Exact, Gamma, Matern52, Optimizer, RandomPool, Thompson, maximize
from sphlin_core.surrogate import Schedule

every_model = pytest.mark.parametrize("model", ["spherical", "vanilla", "linear"])
BOX = [(0, 1)] * 3


def bowl(x):
    return -np.sum((x - 0.3) ** 2, axis=-1)


def distinct(X):
    return len(np.unique(X.round(4), axis=0)) == len(X)


def started(model="spherical", bounds=BOX, **options):
    opt = Optimizer(bounds, model, **options)
    opt.run(bowl, 12)
    return opt


@pytest.mark.parametrize("model", ["spherical", "vanilla"])
@pytest.mark.parametrize("seed", range(3))
def test_search_beats_a_hundred_times_as_many_random_points(model, seed):
    chance = bowl(np.random.default_rng(seed).random((8000, 20))).max()
    assert maximize(bowl, [(0, 1)] * 20, 80, model, seed).best_y > chance


@every_model
def test_a_seed_fixes_the_run_and_a_resumed_run_equals_an_unbroken_one(model):
    whole = maximize(bowl, BOX, 50, model, seed=3)
    for stop in (5, 45):
        opt = Optimizer(BOX, model, seed=3)
        opt.tell(whole.X[:stop], whole.y[:stop])
        np.testing.assert_array_equal(opt.run(bowl, 50 - stop).X, whole.X)
    assert not np.allclose(maximize(bowl, BOX, 3, model, seed=4).X, whole.X[:3])


@every_model
@pytest.mark.parametrize(
    "y", [[3.0] * 5, [2.0], [0.1] * 3, [0.0] * 12, [np.nan] * 12, [1e300, -1e300, 0]]
)
def test_degenerate_values_give_a_finite_new_point(model, y):
    opt = Optimizer(BOX, model, n_init=1)
    X = np.random.default_rng(0).random((len(y), 3))
    opt.tell(X, y)
    x = opt.ask()
    assert ((x >= 0) & (x <= 1)).all() and distinct(np.vstack([X, x]))


@every_model
@pytest.mark.parametrize(("f", "D", "top"), [(lambda x: (x - 1.5) ** 2, 1, 2.25), (np.sum, 4, 4)])
def test_an_optimum_on_a_bound_is_not_repeated(model, f, D, top):
    history = maximize(f, [(0, 1)] * D, 40, model)
    assert distinct(history.X)
    # The spherical model, abridged or not, can settle on an interior peak short of a corner.
    if model != "spherical" or D == 1:
        assert history.best_y == pytest.approx(top, abs=0.02)


@every_model
@pytest.mark.parametrize("dtype", [int, np.float32, float])
def test_repeated_and_nearly_repeated_rows_are_accepted(model, dtype):
    opt = Optimizer([(0, 5)] * 2, model)
    opt.tell(
        np.array([[1, 1], [1, 1], [1, 1 + 1e-9], [4, 2]] * 3, dtype), np.arange(12, dtype=dtype)
    )
    assert np.isfinite(opt.ask()).all() and len(opt.history) == 12


@every_model
@pytest.mark.parametrize(("factor", "shift"), [(1e9, 0), (1e-9, 0), (1, 1e6)])
def test_the_search_is_the_same_in_any_units(model, factor, shift):
    plain = maximize(bowl, [(0, 1)] * 100, 36, model)
    other = maximize(lambda x: factor * bowl(x / 1000) + shift, [(0, 1000)] * 100, 36, model)
    np.testing.assert_allclose(other.X / 1000, plain.X, atol=1e-3)


def test_minimizing_and_log_scales_are_changes_of_units():
    plain = maximize(bowl, BOX, 20)
    opt = Optimizer([(1, 10)] * 3, minimize=True, log_scale=range(3))
    history = opt.run(lambda x: -bowl(np.log10(x)), 20)
    np.testing.assert_allclose(np.log10(history.X), plain.X, atol=1e-6)
    assert history.best_y == history.y.min() == -bowl(np.log10(history.best_x))


@every_model
@pytest.mark.parametrize("failure", [np.nan, np.inf, -np.inf])
def test_failures_are_recorded_but_neither_best_nor_repeated(model, failure):
    history = maximize(lambda x: failure if x[0] > 0.6 else x.sum(), BOX, 30, model)
    np.testing.assert_array_equal(history.failed, history.X[:, 0] > 0.6)
    assert history.failed.any() and distinct(history.X)
    assert history.best_y == history.y[~history.failed].max()


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_an_exception_carries_every_evaluation_and_the_run_can_go_on(error):
    calls = []

    def fragile(x):
        calls.append(x)
        if len(calls) == 20:
            raise error
        return bowl(x)

    opt = Optimizer(BOX)
    with pytest.raises(error) as caught:
        opt.run(fragile, 30)
    np.testing.assert_array_equal(caught.value.history.X, calls[:19])
    np.testing.assert_array_equal(opt.run(fragile, 6).X, maximize(bowl, BOX, 25).X)


def test_neither_the_objective_nor_the_caller_can_alter_the_record():
    def vandal(x):
        value, x[:] = bowl(x), 0
        return value

    history = maximize(vandal, BOX, 10)
    np.testing.assert_array_equal(history.y, bowl(history.X))
    with pytest.raises(ValueError, match="read-only"):
        history.y[0] = 0


@pytest.mark.parametrize("form", [list, pd.Series, lambda y: y[:, None]])
@pytest.mark.parametrize("D", [1, 3])
def test_every_form_of_y_gives_the_same_point(form, D):
    X = np.random.default_rng(0).random((12, D))
    plain, other = Optimizer([(0, 1)] * D), Optimizer([(0, 1)] * D)
    plain.tell(X, bowl(X))
    other.tell(X.squeeze(), form(bowl(X)))
    np.testing.assert_array_equal(other.ask(), plain.ask())


@every_model
@pytest.mark.parametrize("told", [0, 12])
def test_batches_and_repeated_asks_are_distinct(model, told):
    opt = started(model) if told else Optimizer(BOX, model)
    batch = opt.ask(12)
    assert batch.shape == (12, 3) and opt.ask(1).shape == (1, 3)
    assert distinct(np.vstack([opt.history.X, batch, opt.ask(), opt.ask()]))


def test_equal_bounds_hold_a_parameter_fixed():
    history = maximize(lambda x: bowl(x[1:]), [(0.01, 0.01), *BOX], 15)
    assert (history.X[:, 0] == 0.01).all()
    np.testing.assert_array_equal(history.X[:, 1:], maximize(bowl, BOX, 15).X)


def test_a_trip_through_csv_is_forgiven_and_matched_by_name():
    bounds = {f"x{i}": (0.1, 0.3 + i / 3) for i in range(1, 11)}
    opt = Optimizer(bounds, "linear")
    history = opt.run(np.sum, 26)
    low, high = np.array(list(bounds.values())).T
    assert ((low <= history.X) & (high >= history.X)).all() and (high == history.X).any()
    frame = pd.DataFrame(history.columns()).iloc[:, ::-1]
    for digits, tolerance in [(None, 1e-15), ("%.5f", 1e-5)]:
        table = pd.read_csv(io.StringIO(frame.to_csv(float_format=digits)))
        resumed = Optimizer(bounds, "linear")
        resumed.tell(table, table["y"])
        np.testing.assert_allclose(resumed.history.X, history.X, atol=tolerance)
    with pytest.raises(ValueError, match="no column.*x7"):
        opt.tell(frame.drop(columns="x7"), frame["y"])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0.5] * 3, [0.5, 0.5, 1.2]], [1, 2], "row 1, column 2 is 1.2"),
        ([[0.5, np.nan, 0.5]], [1], "row 0, column 1 is missing"),
        ([[0.5] * 3] * 2, [1, 2, 3], r"\(2, 3\).*\(3,\)"),
        ([[0.5] * 3] * 2, [[1, 2], [3, 4]], r"\(2, 3\).*\(2, 2\)"),
        ([0.5] * 2, 1, r"\(N, 3\).*\(2,\)"),
        ([[0.5] * 3] * 2, [1, "oops"], "row 1: 'oops'"),
    ],
)
def test_a_refused_tell_names_the_cause_and_keeps_nothing(X, y, message):
    opt = started()
    with pytest.raises(ValueError, match=message):
        opt.tell(X, y)
    assert len(opt.history) == 12
    np.testing.assert_array_equal(opt.ask(), started().ask())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bounds": {"a": (0, 1), "b": (1, 0)}}, "'b' must have low <= high"),
        ({"bounds": {"a": (0, np.inf)}}, "'a' must be finite"),
        ({"bounds": {"a": (0, 1)}, "log_scale": ["a"]}, "'a' must be positive"),
        ({"bounds": [0, 1]}, r"\(D, 2\)"),
        ({"model": "rbf"}, "vanilla"),
        ({"priors": {"length": Gamma(3, 3)}}, "lengthscales"),
        ({"kernel": RBF([1, 2])}, "2 lengthscales"),
        ({"maximizer": Exact()}, "use LBFGS"),
        ({"budget": 0}, "budget must"),
        ({"budget": 200_000}, "spherical"),
    ],
)
def test_bad_settings_are_refused_before_any_evaluation(settings, message):
    calls = []
    with pytest.raises(ValueError, match=message):
        maximize(lambda x: calls.append(x) or bowl(x), **{"bounds": BOX, "budget": 40} | settings)
    assert calls == []


def test_an_empty_batch_is_refused():
    with pytest.raises(ValueError, match="n must"):
        Optimizer(BOX).ask(0)


def test_too_much_data_is_refused_but_kept():
    opt = Optimizer(BOX, "vanilla")
    X = np.random.default_rng(0).random((200_000, 3))
    opt.tell(X, bowl(X))
    with pytest.raises(ValueError, match="GB.*spherical"):
        opt.ask()
    other = Optimizer(BOX, "spherical")
    other.tell(opt.history.X, opt.history.y)
    np.testing.assert_allclose(other.ask(), 0.3, atol=0.15)


@pytest.mark.parametrize(
    "options",
    [
        {"kernel": Matern52(np.ones(3))},
        {"priors": {"lengthscales": Gamma(3, 3)}},
        {"acquisition": UCB(1.0)},
        {"acquisition": Thompson(), "model": "spherical"},
        {"acquisition": Thompson(), "model": "vanilla"},
        {"maximizer": RandomPool(500)},
        {"unabridged": True, "model": "spherical"},
    ],
)
def test_each_part_can_be_swapped(options):
    history = maximize(bowl, BOX, 20, **options)
    assert not np.allclose(history.X, maximize(bowl, BOX, 20, options.get("model", "vanilla")).X)
    assert history.best_y > history.y[:8].max()


def test_hyperparameters_are_never_more_than_the_growth_behind():
    assert all(N / 1.1 <= Schedule().last_refit(N) <= N for N in range(1, 3000))
    assert len({Schedule().last_refit(N) for N in range(1000, 2000)}) < 10


def test_progress_bar_shows_the_count_and_the_best(capsys):
    history = maximize(bowl, BOX, 5, progress=True)
    line = capsys.readouterr().err
    assert "5/5" in line and f"{history.best_y:.6g}" in line
