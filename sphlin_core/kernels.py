"""What every kernel has in common, and the stationary kernels.

A kernel sees its inputs only as Z = X * scales, which is X / lengthscales unless it says
otherwise. Throughout, `A_bar` is the gradient of some number with respect to `A`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_points, require_memory, require_positive, row_dot

#: Gradients by hyperparameter name, each shaped like its hyperparameter.
Gradients = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Kernel(ABC):
    """A covariance function. `lengthscales` is one number for all coordinates, or D numbers.

    Fitting learns those of its `hyperparameters` that the kernel gives a gradient for. It keeps
    them positive, or in (0, 1) if they are named in `fractions`.
    """

    lengthscales: Any = 1.0
    fractions: ClassVar[tuple[str, ...]] = ()
    #: How many (N, N) matrices a fit holds at its peak.
    peak_matrices: ClassVar[float] = 10

    def __post_init__(self) -> None:
        values = np.array(self.lengthscales, dtype=float)
        if values.ndim > 1 or values.size == 0 or not 0 < values.min() <= values.max() < np.inf:
            raise ValueError(f"lengthscales must be one or D positive numbers; got {values}")
        values.flags.writeable = False
        object.__setattr__(self, "lengthscales", values[()])

    def __call__(self, X1: ArrayLike, X2: ArrayLike | None = None) -> Array:
        """The (N1, N2) matrix of k(x1, x2). `X2` defaults to `X1`."""
        Z1 = self.scale(as_points(X1, "X1"))
        Z2 = Z1 if X2 is None else self.scale(as_points(X2, "X2", Z1.shape[1]))
        require_memory(5 * len(Z1) * len(Z2), "Evaluate the kernel on fewer points at a time.")
        return self.pair(Z1, Z2)

    def hyperparameters(self) -> dict[str, Array]:
        """The fields that hold a real number or a vector of them, each as a vector."""
        found = {}
        for field in fields(self):
            value = np.atleast_1d(getattr(self, field.name))
            if value.ndim == 1 and (value.dtype == float or field.type in (float, "float")):
                found[field.name] = value
        return found

    def lookalikes(self, X: Array) -> Iterator["Kernel"]:
        """Other settings of this kernel that data at X can hardly tell from it.

        A gradient barely points towards them, so a quick fit tries them one by one.
        """
        yield from ()

    def diag(self, X: ArrayLike) -> Array:
        """The prior variance k(x, x) at each row of X, shape (N,)."""
        return self.variance(self.scale(as_points(X)))

    def scale(self, X: Array) -> Array:
        """The scaled inputs Z (N, D)."""
        return X * self.scales(X.shape[1])

    def scales(self, D: int) -> Array:
        """The (D,) factors that turn x into z."""
        if self.lengthscales.size not in (1, D):
            raise ValueError(f"{self.lengthscales.size} lengthscales for points with D = {D}")
        return np.ones(D) / self.lengthscales

    def scales_grad(self, log_scales_bar: Array) -> Gradients:
        """Carry a gradient with respect to log(scales) back to the hyperparameters."""
        return {"lengthscales": -log_scales_bar / self.lengthscales}

    @abstractmethod
    def pair(self, Z1: Array, Z2: Array) -> Array:
        """The kernel matrix K (N1, N2) between scaled inputs."""

    def pair_grad(self, Z1: Array, Z2: Array, K: Array, K_bar: Array) -> Array:
        """Carry K_bar back through `pair` to its first argument, giving Z1_bar (N1, D)."""
        raise NotImplementedError(f"{type(self).__name__} needs pair_grad for this")

    def pair_parameter_grad(self, Z: Array, K: Array, K_bar: Array) -> Gradients:
        """Carry K_bar back through pair(Z, Z) to the hyperparameters that it reads itself."""
        return {}

    def variance(self, Z: Array) -> Array:
        """The diagonal of pair(Z, Z). Override this where there is a quicker way."""
        return np.array([self.pair(z, z).item() for z in Z[:, None]])

    def variance_grad(self, Z: Array) -> Array:
        """The gradient of each k(z, z), shape (N, D)."""
        one = np.ones((1, 1))
        return 2 * np.vstack([self.pair_grad(z, z, self.pair(z, z), one) for z in Z[:, None]])


def disinherit(cls: type, base: type, rewritten: str, names: list[str]) -> None:
    """If `cls` rewrites one method, take back to `base` the `names` that it would inherit.

    They were derived for the parent's version of that method, and would be silently wrong.
    """
    if rewritten in vars(cls):
        for name in set(names) - set(vars(cls)):
            setattr(cls, name, getattr(base, name))


def squared_distances(Z1: Array, Z2: Array) -> Array:
    """All |z1 - z2|^2, shape (N1, N2), from one matrix product."""
    # Moving the origin into the data keeps |a|^2 + |b|^2 - 2 a . b from cancelling.
    origin = Z1[0] if len(Z1) else 0
    A = Z1 - origin
    B = A if Z2 is Z1 else Z2 - origin
    R2 = A @ B.T
    R2 *= -2
    R2 += row_dot(A, A)[:, None]
    R2 += row_dot(B, B)
    return np.maximum(R2, 0, out=R2)


@dataclass(frozen=True, eq=False)
class StationaryKernel(Kernel):
    """k = output_scale * profile(r^2), with r = |z - z'| and profile(0) = 1.

    A new stationary kernel writes `profile` and `profile_grad`, and nothing else.
    """

    output_scale: float = 1.0

    def __init_subclass__(cls) -> None:
        disinherit(cls, StationaryKernel, "profile", ["profile_grad", "slope", "peak_matrices"])

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive("output_scale", self.output_scale)

    @abstractmethod
    def profile(self, R2: Array) -> Array:
        """The correlation at squared distance R2."""

    def profile_grad(self, R2: Array) -> Array:
        """The derivative of `profile` with respect to R2."""
        raise NotImplementedError(f"{type(self).__name__} needs profile_grad for this")

    def pair(self, Z1: Array, Z2: Array) -> Array:
        return self.output_scale * self.profile(squared_distances(Z1, Z2))

    def slope(self, Z1: Array, Z2: Array, K: Array) -> Array:
        """dK / dR2, entry by entry."""
        return self.output_scale * self.profile_grad(squared_distances(Z1, Z2))

    def pair_grad(self, Z1: Array, Z2: Array, K: Array, K_bar: Array) -> Array:
        R2_bar = K_bar * self.slope(Z1, Z2, K)
        if Z2 is Z1:
            # These terms are zero, but their round-off would bury a vanishing gradient.
            np.fill_diagonal(R2_bar, 0)
        return 2 * (R2_bar.sum(axis=1)[:, None] * Z1 - R2_bar @ Z2)

    def pair_parameter_grad(self, Z: Array, K: Array, K_bar: Array) -> Gradients:
        return {"output_scale": np.einsum("nm,nm->", K_bar, K) / self.output_scale}

    def variance(self, Z: Array) -> Array:
        return np.full(len(Z), float(self.output_scale))

    def variance_grad(self, Z: Array) -> Array:
        return np.zeros_like(Z)


class RBF(StationaryKernel):
    """k = output_scale * exp(-r^2 / 2), with r^2 = sum(((x - x') / lengthscales)^2)."""

    peak_matrices = 5.1

    def profile(self, R2: Array) -> Array:
        return np.exp(-0.5 * R2)

    def profile_grad(self, R2: Array) -> Array:
        return -0.5 * self.profile(R2)

    def slope(self, Z1: Array, Z2: Array, K: Array) -> Array:
        return -0.5 * K  # the same number, without computing the distances again


class Matern52(StationaryKernel):
    """k = output_scale * (1 + u + u^2 / 3) exp(-u), with u = sqrt(5) r and r as for the RBF."""

    def profile(self, R2: Array) -> Array:
        u = np.sqrt(5 * R2)
        return (1 + u + 5 / 3 * R2) * np.exp(-u)

    def profile_grad(self, R2: Array) -> Array:
        u = np.sqrt(5 * R2)
        return -5 / 6 * (1 + u) * np.exp(-u)
