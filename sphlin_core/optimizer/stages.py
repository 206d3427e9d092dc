"""Narrowing the box in stages, and the strategy that puts it to use.

One round peak is a poor model of a whole box, and a good one of a small part. So now and then the
search moves to a smaller box around its best points, maps that to [-1, 1]^D, and forgets what lies
far off. Every stage follows from the history alone, on the scale of `Space.to_unit`.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import (
    Array,
    require_count,
    require_instance,
    require_number,
    require_positive,
    row_dot,
)
from ..warps import WARPS, Warp, tame
from .rounding import RESOLUTION


@dataclass(frozen=True, eq=False)
class Stage:
    """A box, centre ± radius, and the evaluations that its model sees."""

    #: The user's own box is [-reach, reach], and the search stays inside that too.
    reach: Array
    centre: Array
    radius: float = 1.0
    #: The rows of the history that it took over, and the first row of its own.
    kept: np.ndarray = field(default_factory=lambda: np.arange(0))
    start: int = 0
    #: The first row since the search last started afresh.
    origin: int = 0
    #: The level to beat, and how many reviews in a row have found it unbeaten in the whole box.
    record: float = -np.inf
    stalls: int = 0
    #: The highest level at which the box has had to widen, and by what factor it last did.
    summit: float = -np.inf
    widening: float = 1.0

    def rows(self, N: int) -> np.ndarray | slice:
        """The rows that the model sees, of a history of N."""
        own = slice(self.start, N)
        return np.r_[self.kept, own] if len(self.kept) else own

    def to_local(self, U: Array) -> Array:
        """Map the stage's box to [-1, 1]^D."""
        return (U - self.centre) / self.radius

    def from_local(self, V: Array) -> Array:
        """Undo `to_local`. A point on one of the user's bounds comes out on it exactly."""
        U = self.centre + self.radius * V
        return np.where(abs(U) > self.reach - 1e-12, np.sign(U) * self.reach, U)

    def whole_box(self, origin: int, record: float = -np.inf) -> "Stage":
        """A stage that covers the user's box, and sees every row from `origin` on."""
        return Stage(self.reach, 0 * self.reach, start=origin, origin=origin, record=record)


