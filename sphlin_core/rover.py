"""A Rover-style trajectory task in 60 dimensions.

The rules follow the Rover task of Wang, Gehring, Kohli and Jegelka (AISTATS 2018). The obstacle
field is drawn from a seed and is not theirs, so rewards differ from published ones.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

N_WAYPOINTS = 30
N_OBSTACLES = 113
OBSTACLE_SIDE = 0.05
START = (0.05, 0.05)
GOAL = (0.95, 0.95)

TRAVEL_COST = 0.05  # per unit of length, everywhere
COLLISION_COST = 20.0  # per unit of length inside an obstacle or outside the unit square
MISS_COST = 10.0  # per unit of L1 distance between the path's ends and START and GOAL
FULL_REWARD = 5.0

# Powers 0 to 3 of the 1,000 times at which a path is sampled. Times in [-1, 1] keep the least
# squares problem better conditioned than times in [0, 1].
_SAMPLE_POWERS = np.vander(np.linspace(-1, 1, 1000), 4, increasing=True)


@dataclass(frozen=True)
class Rover:
    """Steer a rover from START to GOAL between square obstacles. Higher is better, below 5.

    A point x of [-1, 1]^60 lists 30 waypoints (east, north, east, north, ...), with [-1, 1] mapped
    onto the sides of the unit square. The reward is 5 minus the cost of a smooth path fitted to
    them. `seed` draws the obstacles; the reward has no noise.
    """

    seed: int = 0

    @property
    def bounds(self) -> NDArray[np.float64]:
        """The search box, (60, 2)."""
        return np.tile([-1.0, 1.0], (2 * N_WAYPOINTS, 1))

    @cached_property
    def obstacles(self) -> NDArray[np.float64]:
        """The squares, (113, 4), as rows (left, bottom, right, top). None covers START or GOAL."""
        rng = np.random.default_rng(self.seed)
        squares: list[NDArray[np.float64]] = []
        while len(squares) < N_OBSTACLES:
            centre = rng.uniform(0, 1, 2)
            if np.abs(centre - [START, GOAL]).max(axis=1).min() > OBSTACLE_SIDE:
                squares.append(np.r_[centre - OBSTACLE_SIDE / 2, centre + OBSTACLE_SIDE / 2])
        obstacles = np.array(squares)
        obstacles.flags.writeable = False
        return obstacles

    def waypoints(self, x: ArrayLike) -> NDArray[np.float64]:
        """The (30, 2) points of the unit square that x, of shape (60,), stands for."""
        x = np.asarray(x, dtype=float)
        if x.shape != (2 * N_WAYPOINTS,):
            raise ValueError(f"Rover takes one point of shape (60,), got shape {x.shape}")
        inside = np.abs(x) <= 1 + 1e-9  # forgives rounding; False for NaN
        if not inside.all():
            i = np.argmin(inside)
            raise ValueError(f"Rover takes a point of [-1, 1]^60, got x[{i}] = {x[i]}")
        return (x.reshape(N_WAYPOINTS, 2) + 1) / 2

    def path(self, x: ArrayLike) -> NDArray[np.float64]:
        """Sample the cubic smoothing spline of the waypoints at 1,000 times, giving (1000, 2).

        This is the curve of `scipy.interpolate.splprep` at its default smoothing, which allows a
        squared residual of 30 - sqrt(60) = 22.3. Thirty points of the unit square leave at most 15,
        so that spline never gets a knot: it is the least-squares cubic in the distance travelled
        from waypoint to waypoint. Fitting the cubic directly also copes with repeated waypoints,
        which `splprep` refuses.
        """
        waypoints = self.waypoints(x)
        hops = np.hypot(*np.diff(waypoints, axis=0).T)
        travelled = np.concatenate([[0.0], np.cumsum(hops)])
        times = 2 * travelled / (travelled[-1] or 1.0) - 1
        # With fewer than four distinct times a cubic is not determined: lower the degree.
        n_terms = min(4, 1 + int(np.count_nonzero(hops)))
        powers = np.vander(times, n_terms, increasing=True)
        coefficients = np.linalg.lstsq(powers, waypoints, rcond=None)[0]
        return _SAMPLE_POWERS[:, :n_terms] @ coefficients

    def collides(self, points: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Whether each of (N, 2) points lies in an obstacle or outside the unit square, (N,)."""
        east_edges, north_edges, blocked = self._cells
        east, north = points.T
        in_obstacle = blocked[east_edges.searchsorted(east), north_edges.searchsorted(north)]
        # The margin keeps rounding from deciding the cost of a path along the square's edge.
        return in_obstacle | (np.maximum(np.abs(east - 0.5), np.abs(north - 0.5)) > 0.5 + 1e-9)

    def __call__(self, x: ArrayLike) -> float:
        """The reward of one point of shape (60,)."""
        path = self.path(x)
        rates = TRAVEL_COST + COLLISION_COST * self.collides(path)
        lengths = np.sqrt(np.diff(path[:, 0]) ** 2 + np.diff(path[:, 1]) ** 2)
        travel = lengths @ (rates[:-1] + rates[1:]) / 2  # the trapezoid rule
        miss = np.abs(path[0] - START).sum() + np.abs(path[-1] - GOAL).sum()
        return float(FULL_REWARD - travel - MISS_COST * miss)

    @cached_property
    def _cells(self) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.bool_]]:
        """Cut the plane along every obstacle's edges, and mark the cells inside an obstacle.

        A collision test is then two binary searches, not a comparison with every square.
        """
        east_edges = np.sort(self.obstacles[:, [0, 2]], axis=None)
        north_edges = np.sort(self.obstacles[:, [1, 3]], axis=None)
        blocked = np.zeros((len(east_edges) + 1, len(north_edges) + 1), dtype=bool)
        for left, bottom, right, top in self.obstacles:
            east = slice(*east_edges.searchsorted([left, right], side="right"))
            north = slice(*north_edges.searchsorted([bottom, top], side="right"))
            blocked[east, north] = True
        return east_edges, north_edges, blocked
