"""The Bayesian optimization loop."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from threading import RLock
from typing import Any

import numpy as np

from ..acquisition import Acquisition, LogEI
from ..arrays import Array, as_values, require_count, require_instance, require_memory
from ..fitting import lbfgs
from ..gp import Posterior
from ..kernels import Kernel
from ..maximizers import Maximizer, default_maximizer, sobol
from ..models import Model, choose_model
from ..priors import Prior
from ..surrogate import UNABRIDGED, Schedule, Surrogate
from ..threads import blas_threads_for
from ..warps import in_magnitudes
from .course import Course
from .history import History
from .progress import ProgressBar
from .proposals import Proposer
from .rounding import Taken, is_rounding
from .space import Space
from .stages import PUBLISHED, Stage, Strategy
from .tables import read_values


class Optimizer:
    """Bayesian optimization by ask and tell. It may be shared among threads, and pickled.

    Args:
        bounds: An array (D, 2) of (low, high), or {name: (low, high)}.
        model: "vanilla", which can model several peaks; "spherical", the paper's model and the
            quicker one in long runs; "linear"; "gamma"; or a `Model`.
        seed: The same seed and the same history give the same suggestions.
        minimize: Seek the lowest y and not the highest.
        log_scale: The parameters to search on a logarithmic scale: their names or indices, or
            a True or False for every parameter.
        n_init: How many points come from a Sobol sequence before the model takes over, counting
            any that you tell. The default is the paper's 30, or 2 D + 2 if that is fewer.
        kernel: Your own kernel on [-1, 1]^D, in place of the model's. Its lengthscales get the
            prior that suits its kind, or that of `model` if you name any but "vanilla".
        priors: Your own priors by hyperparameter name, each in place of the model's. A
            hyperparameter with such a prior is learned, even if the model would fix it.
        acquisition: `LogEI()` by default; or `UCB(beta)`, or `Thompson()`.
        maximizer: `Exact()` where the kernel allows it and `LBFGS()` elsewhere, by default.
        strategy: `Strategy()` by default, which narrows the box, warps y and starts at the centre.
            "published" gives the method as its authors have it.
        schedule: When and how the hyperparameters are fitted; `Schedule()` by default.
        unabridged: The paper's own method, with no short cuts: the published strategy, a fit to
            convergence at each step, and L-BFGS-B. The three arguments above override it.
        earlier_bounds: Wider bounds, of some or all parameters, that rows of the history were made
            under. Such rows inform the model, but are never the best.
    """

    def __init__(
        self,
        bounds: Any,
        model: str | Model = "vanilla",
        seed: int = 0,
        *,
        minimize: bool = False,
        log_scale: Collection[str | int] = (),
        n_init: int | None = None,
        kernel: Kernel | None = None,
        priors: Mapping[str, Prior] | None = None,
        acquisition: Acquisition | None = None,
        maximizer: Maximizer | None = None,
        unabridged: bool = False,
        strategy: Strategy | str | None = None,
        schedule: Schedule | None = None,
        earlier_bounds: Any = None,
    ) -> None:
        self.space, self.seed = Space(bounds, log_scale, earlier_bounds), seed
        D = len(self.space.free)
        self.n_init = min(30, 2 * D + 2) if n_init is None else n_init
        require_count("seed", seed, 0)
        require_count("n_init", self.n_init)
        if strategy is None:
            strategy = PUBLISHED if unabridged else Strategy()
        strategy = PUBLISHED if strategy == "published" else strategy
        self.strategy: Strategy = require_instance("strategy", strategy, Strategy, '"published"')
        schedule = schedule or (UNABRIDGED if unabridged else Schedule())
        self.schedule: Schedule = require_instance(
            "schedule", schedule, Schedule, "Schedule(growth=0)"
        )

        model = choose_model(model, D, kernel, self.strategy.prior_scale)
        self.model = model.with_priors(priors or {})
        # A dry run, so that a faulty model is refused before any evaluation is paid for.
        self.model.fit(np.ones((1, D)), [0.0], lbfgs(max_iter=1))
        acquisition, kernel = acquisition or LogEI(), self.model.gp.kernel
        self.acquisition: Acquisition = require_instance(
            "acquisition", acquisition, Acquisition, "UCB(2.0)"
        )
        maximizer = maximizer or default_maximizer(kernel, acquisition, unabridged)
        self.maximizer: Maximizer = require_instance("maximizer", maximizer, Maximizer, "LBFGS()")
        maximizer.require_suited(kernel, acquisition)

        names = self.space.names
        #: Everything told so far.
        self.history = History(np.empty((0, len(names))), np.empty(0), names, minimize)
        # On [-1, 1]^D: the points told, those asked for but not yet told, and the Sobol points.
        self._told = self._pending = self._design = np.empty((0, D))
        self._course = Course(
            self.model, self.schedule, self.strategy, self.space.reach, self.n_init
        )
        self._overview = Surrogate(self.model, self.schedule)
        #: Held during each `ask` and `tell`.
        self.lock = RLock()

    def __getstate__(self) -> dict[str, Any]:
        with self.lock:
            return {name: value for name, value in vars(self).items() if name != "lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, lock=RLock())

    def tell(self, X: Any, y: Any) -> None:
        """Record one evaluation or many. If any is refused, none is kept.

        The points need not have been asked for. A y of NaN or infinity marks a failure: it is
        never the best, and the model takes it for the worst value. If X is a table, y may be the
        name of one of its columns.
        """
        X, y = self.space.read(X), read_values(X, y)
        with self.lock:
            self._record(X, as_values(y, X))
            self._settle(X)

    def _record(self, X: Array, y: Array) -> None:
        old = self.history
        U = self.space.to_unit(X).round(9)  # the same numbers after a trip through a file
        outside = np.append(np.broadcast_to(old.outside, len(old)), self.space.outside(X))
        history = replace(old, X=np.vstack([old.X, X]), y=np.append(old.y, y), outside=outside)
        self.history, self._told = history, np.vstack([self._told, U])

    def _settle(self, X: Array) -> None:
        """Strike off, for each told point, the nearest pending one that it is a rounding of."""
        asked, ranges = self.pending, self.space.high - self.space.low
        for x, u in zip(X, self.space.to_unit(X), strict=True):
            if len(asked) == 0:
                return
            if (fits := is_rounding(x, asked, ranges, self.history.X)).any():
                i = np.where(fits, abs(self._pending - u).sum(axis=1), np.inf).argmin()
                asked, self._pending = np.delete(asked, i, 0), np.delete(self._pending, i, 0)

    def ask(self, n: int | None = None) -> Array:
        """The next point to evaluate, (D,), or a batch of n distinct points, (n, D).

        A point counts as under way until it, or a rounding of it, is told. So asking again, from
        any thread, gives new ones.
        """
        size = 1 if n is None else n
        require_count("n", size)
        require_memory(5 * size * self._told.shape[1], "Ask for fewer points.")
        with self.lock:
            self._pending = np.vstack([self._pending, self._suggest(size)])
            X = self.pending[-size:]
        return X[0] if n is None else X

    @property
    def pending(self) -> Array:
        """The points (P, D) that have been asked for and not yet told."""
        return self.space.from_unit(self._pending)

    def _suggest(self, n: int) -> Array:
        """n new points of [-1, 1]^D. Nothing but the history and the pending points decides."""
        pending, taken = self._pending, Taken(self.history.X, self._told, self.space.free)
        with blas_threads_for(*self._told.shape):
            proposer = self._proposer()
            for _ in range(n):
                if proposer is not None:
                    for u in pending[proposer.under_way :]:
                        proposer.expect(u)
                for u in self._candidates(proposer, len(self._told) + len(pending)):
                    if not taken.repeats(self.space.from_unit(u[None])[0], u, pending):
                        break
                pending = np.vstack([pending, u])
        return pending[-n:]

    def _proposer(self) -> Proposer | None:
        """The model's way to choose points, or None while it has nothing to go by."""
        y = self._values
        if (present := self._course.present(self._told, y)) is None:
            return None
        stage, posterior = present
        failed = ~np.isfinite(y[stage.rows(len(y))]) & self.strategy.avoid_failures
        return Proposer(posterior, failed, stage, self.acquisition, self.maximizer)

    def _candidates(self, proposer: Proposer | None, step: int) -> Iterator[Array]:
        """Points for evaluation number `step`, in order of preference."""
        rng, reach = np.random.default_rng([self.seed, step]), self.space.reach
        if proposer is not None:
            yield from proposer.candidates(rng)
        elif step == 0 and self.strategy.centre_first:
            yield np.zeros_like(reach)
        else:
            if step >= len(self._design):
                self._design = sobol(max(2 * step, self.n_init), len(reach), self.seed)
            yield self._design[step] * reach
        for _ in range(100):  # on a coarse grid, most points may be taken
            yield rng.uniform(-reach, reach)

    @property
    def _gains(self) -> Array:
        """y, turned so that more is better."""
        return -self.history.y if self.history.minimize else self.history.y

    @property
    def _values(self) -> Array:
        """y as the search reads it."""
        return in_magnitudes(self._gains, self.n_init) if self.strategy.warps else self._gains

    @property
    def stages(self) -> list[Stage]:
        """The boxes that the search has been in, the present one last.

        Each has a `centre` and a `radius`, on the scale of `space.to_unit`.
        """
        with self.lock:
            return self._course.stages(self._told, self._values)

    def recommend(self) -> Array:
        """The told point that the model rates best, (D,). With noise, prefer it to `best_x`.

        The judge is the model of the last stage or, if the search has started afresh, of the last
        stage of its most successful start.
        """
        with self.lock, blas_threads_for(*self._told.shape):
            best_x = self.history.best_x  # refuses a history without a success
            row = self._course.best_rated(self._told, self._values, self.history.eligible)
            return best_x if row is None else self.history.X[row].copy()

    def posterior(self) -> Posterior:
        """The model's belief about the whole box, given the whole history, in its own units.

        Its inputs are `space.to_unit(X)`. Its y is standardized, and negated when minimizing.
        The search itself asks the model of its present stage, unless its strategy is "published".
        """
        if self.history.failed.all():
            raise ValueError("there is no posterior yet: no evaluation has succeeded")
        with self.lock, blas_threads_for(*self._told.shape):
            return self._overview.condition(self._told.copy(), self._gains)

    def run(self, f: Callable[[Array], Any], budget: int, progress: bool = False) -> History:
        """Evaluate f at `budget` more points, and return the whole history.

        If f raises, or you press Ctrl-C, the exception carries the history as `.history`.
        """
        require_count("budget", budget)
        self.model.gp.require_memory(len(self.history) + budget, self._told.shape[1])
        bar = ProgressBar(budget)
        try:
            for done in range(1, budget + 1):
                self._evaluate(f)
                if progress:
                    bar.show(done, self.history)
        except BaseException as error:
            error.history = self.history  # type: ignore[attr-defined]
            error.add_note(
                f"The {len(self.history)} evaluations so far are in this exception's .history "
                "(in a notebook: sys.last_value.history)."
            )
            raise
        return self.history

    def _evaluate(self, f: Callable[[Array], Any]) -> None:
        with self.lock:
            x, u = self.ask(), self._pending[-1]
        try:
            value = f(x.copy())
            if value is None:
                raise TypeError("the objective returned None; return NaN to mark a failure")
            with self.lock:
                self._record(x[None], as_values(read_values(x, value), x[None]))
        finally:  # whether f gave a value or not, so that running again retries x
            with self.lock:
                self._pending = self._pending[(self._pending != u).any(axis=1)]


def maximize(
    f: Callable[[Array], Any],
    bounds: Any,
    budget: int,
    model: str | Model = "vanilla",
    seed: int = 0,
    *,
    progress: bool = False,
    **options: Any,
) -> History:
    """Maximize f, a function of one (D,) array, in `budget` evaluations.

    This is `Optimizer(bounds, model, seed, **options).run(f, budget, progress)`.
    """
    return Optimizer(bounds, model, seed, **options).run(f, budget, progress)
