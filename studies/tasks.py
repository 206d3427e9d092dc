"""The tasks of the studies, by name. Each is a function to maximize on [-1, 1]^D."""

import logging
import warnings
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sphlin_core.objectives import Array, hartmann6, levy4, sliding_optimum, three_active
from sphlin_core.optimizer.space import Space
from sphlin_core.rover import Rover
from studies import hotplate, shapes

EPISODE_STEPS = 200
FOLDS = 5


@dataclass(frozen=True)
class Task:
    """A deterministic function of one point (D,).

    A noisy task draws its noise from the point itself, and has its value without noise in `truth`.
    """

    function: Callable[[Array], float | Array]
    D: int
    truth: Callable[[Array], float | Array] | None = None


def seed_from(x: Array) -> int:
    """A seed that differs from point to point, but not by round-off."""
    return zlib.crc32(np.rint(1e4 * x).astype("<i4").tobytes())


def noisy(task: Task, sd: float) -> Task:
    """The task with Gaussian noise added."""

    def function(x: Array) -> float | Array:
        return task.function(x) + np.random.default_rng(seed_from(x)).normal(0, sd)

    return Task(function, task.D, task.function)


def hot_plate() -> Task:
    """Minus the error of chapter 7's hot plate, with its noise and its failures."""
    space = Space(hotplate.BOUNDS, hotplate.LOG_SCALE)

    def function(x: Array) -> float:
        return -hotplate.measure(space.from_unit(x[None])[0], np.random.default_rng(seed_from(x)))

    def truth(x: Array) -> float:
        *power, purge, helium = space.from_unit(x[None])[0]
        return -hotplate.error(hotplate.temperatures(np.array(power), purge, helium))

    return Task(function, len(hotplate.BOUNDS), truth)


def weighted_lasso(inputs: Array, target: Array) -> Task:
    """Cross-validated R^2 of a lasso on quadratic features, with one penalty for each feature.

    x_i = 1 is alpha_max, the least common penalty that zeroes every weight, and x_i = -1 is
    alpha_max / 1e5; in between the scale is logarithmic.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import lasso_path
    from sklearn.model_selection import KFold
    from sklearn.preprocessing import PolynomialFeatures, scale

    F = scale(PolynomialFeatures(2, include_bias=False).fit_transform(scale(inputs)))
    t = scale(target)
    alpha_max = np.abs(F.T @ t).max() / len(t)
    folds = []
    for train, test in KFold(FOLDS, shuffle=True, random_state=0).split(F):
        G, u = F - F[train].mean(axis=0), t - t[train].mean()
        folds.append((G[train], u[train], G[train].T @ G[train], G[test], u[test]))

    def function(x: Array) -> float:
        # Dividing a feature by its penalty turns the weighted lasso into one with penalty 1.
        s = 1 / (alpha_max * 10 ** (2.5 * (x - 1)))
        squared_error = 0.0
        for G, u, gram, G_test, u_test in folds:
            with warnings.catch_warnings():
                # The solver's cap on sweeps is part of the task's definition.
                warnings.simplefilter("ignore", ConvergenceWarning)
                _, weights, _ = lasso_path(
                    G * s,
                    u,
                    alphas=[1.0],
                    precompute=gram * np.outer(s, s),
                    Xy=s * (u @ G),
                    check_input=False,
                )
            squared_error += np.sum((G_test @ (s * weights[:, 0]) - u_test) ** 2)
        return 1 - squared_error / len(t)

    return Task(function, F.shape[1])


def diabetes_lasso() -> Task:
    """The weighted lasso on scikit-learn's diabetes data: 442 patients and 65 features."""
    from sklearn.datasets import load_diabetes

    return weighted_lasso(*load_diabetes(return_X_y=True))


def cancer_lasso() -> Task:
    """The same on the first ten measurements of its breast cancer data: 569 rows, 65 features."""
    from sklearn.datasets import load_breast_cancer

    inputs, target = load_breast_cancer(return_X_y=True)
    return weighted_lasso(inputs[:, :10], target)


