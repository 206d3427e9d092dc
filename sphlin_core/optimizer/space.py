"""The user's box: reading points in their units, and mapping them to [-1, 1]^D and back."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from ..arrays import Array
from .rounding import last_digit
from .tables import as_numbers, read_columns


def read_bounds(bounds: Any, label: str) -> tuple[list[Any], Array]:
    """The names and the (D, 2) pairs of an array of bounds, or of {name: (low, high)}."""
    named = isinstance(bounds, Mapping)
    pairs = as_numbers(list(bounds.values()) if named else bounds, label)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or len(pairs) == 0:
        raise ValueError(f"{label} must be (low, high) pairs, shape (D, 2); got {pairs.shape}")
    return list(bounds if named else range(len(pairs))), pairs


def read_log_scale(log_scale: Any, names: list[Any]) -> np.ndarray:
    """Which parameters are logarithmic, (D,), given their names, indices or a flag for each."""
    if isinstance(log_scale, Mapping):
        raise ValueError("log_scale must be a list of names, not a dict")
    chosen = np.atleast_1d(log_scale).tolist() if np.isscalar(log_scale) else list(log_scale)
    flags = [isinstance(item, bool | np.bool_) for item in chosen]
    if any(flags):
        if not all(flags) or len(chosen) != len(names):
            raise ValueError(f"log_scale needs names, or {len(names)} flags; got {log_scale!r}")
        return np.array(chosen)
    if unknown := set(chosen) - set(names):
        raise ValueError(f"log_scale names {list(unknown)}, but the bounds do not")
    return np.array([name in chosen for name in names])


class Space:
    """A box, given as (D, 2) bounds or as {name: (low, high)}.

    Parameters in `log_scale` are searched in their logarithm. One with low == high is held fixed,
    and the model never sees it, unless it varied within `earlier_bounds`.
    """

    def __init__(
        self, bounds: Any, log_scale: Collection[str | int] = (), earlier_bounds: Any = None
    ) -> None:
        self.named = isinstance(bounds, Mapping)
        self.names, pairs = read_bounds(bounds, "bounds")
        self.is_log = read_log_scale(log_scale, self.names)
        self._check(pairs, "bounds")
        self.low, self.high = pairs.T
        if (self.low == self.high).all():
            raise ValueError("every parameter has low == high, so there is nothing to search")

        earlier = pairs.copy()
        if earlier_bounds is not None:
            names, given = read_bounds(earlier_bounds, "earlier_bounds")
            if unknown := set(names) - set(self.names):
                raise ValueError(f"earlier_bounds names {list(unknown)}, but the bounds do not")
            earlier[[self.names.index(name) for name in names]] = given
            self._check(earlier, "earlier bounds")
        #: The (2, D) limits of what may be told.
        self._told = np.array([np.fmin(self.low, earlier[:, 0]), np.fmax(self.high, earlier[:, 1])])

        #: The parameters that the model sees.
        self.free = np.flatnonzero(self._told[0] < self._told[1])
        low, high, lowest, highest = self._warp(np.vstack([pairs.T, self._told]))[:, self.free]
        #: The search covers [-reach, reach] in each of them: 1, or 0 for one that is now fixed.
        self.reach = np.where(low < high, 1.0, 0.0)
        self._centre = low / 2 + high / 2
        self._radius = np.where(low < high, high / 2 - low / 2, highest / 2 - lowest / 2)

    def _check(self, pairs: Array, label: str) -> None:
        for bad, rule in [
            (~np.isfinite(pairs).all(axis=1), "must be finite"),
            (pairs[:, 0] > pairs[:, 1], "must have low <= high"),
            (self.is_log & (pairs[:, 0] <= 0), "must be positive on a log scale"),
        ]:
            if bad.any():
                i = bad.argmax()
                pair = tuple(pairs[i].tolist())
                raise ValueError(f"the {label} of parameter {self.names[i]!r} {rule}; got {pair}")

    def _warp(self, X: Array) -> Array:
        return np.log(X, out=X.copy(), where=self.is_log) if self.is_log.any() else X

    def to_unit(self, X: Array) -> Array:
        """Map (N, D) points of the box to [-1, 1] in each free coordinate."""
        return (self._warp(X).take(self.free, axis=1) - self._centre) / self._radius

    def from_unit(self, U: Array) -> Array:
        """Undo `to_unit`. The result is inside the bounds, and -1 and 1 give them exactly."""
        X = np.tile(self.low, (len(U), 1))
        V = self._centre + self._radius * U
        np.exp(V, out=V, where=self.is_log[self.free])
        low, high = self.low[self.free], self.high[self.free]
        X[:, self.free] = np.where(U <= -1, low, np.where(U >= 1, high, V.clip(low, high)))
        return X

    def read(self, points: Any) -> Array:
        """Check one point or many, in the user's units, and return them as (N, D).

        With named bounds, a data frame, series, dict or list of dicts is matched by name.
        """
        D = len(self.names)
        if self.named and isinstance(points, list) and points and hasattr(points[0], "keys"):
            points = np.concatenate([self._by_name(row) for row in points])
        elif self.named and hasattr(points, "keys"):
            points = self._by_name(points)
        elif isinstance(points, Mapping):
            raise ValueError("X has names but the bounds do not: give them as {name: (low, high)}")
        X = as_numbers(points, "X")
        if X.ndim < 2 and (D == 1 or X.size == D):
            X = X.reshape(-1, D)
        if X.ndim != 2 or X.shape[1] != D:
            raise ValueError(f"X must have shape ({D},) or (N, {D}); got {X.shape}")
        return self.admit(X, lambda row: f"X, row {row}")

    def admit(self, X: Array, where: Callable[[int], str]) -> Array:
        """X (N, D), with what rounding has pushed over a bound put back on it.

        Anything further out is refused, and `where` says how to name its row.
        """
        clipped = X.clip(*self._told)
        rows, columns = np.nonzero(clipped != X)
        value, bound = X[rows, columns], clipped[rows, columns]
        if not (forgiven := abs(value - bound) <= self._slack(value, bound, columns)).all():
            row, i = rows[forgiven.argmin()], columns[forgiven.argmin()]
            name, (low, high) = self.names[i], self._told[:, i]
            place = f"{where(row)}, column {name!r}"
            if np.isnan(X[row, i]):
                raise ValueError(f"{place} is missing (NaN): its bounds are ({low}, {high})")
            raise ValueError(
                f"{place} is {X[row, i]}, outside its bounds ({low}, {high}). If they were once "
                f"wider, say so: Optimizer(..., earlier_bounds={{{name!r}: (low, high)}})"
            )
        return clipped

    def _slack(self, value: Array, bound: Array, columns: np.ndarray) -> Array:
        """How far past a bound a value may lie after a trip through a file or through float32."""
        width = (self._told[1] - self._told[0])[columns]
        of_range = 1e-4 * np.where(self.is_log[columns], bound, width)
        with np.errstate(over="ignore"):
            as_float32 = abs(bound.astype(np.float32) - bound)
        # Lost digits are forgiven only as far as the value shows that it has lost them.
        lost = np.fmax(np.fmin(last_digit(value) / 2, 1e-5 * abs(bound)), 1e-15 * abs(bound))
        lost = np.fmax(lost, np.fmin(as_float32, 1e-7 * abs(bound)))
        return of_range + np.where(width > 0, np.fmin(lost, 0.01 * width), lost)

    def outside(self, X: Array) -> np.ndarray:
        """Which rows of X (N, D) only `earlier_bounds` admit."""
        return ((self.low > X) | (self.high < X)).any(axis=1)

    def _by_name(self, table: Any) -> Array:
        columns = read_columns(table, self.names)
        for name, column in zip(self.names, columns, strict=True):
            if column.ndim > 1 or column.size != columns[0].size:
                raise ValueError(f"column {name!r} must hold one number for each point")
        return np.column_stack(columns)
