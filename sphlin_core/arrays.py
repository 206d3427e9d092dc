"""The array type, and the checks that guard the public edge."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

#: The most memory that one call may take at its peak.
MAX_BYTES = 8e9


def as_points(X: ArrayLike, name: str = "X", D: int | None = None) -> Array:
    """Return `X` as a finite (N, D) array of floats."""
    X = np.asarray(X, dtype=float)
    if X.ndim != 2 or X.shape[1] == 0 or D not in (None, X.shape[1]):
        raise ValueError(f"{name} must have shape (N, {D or 'D'}), a point a row; got {X.shape}")
    if not np.isfinite(X).all():
        row, column = np.argwhere(~np.isfinite(X))[0]
        raise ValueError(f"{name} must be finite; row {row}, column {column} is {X[row, column]}")
    return X


def as_values(y: ArrayLike, X: Array) -> Array:
    """Return `y` as an (N,) array of floats, one for each row of `X`."""
    y = np.atleast_1d(np.asarray(y, dtype=float))
    if y.shape not in ((len(X),), (len(X), 1)):
        raise ValueError(f"y must hold one value a point; X has shape {X.shape}, y has {y.shape}")
    return y.reshape(-1)


def as_data(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Return finite training data, X (N, D) and y (N,), with N >= 1."""
    X = as_points(X)
    y = as_values(y, X)
    if len(y) == 0:
        raise ValueError("at least one observation is needed; X and y are empty")
    if not np.isfinite(y).all():
        row = np.argmin(np.isfinite(y))
        raise ValueError(f"y must be finite; row {row} is {y[row]}")
    return X, y


def require_number(name: str, value: float, low: float, high: float = np.inf) -> None:
    """Refuse a `value` that is not a finite number in [low, high]."""
    if not (isinstance(value, int | float | np.number) and low <= value <= high and value < np.inf):
        raise ValueError(f"{name} must be a finite number in [{low}, {high}]; got {value!r}")


def require_positive(name: str, value: float) -> None:
    """Refuse a `value` that is not a finite number above zero."""
    if not (isinstance(value, int | float | np.number) and 0 < value < np.inf):
        raise ValueError(f"{name} must be a positive, finite number; got {value!r}")


def require_count(name: str, value: int, low: int = 1) -> None:
    """Refuse a `value` that is not a whole number of at least `low`."""
    if not (isinstance(value, int | np.integer) and value >= low):
        raise ValueError(f"{name} must be a whole number, at least {low}; got {value!r}")


def require_instance(name: str, value: object, kind: type, example: str) -> Any:
    """Return `value`, unless it is a name, a class or anything else but an instance of `kind`."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be something like {example}; got {value!r}")
    return value


def require_memory(numbers: float, advice: str) -> None:
    """Refuse work that would hold too many `numbers` at once, before any is allocated."""
    if 8 * numbers > MAX_BYTES:
        raise ValueError(
            f"this needs up to {8e-9 * numbers:,.1f} GB of memory, "
            f"and the limit is {1e-9 * MAX_BYTES:.0f} GB. {advice}"
        )


def row_dot(A: Array, B: Array) -> Array:
    """The dot product of each row of A with the same row of B, shape (N,)."""
    return np.einsum("nd,nd->n", A, B)
