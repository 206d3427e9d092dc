"""The linear algebra of a GP, done in function space or in weight space.

With C = K + s2 I and r = y - mean, each solver gives alpha = C^-1 r and the log evidence
-(r' C^-1 r + log|C| + N log 2 pi) / 2 (Rasmussen and Williams, 2006, equation 2.30).
A mean of None is estimated: 1' C^-1 y / 1' C^-1 1 is the constant of highest evidence.
"""

import math
from copy import copy
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from .arrays import Array, row_dot


class Cholesky:
    """M + s2 I = L L', through LAPACK itself: scipy's wrappers cost more than a small solve."""

    def __init__(self, M: Array, s2: float) -> None:
        M = M.copy()
        M.flat[:: len(M) + 1] += s2
        # M is symmetric, and its transpose has the memory layout that LAPACK works in.
        self.L, failed = lapack.dpotrf(M.T, lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError(
                f"the covariance is singular at noise_variance = {s2:g}, as happens when points "
                "repeat or the kernel is very smooth: raise noise_variance"
            )
        self.log_det = 2 * float(np.log(self.L.diagonal()).sum())

    def solve(self, B: Array) -> Array:
        """(L L')^-1 B."""
        return lapack.dpotrs(self.L, B, lower=True)[0]

    def whiten(self, B: Array) -> Array:
        """L^-1 B, whose columns have squared lengths b' (L L')^-1 b."""
        return lapack.dtrtrs(self.L, B, lower=True)[0]

    def bordered(self, column: Array, corner: float) -> "Cholesky":
        """The factor of [[L L', column], [column', corner]], in O(N^2) and not O(N^3)."""
        row, N = self.whiten(column), len(column)
        larger = object.__new__(Cholesky)
        larger.L = np.zeros((N + 1, N + 1), order="F")
        larger.L[:N, :N], larger.L[N, :N] = self.L, row
        larger.L[N, N] = math.sqrt(max(corner - float(row @ row), 1e-12 * corner))
        larger.log_det = self.log_det + 2 * math.log(larger.L[N, N])
        return larger

    @cached_property
    def inverse(self) -> Array:
        """(L L')^-1."""
        half = lapack.dpotri(self.L, lower=True)[0]
        whole = np.add(half, half.T, order="C")
        whole.flat[:: len(whole) + 1] /= 2
        return whole


def gaussian_log_density(quadratic: float | Array, log_det: float, N: int) -> float:
    """log N(r; 0, C), given r' C^-1 r and log|C|."""
    return -float(quadratic + log_det + N * math.log(2 * math.pi)) / 2


class FunctionSpace:
    """Factor the (N, N) matrix C: O(N^3) time, for any kernel."""

    def __init__(self, K: Array, s2: float, y: Array, mean: float | None) -> None:
        self.s2, self.C = s2, Cholesky(K, s2)
        if mean is None:
            v = self.C.solve(np.ones_like(y))
            mean = float(v @ y / v.sum())
        self.mean = mean
        self.alpha = self.C.solve(y - mean)
        self.log_evidence = gaussian_log_density((y - mean) @ self.alpha, self.C.log_det, len(y))

    def with_predicted(self, k: Array, variance: float) -> "FunctionSpace":
        """Add an observation that came out as predicted, so that its entry of alpha is zero.

        k (N,) holds its covariances with the others, and `variance` includes its noise.
        """
        larger = copy(self)
        larger.C, larger.alpha = self.C.bordered(k, variance), np.append(self.alpha, 0)
        return larger

    def gram_grad(self) -> Array:
        """The evidence's gradient K_bar = (alpha alpha' - C^-1) / 2."""
        K_bar = self.alpha[:, None] * self.alpha
        K_bar -= self.C.inverse
        K_bar *= 0.5
        return K_bar

    def noise_grad(self) -> float:
        """The evidence's gradient in s2, which is the trace of K_bar."""
        return float(self.alpha @ self.alpha - self.C.inverse.trace()) / 2


class FewPoints(FunctionSpace):
    """Function space for K = Phi Phi', which is the cheaper way while N <= F.

    The weights' posterior is N(Phi' alpha, Sigma), with Sigma = I - Phi' C^-1 Phi never formed.
    """

    def __init__(self, Phi: Array, s2: float, y: Array, mean: float | None) -> None:
        super().__init__(Phi @ Phi.T, s2, y, mean)
        self.Phi, self.weights = Phi, self.alpha @ Phi

    def features_grad(self) -> Array:
        """The evidence's gradient Phi_bar = 2 K_bar Phi."""
        return (2 * self.gram_grad()) @ self.Phi

    def regress(self, Y: Array) -> Array:
        """The mean weights (M, F) that each row of Y (M, N) would give as the residual r."""
        return self.C.solve(Y.T).T @ self.Phi

    def times_covariance(self, Phi: Array) -> Array:
        """Phi Sigma, for new features Phi (M, F)."""
        return Phi - self.regress(Phi @ self.Phi.T)

    def variance(self, Phi: Array) -> Array:
        """phi' Sigma phi for each row of Phi."""
        V = self.C.whiten((Phi @ self.Phi.T).T).T
        return row_dot(Phi, Phi) - row_dot(V, V)

    def draw_errors(self, n: int, rng: np.random.Generator) -> Array:
        """n draws from N(0, Sigma), shape (n, F).

        Matheron's rule: draw weights from the prior and data from those weights, and take the
        error that regression makes on that made-up problem.
        """
        W = rng.standard_normal((n, self.Phi.shape[1]))
        Y = W @ self.Phi.T + rng.normal(0, self.s2**0.5, (n, len(self.Phi)))
        return W - self.regress(Y)


class WeightSpace:
    """Factor the (F, F) matrix A = Phi' Phi + s2 I: O(N F^2) time, and no (N, N) matrix.

    The weights' posterior is N(A^-1 Phi' r, Sigma), with Sigma = s2 A^-1.
    """

    def __init__(self, Phi: Array, s2: float, y: Array, mean: float | None) -> None:
        N, F = Phi.shape
        if s2 == 0:
            raise ValueError(f"noise_variance must be positive for {N} points and {F} features")
        self.Phi, self.s2, self.A = Phi, s2, Cholesky(Phi.T @ Phi, s2)
        if mean is None:
            Y = np.array([np.ones(N), y])
            W = self.regress(Y)
            E = Y - W @ Phi.T
            ones_ones, ones_y = E @ E[0] / s2 + W @ W[0]
            mean = float(ones_y / ones_ones)
        self.mean = mean
        self.weights = self.regress(y - mean)
        self.alpha = (y - mean - Phi @ self.weights) / s2
        # u' C^-1 v = (misfit of u) . (misfit of v) / s2 + w_u . w_v, in which nothing cancels.
        quadratic = s2 * self.alpha @ self.alpha + self.weights @ self.weights
        log_det = self.A.log_det + (N - F) * math.log(s2)
        self.log_evidence = gaussian_log_density(quadratic, log_det, N)

    def features_grad(self) -> Array:
        """The evidence's gradient Phi_bar = alpha w' - Phi A^-1."""
        Phi_bar = self.alpha[:, None] * self.weights
        Phi_bar -= self.Phi @ self.A.inverse
        return Phi_bar

    def noise_grad(self) -> float:
        """The evidence's gradient in s2, using tr C^-1 = (N - F) / s2 + tr A^-1."""
        N, F = self.Phi.shape
        return float(self.alpha @ self.alpha - (N - F) / self.s2 - self.A.inverse.trace()) / 2

    def regress(self, Y: Array) -> Array:
        """The mean weights (M, F) that each row of Y (M, N) would give as the residual r."""
        return self.A.solve((Y @ self.Phi).T).T

    def times_covariance(self, Phi: Array) -> Array:
        """Phi Sigma, for new features Phi (M, F)."""
        return self.s2 * self.A.solve(Phi.T).T

    def variance(self, Phi: Array) -> Array:
        """phi' Sigma phi for each row of Phi."""
        V = self.A.whiten(Phi.T).T
        return self.s2 * row_dot(V, V)

    def draw_errors(self, n: int, rng: np.random.Generator) -> Array:
        """n draws from N(0, Sigma), shape (n, F). With A = L L', each is sqrt(s2) L'^-1 z."""
        normal = rng.standard_normal((n, len(self.weights)))
        return self.s2**0.5 * lapack.dtrtrs(self.A.L, normal.T, lower=True, trans=True)[0].T
