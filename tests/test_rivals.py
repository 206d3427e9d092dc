"""Chapter 8's rivals compute what they say, and its stored runs still come out of them."""

import math
from itertools import islice

import numpy as np
import pytest
from scipy.stats import halfcauchy, norm

from sphlin_core import GP, RBF
from sphlin_core.warps import standardize
from studies import load, rivals
from studies.field import bets
from studies.tasks import lasso


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_a_random_decoder_gives_each_coordinate_one_of_the_numbers_or_its_negative(rng):
    decode = rivals.random_decoder(400, 4, rng)
    x = decode(np.array([0.1, 0.2, 0.3, 0.4]))
    values, counts = np.unique(x, return_counts=True)
    assert values.tolist() == [-0.4, -0.3, -0.2, -0.1, 0.1, 0.2, 0.3, 0.4]
    assert abs(counts - 50).max() < 25


def test_active_coordinates_escape_a_collision_as_often_as_birthdays_do(rng):
    u = np.linspace(0.1, 1, 10)
    apart = [len(set(abs(rivals.random_decoder(6, 10, rng)(u)))) == 6 for _ in range(4000)]
    assert np.mean(apart) == pytest.approx(math.perm(10, 6) / 10**6, abs=0.02)


def test_a_learned_decoder_moves_three_stds_along_the_leading_eigenvectors(rng):
    examples = 0.1 + 0.2 * rivals.smooth_examples(30, rng)  # small enough not to be clipped
    decode = rivals.learned_decoder(examples, 3)
    variances, vectors = np.linalg.eigh(np.cov(examples.T, ddof=0))
    np.testing.assert_allclose(decode(np.zeros(3)), examples.mean(axis=0))
    for k, u in enumerate(np.eye(3), 1):
        step, expected = decode(u) - decode(0 * u), 3 * variances[-k] ** 0.5 * vectors[:, -k]
        np.testing.assert_allclose(step, np.sign(step @ expected) * expected, atol=1e-10)


def test_an_example_path_is_two_unrelated_smooth_sequences(rng):
    correlation = np.corrcoef(rivals.smooth_examples(60, rng, curves=2).T)
    assert correlation.diagonal(2).min() > 0.95 and abs(correlation.diagonal(1)).max() < 0.2


def test_a_search_of_the_small_box_finds_a_peak_among_a_million_idle_coordinates(rng):
    decode = rivals.random_decoder(10**6, 2, rng)
    steps = rivals.search_through(lambda x: -((x[7] - 0.3) ** 2), decode, 2, n_init=6, seed=0)
    assert max(value for _, value in islice(steps, 20)) > -1e-4


def test_the_sparse_prior_is_half_cauchy_in_the_unit_cubes_inverse_squared_lengthscale():
    prior, ell = rivals.Sparse(0.01), np.geomspace(0.1, 300, 9)
    expected = halfcauchy.logpdf(1 / (ell / 2) ** 2, scale=0.01)
    np.testing.assert_allclose(prior.log_density(ell), expected)
    difference = prior.log_density(1.0001 * ell) - prior.log_density(0.9999 * ell)
    np.testing.assert_allclose(prior.log_density_grad(ell), difference / (2e-4 * ell), rtol=1e-4)


def test_the_left_out_score_is_that_of_conditioning_without_each_point(rng):
    gp, X, y = GP(RBF(0.7), 0.05), rng.uniform(-1, 1, (12, 2)), rng.standard_normal(12)
    total = 0
    for j in range(12):
        mean, variance = gp.condition(np.delete(X, j, 0), np.delete(y, j)).predict(X[[j]])
        total += norm.logpdf(y[j], mean, np.sqrt(variance + 0.05)).item()
    assert rivals.left_out_score(gp, X, y) == pytest.approx(total + 6 * np.log(2 * np.pi))


def test_a_sparse_fit_switches_on_the_active_coordinates_and_no_others(rng):
    X = rng.uniform(-1, 1, (60, 30))
    gp = rivals.fit_sparse(X, standardize(np.sin(2 * X[:, 4]) + X[:, 20] ** 2))
    lengthscales = gp.kernel.lengthscales
    assert np.delete(lengthscales, [4, 20]).min() > 10 * lengthscales[[4, 20]].max()


def test_a_sparse_fit_keeps_whichever_tau_predicts_best_and_each_is_sometimes_needed(rng):
    winners = set()
    for X in rng.uniform(-1, 1, (24, 40, 500)):
        y = standardize(X[:, 0])
        fits = [rivals.fit_sparse(X, y, [tau]) for tau in (0.1, 0.01, 0.001)]
        winners.add(best := np.argmax([rivals.left_out_score(gp, X, y) for gp in fits]))
        kept = rivals.fit_sparse(X, y)
        np.testing.assert_allclose(kept.kernel.lengthscales, fits[best].kernel.lengthscales)
    assert winners == {0, 1, 2}


