"""Priors and fitting."""

from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

from sphlin_core import (
    GP,
    RBF,
    Gamma,
    LogNormal,
    Loss,
    TiedSphericalLinear,
    adam,
    dimension_scaled,
    fit,
    lbfgs,
    quick,
)
from sphlin_core.models import spherical, vanilla
from sphlin_core.warps import standardize
from studies.capped import SCHEDULE, capped

X = np.random.default_rng(0).uniform(-1, 1, (60, 3))
y = np.sin(3 * X[:, 0]) + X[:, 1] ** 2 + np.random.default_rng(1).normal(0, 0.1, 60)
START = GP(RBF(np.ones(3)), 0.1)


@pytest.mark.parametrize(
    ("prior", "peer"),
    [
        (LogNormal(0.5, 1.2), stats.lognorm(1.2, scale=np.exp(0.5))),
        (Gamma(3, 6), stats.gamma(3, scale=1 / 6)),
    ],
)
def test_priors_match_scipy_and_peak_at_their_mode(prior, peer):
    x = np.geomspace(0.01, 30, 9)
    np.testing.assert_allclose(prior.log_density(x), peer.logpdf(x))
    assert prior.log_density_grad(prior.mode) == pytest.approx(0, abs=1e-12)


def test_the_dimension_scaled_mode_grows_as_the_root_of_D():
    assert dimension_scaled(400).mode == pytest.approx(2 * 20 * np.exp(2**0.5 - 3))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("method", [lbfgs(), adam(1500)])
def test_mle_finds_the_optimum_that_scikit_learn_finds(method):
    peer = GaussianProcessRegressor(1.0 * sk.RBF(np.ones(3)) + sk.WhiteKernel(0.1)).fit(X, y)
    result = fit(START, X, y, method=method)
    assert -result.losses[-1] == pytest.approx(peer.log_marginal_likelihood_value_, abs=0.05)
    assert result.gp.kernel.lengthscales.argsort().tolist() == [0, 1, 2]


def test_the_trace_runs_downhill_from_the_chosen_start():
    result = fit(START, X, y, method=lbfgs(max_iter=5))
    assert len(result.trace) == 6 and (np.diff(result.losses) < 0).all()
    assert result.losses[0] == pytest.approx(-START.condition(X, y).log_evidence())
    evidence = [gp.condition(X, y).log_evidence() for gp in result.trace]
    np.testing.assert_allclose(evidence, -result.losses)


def test_priors_floors_and_fixed_names_take_effect():
    priors = {"lengthscales": LogNormal(np.log(0.8), 0.001)}
    gp = fit(START, X, y, priors, fixed=["output_scale"], floors={"noise_variance": 0.5}).gp
    np.testing.assert_allclose(gp.kernel.lengthscales, 0.8, rtol=1e-3)
    assert gp.kernel.output_scale == 1 and 0.5 <= gp.noise_variance < 0.51


def test_a_vanishing_gradient_is_not_lost_in_round_off():
    points = np.random.default_rng(0).normal(size=(20, 64))
    loss = Loss(GP(RBF(np.full(64, 0.693)), 0.693), points, points[:, 0])
    assert 0 < abs(loss(loss.start)[1][loss.slices["lengthscales"]]).max() < 1e-20


def test_noise_free_data_fit_without_error():
    result = fit(GP(RBF()), X[:, :1], 1e3 * X[:, 0])
    np.testing.assert_allclose(result.posterior.predict([[0.5]])[0], 500, rtol=1e-3)


def test_the_capped_fit_is_cut_off_after_twenty_iterations():
    points = np.random.default_rng(0).uniform(-1, 1, (80, 30))
    start, values = GP(RBF(np.ones(30)), 0.1), standardize(np.sin(3 * points[:, :3]).sum(axis=1))
    cut, whole = (
        fit(start, points, values, method=method).losses
        for method in (SCHEDULE.method, lbfgs(tolerance=1e-4))
    )
    np.testing.assert_array_equal(cut, whole[:21])  # the start, and one loss for each iteration
    assert len(whole) > 25


def like_ant(seed):
    """Sixty points of a search on a very noisy bowl in 216 of 888 coordinates."""
    rng, optimizer = np.random.default_rng(seed), capped(888, "spherical", seed=seed)
    history = optimizer.run(lambda x: -np.mean(x[:216] ** 2) * rng.lognormal(), 60)
    return history.X, standardize(history.y)


def test_the_quick_fit_follows_the_flat_valley_in_the_spheres_scale_to_its_end():
    methods = quick(), lbfgs(max_iter=20, tolerance=1e-4), lbfgs()
    data = [like_ant(seed) for seed in range(6)]
    losses = [[spherical(888).fit(*rows, m).losses[-1] for m in methods] for rows in data]
    ours, twenty_iterations, converged = np.transpose(losses)
    assert (ours - converged).max() < 0.05 < (twenty_iterations - converged).mean()


def test_the_spheres_lookalikes_span_the_scales_and_keep_the_features_variance():
    points = np.random.default_rng(0).uniform(-1, 1, (40, 300))
    kernel = TiedSphericalLinear(scale_fraction=0.5, bias=0.9)
    others = [k for k in kernel.lookalikes(points) if k.bias > 0.02]
    assert min(k.scale_fraction for k in others) < 0.02 and len(others) > 3
    variances = [k.features(points).var(axis=0).sum() for k in [kernel, *others]]
    np.testing.assert_allclose(variances, variances[0])


def test_the_quick_fit_does_not_stop_sooner_because_the_priors_constant_is_large():
    points = np.random.default_rng(0).uniform(-1, 1, (60, 888))
    values = standardize(np.sin(3 * points[:, 0]))
    ours, converged = (vanilla(888).fit(points, values, m) for m in (quick(), lbfgs()))
    assert ours.losses[-1] < converged.losses[-1] + 0.1 < ours.losses[0] - 5


def test_a_prior_cannot_move_a_field_that_has_no_gradient():
    @dataclass(frozen=True, eq=False)
    class Labelled(RBF):
        label: float = 2.0

    assert fit(GP(Labelled(), 0.1), X, y).gp.kernel.label == pytest.approx(2)
    with pytest.raises(ValueError, match="'label'.* no gradient"):
        fit(GP(Labelled(), 0.1), X, y, priors={"label": LogNormal(0, 1)})


def test_the_loss_alone_is_infinite_where_the_covariance_is_singular():
    loss = Loss(GP(RBF(), 0.1), X, y, floors={"noise_variance": 0})
    assert loss.value(loss.start) == loss(loss.start)[0]
    assert loss.value(np.array([30.0, 30, -30])) == np.inf
