"""The inverse stereographic projection P, and the peak of a linear function of P(z)."""

import numpy as np

from .arrays import Array, row_dot


def to_sphere(Z: Array) -> Array:
    """Lift (N, D) points onto the unit sphere, giving (N, D + 1).

    P(z) = [2z, |z|^2 - 1] / (|z|^2 + 1) = [s z, 1 - s], with s = 2 / (1 + |z|^2).
    """
    s = 2 / (1 + row_dot(Z, Z))[:, None]
    return np.concatenate([s * Z, 1 - s], axis=1)


def to_sphere_grad(Z: Array, P_bar: Array) -> Array:
    """Carry a gradient P_bar (N, D + 1) back through `to_sphere`, giving Z_bar (N, D)."""
    s = 2 / (1 + row_dot(Z, Z))[:, None]
    s_bar = (row_dot(P_bar[:, :-1], Z) - P_bar[:, -1])[:, None]
    # s P_bar - s^2 s_bar Z, since ds/dz = -s^2 z. In place, as a fit spends much of its time here.
    Z_bar = -s * s_bar * Z
    Z_bar += P_bar[:, :-1]
    Z_bar *= s
    return Z_bar


def from_sphere(P: Array) -> Array:
    """Undo `to_sphere`: z = p[:D] / (1 - p[D]). The north pole has no image."""
    return P[:, :-1] / (1 - P[:, -1:])


def peak(W: Array) -> Array:
    """For each row w of W (M, D + 1), the z in all of R^D that maximizes w . P(z).

    On the sphere the best point is w / |w|, so the peak is its image in the plane.
    """
    return from_sphere(W / np.linalg.norm(W, axis=1, keepdims=True))


def dinkelbach_step(W: Array, t: Array, lower: Array, upper: Array) -> Array:
    """For each row [w, c] of W, the z in the box that maximizes 2 w . z + (c - t) |z|^2.

    That z has [w, c] . P(z) > t if any point of the box has. The sum splits into one parabola
    a coordinate: take its clipped vertex if it opens downward, and the better end if not.
    """
    w, bend = W[:, :-1], (t - W[:, -1])[:, None]
    vertex = (w / np.where(bend > 0, bend, 1)).clip(lower, upper)
    better_end = np.where(2 * w > bend * (lower + upper), upper, lower)
    return np.where(bend > 0, vertex, better_end)


def peak_in_box(W: Array, lower: Array, upper: Array) -> Array:
    """For each row w of W (M, D + 1), the global maximizer of w . P(z) over a box, (M, D).

    Dinkelbach's iteration, at O(D) a step. It is Newton's method on a convex function of the
    level t, so after the first step t rises to the maximum, superlinearly.
    """
    t = length = np.sqrt(row_dot(W, W))  # the maximum without a box
    for _ in range(100):
        Z = dinkelbach_step(W, t, lower, upper)
        previous, t = t, row_dot(W, to_sphere(Z))
        if (abs(t - previous) <= 1e-13 * length).all():
            break
    return Z