def test_a_draw_from_the_additive_prior_has_no_interaction(rng):
    rectangle = np.array([[-0.5, 0.1], [0.4, 0.7], [-0.5, 0.7], [0.4, 0.1]])
    for kernel, is_additive in (rivals.Additive(0.5), True), (RBF(0.5), False):
        interaction = GP(kernel).sample(rectangle, 20, rng) @ [1, 1, -1, -1]
        assert (abs(interaction).max() < 1e-6) == is_additive


def test_each_terms_posterior_is_that_of_dense_algebra_and_the_means_add_up(rng):
    X, grid = rng.uniform(-1, 1, (2, 15, 3))
    y = rng.standard_normal(15)
    posterior = GP(rivals.Additive(0.4), 0.01).condition(X, y)
    one, terms = RBF(0.4, output_scale=1 / 3), list(rivals.term_posteriors(posterior, grid))
    C = sum(one(X[:, [i]]) for i in range(3)) + 0.01 * np.eye(15)
    for i, (mean, std) in enumerate(terms):
        K = one(grid[:, [i]], X[:, [i]])
        np.testing.assert_allclose(mean, K @ np.linalg.solve(C, y))
        np.testing.assert_allclose(std**2, 1 / 3 - np.diag(K @ np.linalg.solve(C, K.T)))
    np.testing.assert_allclose(sum(mean for mean, _ in terms), posterior.predict(grid)[0])


def test_picking_term_by_term_finds_the_peak_of_a_sum(rng):
    X, peak = rng.uniform(-1, 1, (100, 8)), np.linspace(-0.7, 0.7, 8)
    y = standardize(np.cos(3 * (X - peak)).sum(axis=1))
    x = rivals.pick_by_terms(rivals.fit_additive(X, y).condition(X, y), rng, beta=0)
    np.testing.assert_allclose(x, peak, atol=0.1)


@pytest.mark.parametrize(
    ("task", "directions"), [("coordinates", 2), ("directions", 2), ("sum", 20)]
)
def test_a_task_varies_in_as_many_directions_as_it_says(task, directions, rng):
    problem = bets.task_called(task)
    steps = 1e-5 * np.eye(problem.D)
    X = rng.uniform(-1, 1, (25, problem.D))
    gradients = [(problem.values(x + steps) - problem.values(x - steps)) / 2e-5 for x in X]
    assert np.linalg.matrix_rank(gradients, tol=1e-3) == directions


@pytest.mark.parametrize(("task", "is_additive"), [("sum", True), ("turned_sum", False)])
def test_swapping_coordinates_between_two_points_keeps_the_total_of_a_sum(task, is_additive, rng):
    problem, X = bets.task_called(task), rng.uniform(-1, 1, (2, 20))
    swapped = np.where(np.arange(20) < 10, X, X[::-1])
    assert np.isclose(problem.values(X).sum(), problem.values(swapped).sum()) == is_additive


@pytest.mark.parametrize(
    ("task", "method"),
    [("funnel", method) for method in bets.METHODS]
    + [(task, "additive") for task in bets.TASKS if task != "funnel"]
    + [("rover", "latent"), ("coordinates", "embedding"), ("coordinates", "sparse")],
)
def test_the_first_steps_of_a_stored_run_replay(task, method):
    if task == "dna":
        pytest.importorskip("sklearn")
        pytest.importorskip("rdata")
        if not lasso.dna_file().exists():
            pytest.skip("the DNA data are not installed: see docs/studies.md")
    (stored,) = load("bets").where(task=task, method=method, seed=0)
    again = bets.run(task, method, seed=0, budget=40)
    np.testing.assert_allclose(again["best"][:3], stored["best"][:3], rtol=1e-4)
    # Later steps amplify the round-off that differs between BLAS builds.
    np.testing.assert_allclose(again["fingerprint"][:3], stored["fingerprint"][:3], atol=0.01)


@pytest.mark.parametrize(
    ("task", "method", "seeds", "slack"),
    [
        ("coordinates", "embedding", 1, 0.01),
        ("coordinates", "sparse", 1, 0.01),
        ("smooth", "latent", 10, 0.02),  # round-off moves one run's end as much as a new seed does
        ("sum", "additive", 1, 1),
    ],
)
def test_whole_new_runs_end_among_the_stored_ones_where_the_bet_is_true(task, method, seeds, slack):
    stored = load("bets").where(task=task, method=method)["best"][:, -1]
    new = [bets.run(task, method, seed)["best"][-1] for seed in range(seeds)]
    assert np.mean(new) > np.quantile(stored, 0.25) - slack