def make_robot(environment: str, **options: bool) -> Any:
    """One of Gymnasium's MuJoCo robots, without its wrappers."""
    import gymnasium
    import mujoco

    # Left alone, MuJoCo writes its notices to a file in the working directory.
    mujoco.set_mju_user_warning(logging.getLogger(__name__).info)
    with warnings.catch_warnings():
        # The v4 robots are kept on purpose: their policies have the paper's dimensions.
        warnings.simplefilter("ignore", DeprecationWarning)
        return gymnasium.make(environment, **options).unwrapped


def paper_ant() -> Task:
    """Ant as the paper has it: 1,000 steps from a random start, with action = W state, unclipped.

    The state is standardized, by its mean and std over 5,000 steps of uniform actions. Its last 84
    entries, the contact forces, are zero, so only 8 x 27 of the 8 x 111 weights matter.
    """
    robot, rng = make_robot("Ant-v4"), np.random.default_rng(0)
    states = [robot.reset(seed=0)[0]]
    while len(states) < 5000:
        state, _, fell, _, _ = robot.step(rng.uniform(-1, 1, 8))
        states.append(robot.reset()[0] if fell else state)
    mean, std = np.mean(states, axis=0), np.std(states, axis=0)

    def function(x: Array) -> float:
        W = x.reshape(8, 111)[:, :27]
        return episode(robot, lambda state: W @ ((state - mean) / std), 1000, seed_from(x))

    return Task(function, 888)


def episode(robot: Any, policy: Callable[[Array], Array], steps: int, seed: int) -> float:
    """The sum of the rewards until the robot falls, or for `steps` steps."""
    state, _ = robot.reset(seed=seed)
    total = 0.0
    for _ in range(steps):
        state, reward, fell, _, _ = robot.step(policy(state))
        total += float(reward)
        if fell:
            break
    return total


def linear_policy(environment: str, **options: bool) -> Task:
    """The return of one short MuJoCo episode, from a fixed start, with action = clip(W state)."""
    robot = make_robot(environment, **options)
    actions, states = robot.action_space, robot.observation_space

    def function(x: Array) -> float:
        W = x.reshape(actions.shape[0], states.shape[0])
        return episode(robot, lambda s: (W @ s).clip(actions.low, actions.high), EPISODE_STEPS, 0)

    return Task(function, actions.shape[0] * states.shape[0])


@cache
def make_task(name: str) -> Task:
    """Build a task. Some names carry numbers: `rover:1` (the obstacles' seed), `levy:100` (D),
    `sliding:60:0.5` (D and the optimum's offset), `shifted:ackley:100:0.9` (D and the reach of
    `shapes.shifted`) and `noisy:5:branin` (the noise's std).
    """
    match name.split(":"):
        case ["rover"]:
            return Task(Rover(), 60)
        case ["rover", field]:
            return Task(Rover(int(field)), 60)
        case ["lasso"]:
            return diabetes_lasso()
        case ["lasso", "cancer"]:
            return cancer_lasso()
        case ["cheetah"]:
            return linear_policy("HalfCheetah-v4")
        case ["hopper"]:
            return linear_policy("Hopper-v4")
        case ["walker"]:
            return linear_policy("Walker2d-v4")
        case ["ant"]:
            return linear_policy("Ant-v4", use_contact_forces=True)
        case ["humanoid"]:
            return linear_policy("Humanoid-v4")
        case ["three_active", D]:
            return Task(three_active(int(D)), int(D))
        case ["hartmann", D]:
            return Task(hartmann6(int(D)), int(D))
        case ["levy", D]:
            return Task(levy4(int(D)), int(D))
        case ["sliding", D, offset]:
            return Task(sliding_optimum(int(D), float(offset)), int(D))
        case ["paper_ant"]:
            return paper_ant()
        case ["hotplate"]:
            return hot_plate()
        case ["noisy", sd, *rest]:
            return noisy(make_task(":".join(rest)), float(sd))
        case ["shifted", loss, D, reach]:
            return Task(shapes.shifted(loss, int(D), float(reach)), int(D))
        case ["styblinski", D]:
            return Task(shapes.styblinski, int(D))
        case ["michalewicz", D]:
            return Task(shapes.michalewicz, int(D))
        case ["bumps", D]:
            return Task(shapes.bumps(int(D)), int(D))
        case ["branin"]:
            return Task(shapes.branin, 2)
    raise ValueError(f"no task is called {name!r}")
