"""Kernels with finitely many features: the linear kernel and the spherical linear kernel."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, as_points, require_number, require_positive, row_dot
from .kernels import Gradients, Kernel, disinherit
from .sphere import peak_in_box, to_sphere, to_sphere_grad


class FeatureKernel(Kernel):
    """k(x, x') = phi(x) . phi(x'): Bayesian linear regression with weights w ~ N(0, I).

    A new feature kernel writes `embed` and `embed_grad`. If it also writes `argmax`, the `Exact`
    maximizer can use it. A subclass with its own `embed` inherits neither from its parent.
    """

    def __init_subclass__(cls) -> None:
        disinherit(cls, FeatureKernel, "embed", ["embed_grad", "argmax"])

    def features(self, X: ArrayLike) -> Array:
        """The feature matrix Phi (N, F)."""
        return self.embed(self.scale(as_points(X)))

    @abstractmethod
    def embed(self, Z: Array) -> Array:
        """The features Phi (N, F) of scaled inputs Z (N, D)."""

    def embed_grad(self, Z: Array, Phi_bar: Array) -> Array:
        """Carry Phi_bar back through `embed`, giving Z_bar (N, D)."""
        raise NotImplementedError(f"{type(self).__name__} needs embed_grad for this")

    def embed_parameter_grad(self, Z: Array, Phi: Array, Phi_bar: Array) -> Gradients:
        """Carry Phi_bar back through `embed` to the hyperparameters that it reads itself."""
        return {}

    def argmax(self, W: Array, lower: Array, upper: Array) -> Array:
        """For each row w of W (M, F), the x in the box that maximizes w . phi(x), shape (M, D)."""
        raise NotImplementedError(f"{type(self).__name__} needs argmax for this")

    def pair(self, Z1: Array, Z2: Array) -> Array:
        return self.embed(Z1) @ self.embed(Z2).T

    def variance(self, Z: Array) -> Array:
        Phi = self.embed(Z)
        return row_dot(Phi, Phi)


def has_argmax(kernel: Kernel) -> bool:
    """Whether a linear function of the kernel's features can be maximized exactly."""
    return isinstance(kernel, FeatureKernel) and type(kernel).argmax is not FeatureKernel.argmax


def with_constant(b0: float, b1: float, U: Array) -> Array:
    """The features [sqrt(b0), sqrt(b1) u] of the kernel b0 + b1 u . u'."""
    Phi = np.empty((len(U), 1 + U.shape[1]))
    Phi[:, 0] = b0**0.5
    np.multiply(U, b1**0.5, out=Phi[:, 1:])
    return Phi


def with_constant_grad(b0: float, b1: float, Phi: Array, Phi_bar: Array) -> tuple[float, float]:
    """Carry Phi_bar back through `with_constant`, giving (b0_bar, b1_bar)."""
    by_feature = np.einsum("nf,nf->f", Phi, Phi_bar) / 2
    # A weight of exactly zero cannot be learned, only held fixed, so its gradient is never read.
    return by_feature[0] / (b0 or 1), by_feature[1:].sum() / (b1 or 1)


@dataclass(frozen=True, eq=False)
class Linear(FeatureKernel):
    """k = bias + output_scale * z . z', with z = x / lengthscales. It has D + 1 features."""

    bias: float = 1.0
    output_scale: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("bias", self.bias, 0)
        require_positive("output_scale", self.output_scale)

    def embed(self, Z: Array) -> Array:
        return with_constant(self.bias, self.output_scale, Z)

    def embed_grad(self, Z: Array, Phi_bar: Array) -> Array:
        return self.output_scale**0.5 * Phi_bar[:, 1:]

    def embed_parameter_grad(self, Z: Array, Phi: Array, Phi_bar: Array) -> Gradients:
        b0_bar, b1_bar = with_constant_grad(self.bias, self.output_scale, Phi, Phi_bar)
        return {"bias": b0_bar, "output_scale": b1_bar}

    def argmax(self, W: Array, lower: Array, upper: Array) -> Array:
        """For each row w of W (M, F), the x in the box that maximizes w . phi(x): a corner."""
        return np.where(W[:, 1:] > 0, upper, lower)


