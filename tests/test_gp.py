"""Kernels and posteriors, each against an independent route to the same number."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

from sphlin_core import (
    GP,
    RBF,
    UCB,
    Gamma,
    Kernel,
    Linear,
    LogEI,
    LogNormal,
    Loss,
    Matern52,
    SphericalLinear,
    TiedSphericalLinear,
)
from sphlin_core.solvers import FewPoints, WeightSpace

D = 5
ARD = np.array([0.6, 1.1, 2.0, 0.9, 3.0])


@dataclass(frozen=True, eq=False)
class Quadratic(Kernel):
    """A reader's own kernel: neither stationary nor given by features."""

    def pair(self, Z1, Z2):
        return (1 + Z1 @ Z2.T) ** 2

    def pair_grad(self, Z1, Z2, K, K_bar):
        return (2 * K_bar * (1 + Z1 @ Z2.T)) @ Z2


KERNELS = [
    RBF(ARD, 1.7),
    RBF(1.3),
    Matern52(ARD, 0.8),
    Linear(ARD, 0.4, 0.7),
    SphericalLinear(ARD, 1.4, 0.3),
    TiedSphericalLinear(ARD, 0.4, 0.2),
    TiedSphericalLinear(0.7),
    Quadratic(ARD),
]
every_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=lambda k: type(k).__name__)
every_size = pytest.mark.parametrize("N", [1, 4, D + 2, D + 3, 40])  # around the feature count


def data(N):
    rng = np.random.default_rng(N)
    X = rng.uniform(-1, 1, (N, D))
    return X, np.sin(3 * X[:, 0]) + rng.normal(0, 0.3, N), rng.uniform(-1, 1, (6, D))


def dense_posterior(gp, X, y, X_new):
    C = gp.kernel(X) + gp.noise_variance * np.eye(len(X))
    B = np.linalg.solve(C, gp.kernel(X, X_new))
    return gp.mean + B.T @ (y - gp.mean), gp.kernel(X_new) - gp.kernel(X_new, X) @ B, C


def differences(f, x, h=1e-6):
    return np.array([(f(x + step) - f(x - step)) / (2 * h) for step in h * np.eye(len(x))])


@pytest.mark.parametrize("index", [0, 1])
def test_spherical_gp_matches_the_authors_code(index):
    """The numbers come from colmont/linear-bo at 6ee3bb6, run under BoTorch 0.18.1."""
    case = json.loads((Path(__file__).parent / "reference/spherical_gp.json").read_text())[index]
    kernel = SphericalLinear(
        lengthscales=case["lengthscales"], global_scale=case["global_scale"], bias=case["bias"]
    )
    posterior = GP(kernel, case["noise_variance"], case["mean"]).condition(case["X"], case["y"])
    mean, variance = posterior.predict(case["X_new"])
    ours = {
        "kernel_new_vs_first_3": kernel(case["X_new"], case["X"][:3]),
        "log_evidence": posterior.log_evidence(),
        "posterior_mean": mean,
        "posterior_variance": variance,
        "log_ei_over_max_y": LogEI().on(posterior)(case["X_new"]),
    }
    for name, value in ours.items():
        np.testing.assert_allclose(value, case[name], rtol=0, atol=1e-8, err_msg=name)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (RBF(ARD, 1.7), 1.7 * sk.RBF(ARD)),
        (Matern52(ARD, 0.8), 0.8 * sk.Matern(ARD, nu=2.5)),
        (Linear(2.0, 0.25, 4.0), sk.DotProduct(0.5)),
    ],
)
def test_scikit_learn_agrees(ours, theirs):
    X, y, X_new = data(30)
    peer = GaussianProcessRegressor(theirs, alpha=0.05, optimizer=None).fit(X, y)
    posterior = GP(ours, 0.05).condition(X, y)
    mean, std = peer.predict(X_new, return_std=True)
    np.testing.assert_allclose(posterior.predict(X_new), [mean, std**2], atol=1e-10)
    assert posterior.log_evidence() == pytest.approx(peer.log_marginal_likelihood_value_, abs=1e-9)


@every_kernel
@every_size
def test_posterior_equals_dense_algebra(kernel, N):
    X, y, X_new = data(N)
    gp = GP(kernel, 0.03, 0.4)
    mean, covariance, C = dense_posterior(gp, X, y, X_new)
    posterior = gp.condition(X, y)
    np.testing.assert_allclose(posterior.predict(X_new), [mean, covariance.diagonal()], atol=1e-9)
    np.testing.assert_allclose(posterior.predict_mean(X_new), mean, atol=1e-9)
    assert posterior.log_evidence() == pytest.approx(
        multivariate_normal(np.full(N, 0.4), C).logpdf(y)
    )


@every_kernel
def test_kernels_are_positive_semidefinite_and_know_their_diagonal(kernel):
    X = data(40)[0]
    assert np.linalg.eigvalsh(kernel(X)).min() > -1e-10
    np.testing.assert_allclose(kernel.diag(X), kernel(X, X).diagonal())


def test_weight_space_takes_over_above_the_feature_count():
    gp = GP(SphericalLinear())
    assert isinstance(gp.condition(*data(D + 2)[:2]).solver, FewPoints)
    assert isinstance(gp.condition(*data(D + 3)[:2]).solver, WeightSpace)


def test_tied_kernel_is_the_spherical_kernel_and_ignores_a_common_factor():
    X = data(9)[0]
    plain = SphericalLinear(ARD, np.sqrt(0.4 * np.sum(ARD**-2)), 0.2)
    np.testing.assert_allclose(TiedSphericalLinear(17 * ARD, 0.4, 0.2)(X), plain(X))
    np.testing.assert_allclose(plain.diag(X), 1)