@dataclass(frozen=True)
class Narrowing:
    """When and how the box changes. It is reviewed after every `length` evaluations.

    Args:
        per_dimension: That length is this times D, but between `shortest` and `longest`.
        shrink: The next box is at least this share as wide.
        follow: And it reaches this many times as far as its centre has just moved, so that a
            search that is still travelling is not shut in.
    """

    per_dimension: float = 2
    shortest: int = 30
    longest: int = 200
    shrink: float = 0.7
    follow: float = 2

    def __post_init__(self) -> None:
        require_positive("per_dimension", self.per_dimension)
        require_count("shortest", self.shortest, 10)
        require_count("longest", self.longest, self.shortest)
        require_number("shrink", self.shrink, 0.1, 0.95)
        require_number("follow", self.follow, 0)

    def length(self, D: int) -> int:
        """The number of evaluations from one review to the next."""
        return int(np.clip(self.per_dimension * D, self.shortest, self.longest))

    def review(self, stages: list[Stage], U: Array, y: Array) -> list[Stage]:
        """The stages so far, the current one last, after a review of the history U and y."""
        *earlier, stage = stages
        length = self.length(U.shape[1])
        level, margin = level_and_margin(y[-length:])
        record = max(level, stage.record)

        outside = abs(stage.to_local(U[-length:])).max(axis=1) > 1.05
        if stage.radius < 1 and outside.mean() > 0.5:
            # The user chose these points, or asked for them before the box changed. Undo that.
            *earlier, stage = earlier
            return [*earlier, replace(stage, record=record, stalls=stage.stalls + 1)]
        if stage.radius < 4 * RESOLUTION:  # this peak is climbed, so start afresh
            return [*stages, stage.whole_box(origin=len(y))]
        if level > stage.record + margin:
            return [*stages, self._moved(stage, U, y, record)]
        if stage.radius < 1:
            # Widen, and narrow again from there. If that ends no higher, widen further, and if
            # that does not help either, start afresh.
            factor = 2 if record > stage.summit + margin else 2 * stage.widening
            if factor > 4:
                return [*stages, stage.whole_box(origin=len(y))]
            stage = replace(stage, summit=max(record, stage.summit), widening=factor)
            return [*stages, self._moved(stage, U, y, -np.inf, radius=factor * stage.radius)]
        # No box is wider. Go on, but after 4, 8, 16, ... stalls see if a smaller one does better.
        stage = replace(stage, record=record, stalls=stage.stalls + 1)
        if stage.stalls >= 4 and stage.stalls.bit_count() == 1 and np.isfinite(record):
            return [*earlier, stage, self._moved(stage, U, y, level)]
        return [*earlier, stage]

    def _moved(
        self, stage: Stage, U: Array, y: Array, record: float, radius: float | None = None
    ) -> Stage:
        """The next stage, centred on the five best points. It is narrower, if not told a radius."""
        N, D = U.shape
        rows = np.arange(N)[stage.rows(N)]
        best_five = rows[np.argsort(-tame(y[rows]), kind="stable")[:5]]
        leaders = U[best_five].clip(-stage.reach, stage.reach)
        centre = leaders.mean(axis=0)
        if radius is None:
            moved = np.sqrt(np.mean(stage.to_local(centre) ** 2))
            widest = 1.3 if stage.radius < 1 else self.shrink
            radius = stage.radius * float(np.clip(self.follow * moved, self.shrink, widest))
        if radius >= 1:
            return stage.whole_box(stage.origin, max(record, stage.summit))
        # The leaders may stand on different peaks, so make sure that the box holds the best.
        centre = centre.clip(leaders[0] - radius, leaders[0] + radius)

        # Keep what lies in the new box, and the nearest points: half as many as the model had.
        V = (U[stage.origin :] - centre) / radius
        inside = np.flatnonzero(abs(V).max(axis=1) <= 1)
        nearest = np.argsort(row_dot(V, V), kind="stable")[: max(self.length(D), len(rows) // 2)]
        kept = stage.origin + np.union1d(inside, nearest)
        return replace(
            stage, centre=centre, radius=radius, kept=kept, start=N, record=record, stalls=0
        )


def level_and_margin(y: Array) -> tuple[float, float]:
    """The level that some values have reached, and the least gain in it that is no trifle.

    The level is the third best, so that one or two lucky readings count for nothing.
    """
    ranked = np.sort(y[np.isfinite(y)])[::-1]
    if len(ranked) < 3:
        return -np.inf, 0.0
    return ranked[2], abs(0.02 * ranked[2] - 0.02 * ranked[len(ranked) // 2])


@dataclass(frozen=True)
class Strategy:
    """What this book adds to the published methods. The defaults switch all of it on.

    Args:
        narrowing: How the box narrows, or None to search all of it throughout.
        warps: The warps of y among which the evidence chooses. Wild values are tamed first.
            With no warps, y is only standardized.
        centre_first: Whether an empty history starts with the centre of the box.
        avoid_failures: Whether to pass over points that seem likely to fail.
        prior_scale: The scale of a named model's log-normal lengthscale prior, whose mode stays.
            A stage has few points for its D lengthscales. None leaves the published sqrt(3).
    """

    narrowing: Narrowing | None = Narrowing()
    warps: tuple[Warp, ...] = WARPS
    centre_first: bool = True
    avoid_failures: bool = True
    prior_scale: float | None = 1.0

    def __post_init__(self) -> None:
        if self.narrowing is not None:
            require_instance("narrowing", self.narrowing, Narrowing, "Narrowing() or None")
        for warp in self.warps:
            require_instance("each of warps", warp, Warp, "Warp(1)")
        if self.prior_scale is not None:
            require_number("prior_scale", self.prior_scale, 0.01, 10)


#: The methods as their authors give them.
PUBLISHED = Strategy(
    narrowing=None, warps=(), centre_first=False, avoid_failures=False, prior_scale=None
)