class SphereKernel(FeatureKernel):
    """k = bias + (1 - bias) P(z) . P(z'): the part that both spherical kernels share."""

    bias: float
    fractions = ("bias", "scale_fraction")

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("bias", self.bias, 0, 1)

    def embed(self, Z: Array) -> Array:
        return with_constant(self.bias, 1 - self.bias, to_sphere(Z))

    def embed_grad(self, Z: Array, Phi_bar: Array) -> Array:
        return (1 - self.bias) ** 0.5 * to_sphere_grad(Z, Phi_bar[:, 1:])

    def embed_parameter_grad(self, Z: Array, Phi: Array, Phi_bar: Array) -> Gradients:
        b0_bar, b1_bar = with_constant_grad(self.bias, 1 - self.bias, Phi, Phi_bar)
        return {"bias": b0_bar - b1_bar}

    def argmax(self, W: Array, lower: Array, upper: Array) -> Array:
        """For each row w of W (M, F), the x in the box that maximizes w . phi(x), exactly."""
        scales = self.scales(W.shape[1] - 2)
        low, high = lower * scales, upper * scales
        Z = peak_in_box(W[:, 1:], low, high)
        # Dividing by the scales rounds; a coordinate on a bound must stay exactly on it.
        return np.where(low >= Z, lower, np.where(high <= Z, upper, Z / scales))


@dataclass(frozen=True, eq=False)
class SphericalLinear(SphereKernel):
    """The spherical linear kernel of Doumont et al. (2026).

    k = bias + (1 - bias) P(z) . P(z'), with z = x / (global_scale * lengthscales) and P the
    inverse stereographic projection. It has D + 2 features, and k(x, x) = 1.
    """

    global_scale: float = 1.0
    bias: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive("global_scale", self.global_scale)

    def scales(self, D: int) -> Array:
        return super().scales(D) / self.global_scale

    def scales_grad(self, log_scales_bar: Array) -> Gradients:
        a_bar = -log_scales_bar.sum() / self.global_scale
        return super().scales_grad(log_scales_bar) | {"global_scale": a_bar}


@dataclass(frozen=True, eq=False)
class TiedSphericalLinear(SphereKernel):
    """The spherical linear kernel as the paper fits it, with a^2 = g * sum(1 / l^2).

    g is `scale_fraction`. A corner of [-1, 1]^D lands at |z|^2 = 1 / g whatever the lengthscales
    are, so only their ratios matter.
    """

    scale_fraction: float = 0.5
    bias: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive("scale_fraction", self.scale_fraction)

    def scales(self, D: int) -> Array:
        inverse = super().scales(D)
        return inverse / np.sqrt(self.scale_fraction * (inverse @ inverse))

    def scales_grad(self, log_scales_bar: Array) -> Gradients:
        log_a_bar = -log_scales_bar.sum()
        share = super().scales(len(log_scales_bar)) ** 2
        gradients = super().scales_grad(log_scales_bar + log_a_bar * share / share.sum())
        return gradients | {"scale_fraction": log_a_bar / (2 * self.scale_fraction)}

    def lookalikes(self, X: Array) -> Iterator["TiedSphericalLinear"]:
        """Other g, each with the bias that leaves the features' variance over X as it is.

        A smaller g crowds the points towards the north pole, and a smaller bias spreads the
        features out again. In high D the evidence changes by under a nat along that valley, while
        the model's peak moves from the faces of the box to its centre.
        """
        variance = self.features(X).var(axis=0).sum()
        for g in np.geomspace(0.9, 3e-4, 10):
            unbiased = replace(self, scale_fraction=g, bias=0.0)
            available = unbiased.features(X).var(axis=0).sum()
            if 0 < variance < 2 * available:  # or else no bias comes near
                yield replace(unbiased, bias=np.clip(1 - variance / available, 0.02, 0.9999))
