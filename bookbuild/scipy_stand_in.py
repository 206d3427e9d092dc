"""What the core takes from scipy, in numpy alone: no scipy is published for the browser.

Only the arguments that the core passes are supported. Sobol points have a file of their own.
"""

import math
import sys
from collections.abc import Callable
from importlib import import_module
from statistics import NormalDist
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
EPS = np.finfo(float).eps


def install() -> None:
    """Answer to scipy's names from now on."""
    this, sobol = sys.modules[__name__], import_module(__name__.replace("scipy", "sobol"))
    modules: dict[str, Any] = {
        "scipy.linalg": SimpleNamespace(lapack=this),
        "scipy.stats": SimpleNamespace(qmc=sobol),
    }
    sys.modules.update(modules | dict.fromkeys(["scipy", "scipy.special", "scipy.optimize"], this))


# scipy.special

_erfc = np.vectorize(math.erfc, otypes=[float])
ndtri = NormalDist().inv_cdf


def ndtr(z: Array) -> Array:
    return _erfc(-z / math.sqrt(2)) / 2


def erfcx(x: Array) -> Array:
    """exp(x^2) erfc(x). Before either factor leaves the range of floats, a series takes over."""
    near, far = np.minimum(x, 25), np.maximum(x, 25)
    u = 0.5 / far**2
    series = 1 - u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u * (1 - 9 * u))))
    return np.where(x < 25, np.exp(near**2) * _erfc(near), series / (far * math.sqrt(math.pi)))


