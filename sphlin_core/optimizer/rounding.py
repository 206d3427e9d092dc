"""People round what they are asked for. The history shows how, so it needs no option."""

import numpy as np

from ..arrays import Array

#: Points of [-1, 1]^D that differ by less than this in every coordinate count as one point.
RESOLUTION = 1e-3


def last_digit(values: Array) -> Array:
    """The unit of each value's last digit: 0.01 for 2.75, 100 for 300, and 1 for 0.

    It is 0 for a value of more than nine significant digits.
    """
    size = np.where(np.isfinite(values) & (abs(values) > 1e-290), abs(values), 1)[..., None]
    units = 10.0 ** (np.floor(np.log10(size)) - np.arange(9))
    whole = abs(size / units - np.rint(size / units)) < 1e-6
    return np.where(whole, units, 0).max(axis=-1)


def grid_step(column: Array) -> float:
    """The least gap between the told values of one parameter, if they seem to lie on a grid.

    The sign of a grid is a value told twice, other than the lowest and the highest, which are
    often bounds. Without it the step is 0.
    """
    gaps = np.diff(np.sort(column))
    steps = np.flatnonzero(gaps > 0)
    on_grid = len(steps) > 0 and (steps[-1] - steps[0] >= len(steps) or len(steps) < len(gaps) / 4)
    return float(gaps[steps].min()) if on_grid else 0.0


class Taken:
    """The points that have been told or asked for, which should not be suggested again.

    X holds the told points in the user's units, and U their `free` columns on [-1, 1]. A grid is
    looked for in both, since a parameter on a log scale may be a whole number or a power of two.
    """

    def __init__(self, X: Array, U: Array, free: np.ndarray) -> None:
        self.X, self.U, self.free = X, U, free
        self._steps: dict[int, tuple[float, float]] = {}

    def repeats(self, x: Array, u: Array, pending: Array) -> bool:
        """Whether the point, x or u, would round to a told one, or lies by a row of `pending`."""
        if (abs(pending - u) < RESOLUTION).all(axis=1).any():
            return True
        rows = np.arange(len(self.U))
        for i, j in enumerate(self.free):  # a few coordinates rule out nearly all rows
            if i not in self._steps:
                self._steps[i] = grid_step(self.X[:, j]), grid_step(self.U[:, i])
            x_step, u_step = self._steps[i]
            near = max(RESOLUTION, 0.501 * u_step)  # a point halfway may round either way
            same = abs(self.U[rows, i] - u[i]) < near
            if x_step:
                same |= abs(self.X[rows, j] - x[j]) < 0.501 * x_step
            rows, pending = rows[same], pending[abs(pending[:, i] - u[i]) < near]
            if len(rows) + len(pending) == 0:
                return False
            if i == 8 and (abs(self.U[rows] - u) < RESOLUTION).all(axis=1).any():
                break  # a plain repeat, which spares going through hundreds of coordinates
        return True


def is_rounding(x: Array, asked: Array, ranges: Array, told: Array) -> np.ndarray:
    """Whether x (D,) could be what became of each row of `asked` (P, D), all in the user's units.

    Each parameter may be off by half of x's last digit, by a twentieth of its range, or by less
    than a step of the grid that the `told` points (N, D) lie on.
    """
    error = abs(asked - x)
    # Zero shows no digit. It is taken for a whole number, or for a quarter of a larger range.
    digit = np.where(x == 0, np.fmax(np.fmin(1, ranges), ranges / 4), last_digit(x))
    close = error <= np.fmax(0.5001 * digit, 0.05 * ranges)
    if not close.all(axis=1).any():
        close |= error < np.array([grid_step(column) for column in told.T])
    return np.asarray(close.all(axis=1))
