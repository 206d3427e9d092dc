"""What the optimizer remembers, what it accepts, and what it refuses when it is made."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest

from sphlin_core import (
    GP,
    LBFGS,
    RBF,
    UCB,
    Exact,
    Gamma,
    Linear,
    LogNormal,
    Matern52,
    Model,
    Optimizer,
    Schedule,
    Thompson,
    adam,
    fit,
    lbfgs,
    maximize,
)
from sphlin_core.models import vanilla

BOX = [(0, 1)] * 3


def bowl(x):
    return -np.sum((x - 0.3) ** 2, axis=-1)


def started(bounds=BOX, budget=12, **options):
    optimizer = Optimizer(bounds, **options)
    optimizer.run(bowl, budget)
    return optimizer


def resumed(optimizer, bounds=BOX):
    """An optimizer with the same history, and nothing pending."""
    fresh = Optimizer(bounds)
    fresh.tell(optimizer.history.X, optimizer.history.y)
    return fresh


def test_threads_lose_no_evaluation_and_get_different_points():
    optimizer = started()
    X = optimizer.ask(96)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(optimizer.tell, X, bowl(X)))
        asked = list(pool.map(lambda _: optimizer.ask(), range(16)))
    assert {*map(tuple, optimizer.history.X[12:])} == {*map(tuple, X)}
    np.testing.assert_array_equal(optimizer.history.y, bowl(optimizer.history.X))
    assert len(np.unique(np.round(asked, 4), axis=0)) == 16


@pytest.mark.parametrize("unrelated", [[0.93, 0.81, 0.77], [1, 1, 1]])
def test_a_point_stays_pending_when_another_is_told(unrelated):
    optimizer = started()
    x = optimizer.ask()
    optimizer.tell(unrelated, bowl(np.array(unrelated)))
    assert abs(optimizer.ask() - x).max() > 1e-3
    assert (optimizer.pending[0] == x).all() and len(optimizer.pending) == 2


def test_a_run_leaves_other_pending_points_alone():
    optimizer = started()
    batch = optimizer.ask(3)
    optimizer.run(bowl, 3)
    np.testing.assert_array_equal(optimizer.pending, batch)


@pytest.mark.parametrize(
    "rounding",
    [np.round, np.floor, np.float32, lambda X: X.round(1), lambda X: X.round(-1), lambda X: X + 0],
)
def test_a_rounding_of_a_pending_point_settles_it(rounding):
    bounds = [(0, 40)] * 3
    optimizer = started(bounds)
    X = rounding(optimizer.ask(5))[::-1]
    optimizer.tell(X, bowl(X))
    assert len(optimizer.pending) == 0
    np.testing.assert_array_equal(optimizer.ask(), resumed(optimizer, bounds).ask())


@pytest.mark.parametrize(
    "options", [{}, {"model": "spherical"}, {"schedule": Schedule(method=adam(5))}]
)
def test_a_pickled_copy_goes_on_alike(options):
    optimizer = started(budget=40, **options)
    optimizer.ask(2)
    twin = pickle.loads(pickle.dumps(optimizer))
    np.testing.assert_array_equal(twin.run(bowl, 25).X, optimizer.run(bowl, 25).X)
    assert not pickle.loads(pickle.dumps(twin)).history.y.flags.writeable


@pytest.mark.parametrize("model", ["vanilla", "spherical"])
@pytest.mark.parametrize("narrower", [(0.5, 0.9), (0.6, 0.6)])
def test_rows_from_wider_bounds_are_kept_as_data(narrower, model):
    wide = {"a": (0, 1), "b": (0, 1), "c": (0, 1)}
    old, bounds = started(wide, 40).history, wide | {"a": narrower}
    with pytest.raises(ValueError, match=r"column 'a'.*earlier_bounds=\{'a': \(low, high\)\}"):
        Optimizer(bounds, model).tell(old.X, old.y)

    optimizer = Optimizer(bounds, model, earlier_bounds={"a": (0, 1)})
    with pytest.raises(ValueError, match="row 0, column 'a' is 7.0, outside"):
        optimizer.tell([7, 0.5, 0.5], 0.0)  # a typo
    optimizer.tell(old.X, old.y)
    predicted = optimizer.posterior().predict(optimizer.space.to_unit(old.X))[0]
    assert np.corrcoef(predicted, old.y)[0, 1] > 0.9  # which takes a, fixed or not
    history = optimizer.run(bowl, 70)
    np.testing.assert_array_equal(history.X[:40], old.X)
    assert ((narrower[0] <= history.X[40:, 0]) & (history.X[40:, 0] <= narrower[1])).all()
    for x in history.best_x, optimizer.recommend():
        np.testing.assert_allclose(x, [narrower[0], 0.3, 0.3], atol=0.08)


class Cubed(Linear):
    def embed(self, Z):
        return super().embed(Z**3 - Z)


class CubedWithGradient(Cubed):
    def embed_grad(self, Z, Phi_bar):
        return Linear.embed_grad(self, Z, Phi_bar) * (3 * Z**2 - 1)


class Cauchy(RBF):
    def profile(self, R2):
        return 1 / (1 + R2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"acquisition": "ucb"}, r"acquisition must be something like UCB\(2.0\); got 'ucb'"),
        ({"acquisition": UCB}, "acquisition must be.*got <class"),
        ({"maximizer": LBFGS}, "maximizer must be.*got <class"),
        ({"maximizer": Exact()}, "Exact needs.*not RBF"),
        ({"acquisition": Thompson(), "maximizer": LBFGS()}, "LBFGS cannot climb a Thompson"),
        ({"kernel": RBF}, "kernel must be a Kernel"),
        ({"kernel": Cubed()}, "Cubed needs embed_grad"),
        ({"kernel": CubedWithGradient(), "maximizer": Exact()}, "own argmax"),
        ({"kernel": Cauchy()}, "Cauchy needs profile_grad"),
        ({"strategy": "paper"}, "strategy must be.*published"),
        ({"schedule": 0.05}, "schedule must be"),
        ({"log_scale": [True, False]}, "log_scale needs names, or 3 flags"),
        ({"earlier_bounds": {"x": (0, 2)}}, "earlier_bounds names"),
    ],
)
def test_a_bad_combination_is_refused_when_the_optimizer_is_made(options, message):
    with pytest.raises((TypeError, ValueError, NotImplementedError), match=message):
        Optimizer(BOX, **options)


def test_a_subclass_with_its_own_features_is_climbed_and_not_sent_to_its_parents_corners():
    optimizer = started(budget=20, kernel=CubedWithGradient(), model="linear")
    assert isinstance(optimizer.maximizer, LBFGS)


def test_more_dimensions_than_sobols_tables_have():
    X = Optimizer([(0, 1)] * 21_300, n_init=4, strategy="published").ask(4)
    assert (np.sort(np.floor(4 * X), axis=0) == np.arange(4)[:, None]).all()  # one in each quarter


def test_a_kernel_gets_the_prior_of_the_model_that_is_named():
    model = Optimizer(BOX, "gamma", kernel=RBF(np.ones(3))).model
    assert isinstance(model.gp.kernel, RBF) and model.priors["lengthscales"] == Gamma(3, 3)
    own = Model(GP(RBF(), 0.1), {"noise_variance": Gamma(2, 9)})
    model = Optimizer(BOX, own, kernel=Matern52()).model
    assert isinstance(model.gp.kernel, Matern52) and model.priors == own.priors


def test_a_prior_on_a_fixed_name_is_honoured_by_the_optimizer_and_refused_by_fit():
    priors = {"output_scale": LogNormal(np.log(7), 0.01)}
    assert started(priors=priors).posterior().gp.kernel.output_scale == pytest.approx(7, rel=0.01)
    with pytest.raises(ValueError, match="output_scale.*is fixed"):
        fit(GP(RBF()), [[0.0]], [1.0], priors, fixed=["output_scale"])


def test_a_kernels_constants_are_left_alone():
    @dataclass(frozen=True, eq=False)
    class WithConstants(RBF):
        shift: float = -1.0
        weight: float = 2.0
        order: int = 3
        axes: tuple = (0, 1)

    X = np.random.default_rng(0).random((9, 3))
    kernel = fit(GP(WithConstants(), 0.1), X, bowl(X)).gp.kernel
    assert (kernel.shift, kernel.order, kernel.axes) == (-1, 3, (0, 1))
    assert kernel.weight == pytest.approx(2) and kernel.lengthscales != 1


@pytest.mark.parametrize("flags", [[False, False, True], np.array([False, False, True]), [2], 2])
def test_log_scale_takes_flags_or_indices(flags):
    np.testing.assert_allclose(Optimizer([(1, 100)] * 3, log_scale=flags).ask(), [50.5, 50.5, 10])


@pytest.mark.parametrize("form", [lambda y: y, list, lambda y: y[:, None]])
def test_a_masked_value_is_a_failure(form):
    optimizer = Optimizer([(0, 1)], minimize=True)
    optimizer.tell([0.1, 0.2, 0.3], form(np.ma.masked_equal([2, -999, 1], -999)))
    assert optimizer.history.best_y == 1 and optimizer.history.failed.tolist() == [0, 1, 0]


@pytest.mark.parametrize("bounds", [(9192631000, 9192632000), (9192631000, 9192631000)])
def test_a_value_outside_narrow_bounds_far_from_zero_is_refused(bounds):
    with pytest.raises(ValueError, match="9192633500.0, outside"):
        Optimizer([bounds, (0, 1)]).tell([9192633500, 0.5], 1.0)


@pytest.mark.parametrize("told", [0.33333, np.float32(1 / 3)])
def test_a_fixed_value_may_have_lost_digits(told):
    optimizer = Optimizer([(1 / 3, 1 / 3), (0, 1)])
    optimizer.tell([told, 0.5], 1.0)
    assert optimizer.history.X[0, 0] == 1 / 3


@pytest.mark.parametrize("kernel", [RBF(), Linear()])
def test_editing_the_data_afterwards_changes_neither_a_posterior_nor_a_fit(kernel):
    X = np.random.default_rng(0).random((9, 3))
    y, probe = bowl(X), [[0.5] * 3]
    posterior, fitted = GP(kernel, 0.1).condition(X, y), fit(GP(kernel, 0.1), X, y)

    def everything():
        surface = UCB().on(posterior)
        parts = posterior.sample(probe, 1, 0), LBFGS(8, 8)(surface, 0), posterior.y
        return np.concatenate([*parts, fitted.posterior.predict(probe)], axis=None)

    before = everything()
    X[:], y[:] = 0, 7
    np.testing.assert_array_equal(everything(), before)


@pytest.mark.parametrize(
    ("model", "N", "D"),
    [("vanilla", 900, 3), ("gamma", 900, 3), ("spherical", 9000, 50), ("spherical", 600, 600)],
)
def test_the_memory_that_is_checked_is_the_true_peak(model, N, D):
    X = np.random.default_rng(0).random((N, D))
    every_row = Schedule(growth=0, max_points=np.inf, method=lbfgs(max_iter=1))
    optimizer = Optimizer([(0, 1)] * D, model, strategy="published", schedule=every_row)
    tracemalloc.start()
    optimizer.tell(X, bowl(X))
    optimizer.ask(3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0.7 < peak / (8 * optimizer.model.gp.peak_numbers(N, D)) <= 1


def test_vanilla_takes_the_number_of_points_that_the_docs_state():
    vanilla(60).gp.require_memory(13_900, 60)
    with pytest.raises(ValueError, match="limit is 8 GB"):
        vanilla(60).gp.require_memory(14_100, 60)


def test_a_schedule_can_be_passed():
    fits = []

    def counted(loss):
        fits.append(len(loss.y))
        return lbfgs(max_iter=2)(loss)

    maximize(bowl, BOX, 20, strategy="published", schedule=Schedule(growth=1, method=counted))
    assert fits == [8, 16]
