"""The ask and tell loop, and all that stands between it and a user's data.

`loop` is the place to start. `stages` narrows its box and `proposals` picks its points; `space`,
`tables` and `trials` read the user's bounds, arrays and file; `rounding` knows what people do to
numbers; `history` and `progress` report.
"""

from .history import History
from .loop import Optimizer, maximize
from .stages import Narrowing, Strategy
from .trials import Trials

__all__ = ["History", "Narrowing", "Optimizer", "Strategy", "Trials", "maximize"]
