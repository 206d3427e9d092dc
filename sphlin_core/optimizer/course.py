"""A search's way through its stages, and the model of the stage that it is in."""

import numpy as np

from ..arrays import Array
from ..gp import Posterior
from ..models import Model
from ..surrogate import Schedule, Surrogate
from .stages import Stage, Strategy, level_and_margin


class Course:
    """Follows a growing history: points U (N, D) of [-1, 1]^D, and values y (N,) to maximize.

    What it keeps only saves time. A new one, given the same history, comes to the same stage.
    """

    def __init__(
        self, model: Model, schedule: Schedule, strategy: Strategy, reach: Array, n_init: int
    ) -> None:
        self.model, self.schedule, self.strategy, self.n_init = model, schedule, strategy, n_init
        self._stages, self._reviewed = [Stage(reach, np.zeros_like(reach))], 0
        self._surrogate = self._new_surrogate()

    def _new_surrogate(self) -> Surrogate:
        return Surrogate(self.model, self.schedule, self.strategy.warps)

    def stages(self, U: Array, y: Array) -> list[Stage]:
        """Hold the reviews that have fallen due, and give the stages, the present one last."""
        while (narrowing := self.strategy.narrowing) is not None:
            length = narrowing.length(U.shape[1])
            # The model gets at least half of the first stage, however large the design.
            end = max(self._reviewed + length, self.n_init + length // 2)
            if end > len(y):
                break
            before = self._stages[-1]
            self._stages, self._reviewed = narrowing.review(self._stages, U[:end], y[:end]), end
            if self._stages[-1].kept is not before.kept:  # another box, and other rows
                self._surrogate = self._new_surrogate()
        return list(self._stages)

    def present(self, U: Array, y: Array) -> tuple[Stage, Posterior] | None:
        """The present stage and its posterior, or None while the model has nothing to go by."""
        stage = self.stages(U, y)[-1]
        rows = stage.rows(len(y))
        if len(y) - stage.origin < self.n_init or not np.isfinite(y[rows]).any():
            return None
        posterior = self._surrogate.condition(stage.to_local(U[rows]), y[rows])
        return (stage, posterior) if posterior.y.any() else None  # or else all values are equal

    def best_rated(self, U: Array, y: Array, eligible: np.ndarray) -> int | None:
        """The eligible row of highest posterior mean in the last stage of the best start."""
        last = {stage.origin: stage for stage in self.stages(U, y)}
        ends = dict(zip(last, [*last, len(y)][1:], strict=True))
        origin = max(last, key=lambda start: level_and_margin(y[start : ends[start]])[0])
        rows = np.arange(len(y))[last[origin].rows(ends[origin])]
        if not eligible[rows].any():
            return None
        V = last[origin].to_local(U[rows])
        means = self._new_surrogate().condition(V, y[rows]).predict_mean(V)
        return int(rows[np.where(eligible[rows], means, -np.inf).argmax()])