def test_stationary_kernels_are_accurate_far_from_the_origin():
    X = data(9)[0]
    np.testing.assert_allclose(RBF(ARD)(X + 1e7), RBF(ARD)(X), atol=1e-7)


@every_kernel
@pytest.mark.parametrize("N", [4, 40])
def test_estimated_mean_maximizes_the_evidence(kernel, N):
    X, y, _ = data(N)
    gp = GP(kernel, 0.03, mean=None)
    best = gp.condition(X, y + 2)
    below, at, above = (
        replace(gp, mean=best.solver.mean + step).condition(X, y + 2).log_evidence()
        for step in (-1, 0, 1)
    )
    assert at == pytest.approx(best.log_evidence())
    assert below == pytest.approx(above, abs=1e-7)  # the evidence is a parabola in the mean
    assert at > above


@every_kernel
@every_size
@pytest.mark.parametrize("mean", [0.3, None])
def test_loss_gradient_matches_finite_differences(kernel, N, mean):
    priors = {"lengthscales": Gamma(3, 2), "noise_variance": LogNormal(-4, 1)}
    loss = Loss(GP(kernel, 0.05, mean), *data(N)[:2], priors, floors={"lengthscales": 0.025})
    expected = differences(lambda theta: loss(theta)[0], loss.start)
    np.testing.assert_allclose(loss(loss.start)[1], expected, rtol=1e-5, atol=1e-6)


@every_kernel
@pytest.mark.parametrize("N", [4, 40])
@pytest.mark.parametrize("acquisition", [UCB(1.5), LogEI()])
def test_acquisition_gradient_matches_finite_differences(kernel, N, acquisition):
    X, y, X_new = data(N)
    surface = acquisition.on(GP(kernel, 0.05, 0.2).condition(X, y))
    values, gradients = surface.value_and_grad(X_new)
    np.testing.assert_allclose(values, surface(X_new))
    expected = [differences(lambda x: surface([x])[0], x) for x in X_new]
    np.testing.assert_allclose(gradients, expected, rtol=1e-5, atol=1e-6)


@every_kernel
@pytest.mark.parametrize("N", [0, 4, 40])
def test_samples_have_the_right_mean_and_covariance(kernel, N):
    X, y, X_new = data(N)
    gp, n = GP(kernel, 0.2, 0.4), 40_000
    mean, covariance, _ = dense_posterior(gp, X, y, X_new)
    draws = (gp.condition(X, y) if N else gp).sample(X_new, n, 0)
    std = np.sqrt(covariance.diagonal())
    assert (abs(draws.mean(axis=0) - mean) < 5 * std / np.sqrt(n)).all()
    assert (abs(np.cov(draws.T) - covariance) < 5 * np.outer(std, std) * np.sqrt(2 / n)).all()


def test_a_pool_larger_than_one_block_is_predicted_whole():
    X, y, _ = data(9)
    gp, pool = GP(RBF(ARD), 0.1), data(1100)[0]
    mean, covariance, _ = dense_posterior(gp, X, y, pool)
    np.testing.assert_allclose(gp.condition(X, y).predict(pool), [mean, covariance.diagonal()])
    np.testing.assert_allclose(gp.condition(X, y).predict_mean(pool), mean)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RBF([1, -1]), "lengthscales"),
        (lambda: RBF([1, np.nan]), "lengthscales"),
        (lambda: SphericalLinear(bias=1.5), "bias"),
        (lambda: SphericalLinear(global_scale=0), "global_scale"),
        (lambda: GP(RBF(), -1), "noise_variance"),
        (lambda: RBF([1, 2])(np.ones((4, 3))), "2 lengthscales .* D = 3"),
        (lambda: GP(RBF()).condition(np.ones((4, 2)), np.ones(3)), r"\(4, 2\).*\(3,\)"),
        (lambda: GP(RBF()).condition([[0], [1]], [0, np.nan]), "row 1"),
        (lambda: GP(RBF()).condition([[0, 1]], [0]).predict([[0]]), r"\(N, 2\)"),
        (lambda: GP(RBF()).condition([[0, 1]], [0]).predict_mean([[0]]), r"\(N, 2\)"),
        (lambda: GP(RBF(), 0).condition([[0], [0]], [0, 1]), "raise noise_variance"),
        (lambda: GP(RBF()).condition(np.ones((200_000, 1)), np.ones(200_000)), "spherical"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("kernel", [RBF(1.5), SphericalLinear(global_scale=1.5)])
@pytest.mark.parametrize("N", [3, 40])  # below and above the number of features
def test_believing_equals_conditioning_on_the_prediction(kernel, N):
    rng = np.random.default_rng(0)
    X, believed, probes = (rng.uniform(-1, 1, (n, 4)) for n in (N, 3, 6))
    gp = GP(kernel, 0.05)
    believer = posterior = gp.condition(X, np.sin(X.sum(axis=1)))
    before = posterior.predict(probes)
    for x in believed:
        believer = believer.believing(x, gp.noise_variance)
    y = np.r_[posterior.y, posterior.predict(believed)[0]]
    dense = gp.condition(np.vstack([X, believed]), y)
    np.testing.assert_allclose(believer.predict(probes), dense.predict(probes), atol=1e-10)
    ours, theirs = (UCB().on(p).value_and_grad(probes)[1] for p in (believer, dense))
    np.testing.assert_allclose(ours, theirs, atol=1e-9)
    np.testing.assert_array_equal(posterior.predict(probes), before)