def logit(p: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log(p / (1 - p))


# scipy.linalg.lapack, for lower triangles. numpy has no triangular solve, so we invert the factor.

_last: list[Any] = [None, None]  # a factor and its inverse: one factor serves many solves in a row


def _inverse(L: Array) -> Array:
    if _last[0] is not L:
        _last[:] = L, _invert(L)
    return _last[1]


def _invert(L: Array) -> Array:
    if (n := len(L) // 2) < 12:
        # An upper triangle needs no pivots, so its zeros stay exact.
        return np.asarray(np.linalg.inv(L.T).T, dtype=float)
    inverse = np.zeros(L.shape)
    inverse[:n, :n], inverse[n:, n:] = _invert(L[:n, :n]), _invert(L[n:, n:])
    inverse[n:, :n] = -inverse[n:, n:] @ L[n:, :n] @ inverse[:n, :n]
    return inverse


def dpotrf(M: Array, lower: bool, overwrite_a: bool) -> tuple[Array, int]:
    try:
        return np.asarray(np.linalg.cholesky(M), float), 0
    except np.linalg.LinAlgError:
        return M, 1


def dtrtrs(L: Array, B: Array, lower: bool, trans: bool = False) -> tuple[Array, int]:
    return (_inverse(L).T if trans else _inverse(L)) @ B, 0


def dpotrs(L: Array, B: Array, lower: bool) -> tuple[Array, int]:
    return _inverse(L).T @ (_inverse(L) @ B), 0


def dpotri(L: Array, lower: bool) -> tuple[Array, int]:
    return np.tril(_inverse(L).T @ _inverse(L)), 0


# scipy.optimize


def fmin_l_bfgs_b(
    f: Callable[[Array], tuple[float, Array]],
    x: Array,
    maxiter: int,
    factr: float,
    bounds: list[tuple[float, float]] | None = None,
    callback: Callable[[Array], None] = lambda x: None,
) -> tuple[Array, float, dict[str, int]]:
    """L-BFGS-B (Byrd et al., 1995; Morales and Nocedal, 2011), with all bounds or none.

    Its constants are scipy's, so that it takes the same steps up to round-off.
    """
    low, high = np.transpose(bounds or [(-np.inf, np.inf)] * len(x))
    x = x.clip(low, high)
    value, g = f(x)
    memory: list[tuple[Array, Array]] = []
    iterations = 0
    while iterations < maxiter and abs((x - g).clip(low, high) - x).max() > 1e-5:
        d = _model_minimum(x, g, low, high, memory) - x
        room = np.min((np.where(d > 0, high, low) - x)[d != 0] / d[d != 0], initial=1e10)
        longest = 1.0 if bounds and not iterations else room
        first = 1.0 if bounds or iterations else 1 / math.sqrt(d @ d)
        if (found := _line_search(f, x, value, float(g @ d), d, first, longest)) is None:
            if not memory:
                break
            memory = []
            continue
        s, y, before = found[0] - x, found[2] - g, value
        if s @ y > -EPS * (g @ s):
            memory = [*memory[-9:], (s, y)]
        x, value, g = found
        iterations += 1
        try:
            callback(x)
        except StopIteration:
            break
        if before - value <= factr * EPS * max(abs(before), abs(value), 1):
            break
    return x, value, {"nit": iterations}


def _model_minimum(
    x: Array, g: Array, low: Array, high: Array, memory: list[tuple[Array, Array]]
) -> Array:
    """Where to head in the box, by the quadratic model with Hessian theta I - W M W'."""
    if not memory:
        return (x - g).clip(low, high)
    S, Y = np.transpose(memory, (1, 0, 2))
    SY, theta = S @ Y.T, Y[-1] @ Y[-1] / (S[-1] @ Y[-1])
    W, L = np.vstack([Y, theta * S]).T, np.tril(SY, -1)
    M_inverse = np.block([[-np.diag(SY.diagonal()), L.T], [L, theta * S @ S.T]])

    cauchy = x
    if np.isfinite(low).all():
        # Follow clip(x - t g) to the model's first minimum. Coordinate i stops at t = stop[i].
        moving = np.flatnonzero(g)
        stop = (x - np.where(g > 0, low, high))[moving] / g[moving]
        moving, stop = moving[stop.argsort()], np.sort(stop)
        pulls = -g[moving, None] * W[moving]
        speed, P = np.cumsum(g[moving][::-1] ** 2)[::-1], np.cumsum(pulls[::-1], axis=0)[::-1]
        stopped = np.cumsum(stop[:, None] * pulls, axis=0) - stop[:, None] * pulls
        PM = P @ np.linalg.inv(M_inverse)
        t = (speed + np.sum(PM * stopped, axis=1)) / (theta * speed - np.sum(PM * P, axis=1))
        t = np.maximum(t, np.append(0, stop[:-1]))
        cauchy = (x - np.append(t[t < stop], 2 * stop[-1])[0] * g).clip(low, high)

    # Newton's step in the coordinates that are still free, by Woodbury's identity.
    free, step = (low < cauchy) & (cauchy < high), np.zeros_like(x)
    slope = g + theta * (cauchy - x) - W @ np.linalg.solve(M_inverse, (cauchy - x) @ W)
    V, r = W[free], -slope[free] / theta
    step[free] = r + V @ np.linalg.solve(theta * M_inverse - V.T @ V, r @ V)
    target = (cauchy + step).clip(low, high)
    if g @ (target - x) <= 0:
        return target
    room = (np.where(step > 0, high, low) - cauchy)[step != 0] / step[step != 0]
    return cauchy + room.min(initial=1) * step


def _line_search(
    f: Callable[[Array], tuple[float, Array]],
    x: Array,
    value: float,
    slope: float,
    d: Array,
    t: float,
    longest: float,
) -> tuple[Array, float, Array] | None:
    """The search of Moré and Thuente (1994). Each trial is an array: step, value and slope."""
    if slope >= 0:
        return None
    best = other = np.array([0, value, slope])
    enough, bracketed, early = 1e-3 * slope, False, True
    limits, widths = (0.0, 5 * t), [2 * longest, longest]
    for _ in range(20):
        new_value, g = f(x + t * d)
        trial, fell = np.array([t, new_value, g @ d]), new_value <= value + t * enough
        stuck = bracketed and (not limits[0] < t < limits[1] or 0.9 * limits[1] <= limits[0])
        if stuck or fell and (abs(trial[2]) <= -0.9 * slope or t == longest and trial[2] <= enough):
            return x + t * d, new_value, g
        early = early and not (fell and trial[2] >= 0)
        # Until a step has fallen enough, values are measured from the line that says "enough".
        tilt = enough if early and not fell and new_value <= best[1] else 0
        a, b, c = (end - tilt * np.array([0, end[0], 1]) for end in (best, trial, other))
        t = _next_trial(a, b, c, bracketed, limits)
        if b[1] > a[1]:
            other, bracketed = trial, True
        elif a[2] * b[2] < 0:
            best, other, bracketed = trial, best, True
        else:
            best = trial
        if bracketed:
            limits = min(best[0], other[0]), max(best[0], other[0])
            widths.append(limits[1] - limits[0])
            t = sum(limits) / 2 if widths[-1] >= 0.66 * widths[-3] else t
        else:
            limits = t + 1.1 * (t - best[0]), t + 4 * (t - best[0])
        t = min(max(t, 0), longest)
        if bracketed and (not limits[0] < t < limits[1] or 0.9 * limits[1] <= limits[0]):
            t = best[0]
    return None


def _next_trial(a: Array, b: Array, c: Array, bracketed: bool, limits: tuple) -> float:
    """Interpolate among the best trial a, the latest b, and the bracket's other end c."""
    span, cubic = b[0] - a[0], _cubic_minimum(a, b)
    limit = limits[1] if span > 0 else limits[0]
    if b[1] > a[1]:
        parabola = a[0] + a[2] / ((a[1] - b[1]) / span + a[2]) / 2 * span
        return cubic if abs(cubic - a[0]) < abs(parabola - a[0]) else (cubic + parabola) / 2
    if a[2] * b[2] >= 0 and abs(b[2]) >= abs(a[2]):
        return _cubic_minimum(c, b) if bracketed else limit
    secant = b[0] - b[2] / (b[2] - a[2]) * span
    if a[2] * b[2] >= 0 and not (cubic - b[0]) * span > 0:  # the cubic has no minimum ahead
        cubic = limit
    nearer, further = sorted([cubic, secant], key=lambda t: abs(t - b[0]))
    if a[2] * b[2] < 0:
        return further
    if bracketed:
        return (min if span > 0 else max)(nearer, b[0] + 0.66 * (c[0] - b[0]))
    return min(max(further, limits[0]), limits[1])


def _cubic_minimum(a: Array, b: Array) -> float:
    """The local minimum of the cubic with these values and slopes, or NaN if it has none."""
    with np.errstate(divide="ignore", invalid="ignore"):
        bend = a[2] + b[2] - 3 * (a[1] - b[1]) / (a[0] - b[0])
        root = np.sign(b[0] - a[0]) * np.sqrt(bend**2 - a[2] * b[2])
        return b[0] - (b[0] - a[0]) * (b[2] + root - bend) / (b[2] - a[2] + 2 * root)
