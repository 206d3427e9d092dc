"""From one posterior to any number of points to try."""

from functools import cached_property

import numpy as np

from ..acquisition import Acquisition
from ..arrays import Array
from ..features import SphericalLinear
from ..gp import GP, Posterior
from ..maximizers import Maximizer, RandomPool
from .stages import Stage

#: A point under way is believed with this share of the fitted noise. With all of it, a noisy model
#: would be no surer there than before, and would ask for the same place again.
BELIEF_NOISE = 0.01
#: A point that seems this likely to fail is tried only when there is no other.
MAX_RISK = 0.3


class Proposer:
    """Maximizes the acquisition in a stage's box. Points come and go on the whole box, [-1, 1]^D.

    `posterior` is in the stage's own coordinates, and `failed` marks the rows to keep away from.
    It is factored once, and each point under way only updates it.
    """

    def __init__(
        self,
        posterior: Posterior,
        failed: np.ndarray,
        stage: Stage,
        acquisition: Acquisition,
        maximizer: Maximizer,
    ) -> None:
        self.posterior, self.stage = posterior, stage
        self.acquisition, self.maximizer = acquisition, maximizer
        self.best, self.under_way = float(posterior.y.max()), 0
        #: The user's bounds, in the stage's coordinates.
        self.bounds = stage.to_local(np.array([-stage.reach, stage.reach]))
        # Regression on 0 and 1 with these features divides the box by a plane or a sphere. That is
        # crude, but it learns from a few failures to avoid a whole side of the box.
        crude = GP(SphericalLinear(global_scale=len(stage.reach) ** 0.5), 0.01, mean=None)
        self.risk = crude.condition(posterior.X, failed) if failed.any() else None

    def expect(self, u: Array) -> None:
        """Believe that the point u, which is under way, will come out as predicted.

        That keeps the mean and removes uncertainty there, which sends the next point elsewhere.
        """
        self.under_way += 1
        if not self.acquisition.is_random:
            v, noise_variance = self.stage.to_local(u), self.posterior.gp.noise_variance
            self.best = max(self.best, self.posterior.predict_mean(v[None])[0])
            self.posterior = self.posterior.believing(v, BELIEF_NOISE * noise_variance)

    def candidates(self, rng: np.random.Generator) -> Array:
        """Points (M, D) to try next, best first."""
        surplus = self.under_way - 2 * len(self.stage.reach)
        if surplus < 0 or self.acquisition.is_random:
            surface = self.acquisition.on(self.posterior, rng, self.best)
            V = self.maximizer(surface, rng, *self.bounds.clip(-1, 1))
        else:
            V = self._around_a_rival(surplus, rng)
        if self.risk is not None:
            # If the winner is risky, its stand-ins lie on the way back to the best point so far.
            leader = self.posterior.leaders[0].clip(*self.bounds)
            V = np.vstack([V[0], leader + np.outer([0.7, 0.4, 0.2], V[0] - leader), V[1:]])
            V = V[np.argsort(self.risk.predict_mean(V) > MAX_RISK, kind="stable")]
        return self.stage.from_local(V)

    def _around_a_rival(self, turn: int, rng: np.random.Generator) -> Array:
        """Spend the rest of a large batch on the best few peaks, in turn.

        After 2 D beliefs the model has nothing left to ask about its favourite peak, and would
        crowd onto it or scatter to the corners. So each rival peak gets a small box, and its own
        value to beat: two full climbs, and then picks from a pool, which keep their distance.
        """
        visit, which = divmod(turn, len(self.rivals))
        row, radius = self.rivals[which], 0.25 if visit % 2 else 0.5
        box = (self.posterior.X[row] + [[-radius], [radius]]).clip(*self.bounds)
        surface = self.acquisition.on(self.posterior, rng, self.posterior.y[row])
        return (self.maximizer if visit < 2 else RandomPool(128))(surface, rng, *box)

    @cached_property
    def rivals(self) -> list[int]:
        """The rows of up to four good points, each the best of those far from the earlier ones."""
        X, order = self.posterior.X, np.argsort(-self.posterior.y, kind="stable")
        rows: list[int] = []
        while len(order) and len(rows) < 4:
            rows.append(order[0])
            order = order[np.mean((X[order] - X[order[0]]) ** 2, axis=1) > 0.4**2]
        return rows
