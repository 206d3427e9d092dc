"""What an instrument shows, as plain data: a picture of panels, and panels of marks.

Each panel names the view that draws it, `plot` or `globe`. A mark's `look` is the name of a model,
such as "spherical", or of a colour: ink, grey, blue, vermilion, green, orange, purple or sky. Any
mark also takes these keywords:

* `label`: its name in the legend and on hover;
* `opacity`, from 0 to 1;
* for lines, `width` in pixels and `dashes`, one of `"-"`, `"--"`, `"-."` and `":"`;
* for dots, `size` in pixels and `shape`, one of circle, square, star, cross and triangle.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sphlin_core import palette

Data = dict[str, Any]

_COLOURS = ["ink", "grey", "blue", "vermilion", "green", "orange", "purple", "sky"]
_LOOKS = {name: (getattr(palette, name.upper()), "-") for name in _COLOURS} | {
    name: (colour, dashes if isinstance(dashes, str) else "--")
    for name, (colour, dashes, _) in palette.MODELS.items()
}
_CHOICES = {
    "dashes": ["-", "--", "-.", ":"],
    "shape": ["circle", "square", "star", "cross", "triangle"],
}
_KEYWORDS = ["label", "opacity", "width", "size", *_CHOICES]


def picture(readout: str, *rows: Data | list[Data]) -> Data:
    """A line of text, which is also the alt text, and rows that each hold a panel or a list."""
    return {"readout": readout, "rows": [row if isinstance(row, list) else [row] for row in rows]}


def axis(
    label: str,
    low: float,
    high: float,
    ticks: Iterable[float] | Mapping[float, str] | None = None,
    scale: str = "linear",
) -> Data:
    """An axis. `ticks` may map each position to its text. `scale` is linear, log or sqrt."""
    _require("scale", scale, ["linear", "log", "sqrt"])
    if not low < high or (scale == "log" and low <= 0):
        raise ValueError(f"the {scale} axis {label!r} cannot run from {low} to {high}")
    if ticks is not None and not isinstance(ticks, Mapping):
        ticks = {tick: f"{tick:,g}".replace("-", "−") for tick in ticks}
    pairs = None if ticks is None else list(ticks.items())
    return {"label": label, "limits": [low, high], "ticks": pairs, "scale": scale}


def plot(
    *marks: Data,
    x: Data,
    y: Data,
    title: str = "",
    equal: bool = False,
    share: float = 1,
    height: int = 200,
) -> Data:
    """Marks on two axes. `equal` gives both one scale, and `share` is its part of the row."""
    panel = {"view": "plot", "marks": marks, "title": title, "share": share, "height": height}
    return panel | {"x": x, "y": y, "equal": equal}


def globe(
    *marks: Data, title: str = "", reach: float = 1.1, share: float = 1, height: int = 260
) -> Data:
    """Surfaces, curves and beads within `reach` of a glass unit sphere, which can be turned."""
    panel = {"view": "globe", "marks": marks, "title": title, "share": share, "height": height}
    return panel | {"reach": reach}


def line(x: ArrayLike, y: ArrayLike, look: str = "ink", **style: Any) -> Data:
    """A line through points. A NaN breaks it."""
    return _mark("line", look, style, **_matched(x=x, y=y))


def arrow(x: ArrayLike, y: ArrayLike, look: str = "ink", **style: Any) -> Data:
    """A line with a head at its last point."""
    return _mark("arrow", look, style, **_matched(x=x, y=y))


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, look: str = "ink", **style: Any) -> Data:
    """The area between two curves."""
    return _mark("band", look, style, **_matched(x=x, low=low, high=high))


def dots(x: ArrayLike, y: ArrayLike, look: str = "ink", **style: Any) -> Data:
    """A symbol at each point."""
    return _mark("dots", look, style, **_matched(x=x, y=y))


def bars(heights: ArrayLike, edges: ArrayLike, look: str = "ink", **style: Any) -> Data:
    """A histogram, from what `numpy.histogram` returns."""
    edges = np.asarray(edges)
    return _mark("bars", look, style, **_matched(left=edges[:-1], right=edges[1:], y=heights))


def boxes(corners: ArrayLike, look: str = "ink", **style: Any) -> Data:
    """Rectangles, from rows (left, bottom, right, top)."""
    return _mark("boxes", look, style, corners=np.reshape(corners, (-1, 4)))


def text(x: float, y: float, words: str, look: str = "ink", **style: Any) -> Data:
    """Words, centred on a point."""
    return _mark("text", look, style, x=x, y=y, words=words)


def contours(
    x: ArrayLike,
    y: ArrayLike,
    values: ArrayLike,
    look: str = "ink",
    limits: tuple[float, float] | None = None,
    **style: Any,
) -> Data:
    """Values on an even grid, with x varying fastest. The colour strengthens as they rise."""
    x, y = np.asarray(x), np.asarray(y)
    values = np.reshape(values, (len(y), len(x)))
    limits = limits or (values.min(), values.max())
    return _mark("contours", look, style, x=x[[0, -1]], y=y[[0, -1]], values=values, limits=limits)


def cells(values: ArrayLike, look: str = "ink", **style: Any) -> Data:
    """A matrix of numbers from 0 to 1 that fills the panel, with its first row at the top."""
    return _mark("cells", look, style, values=np.atleast_2d(values))


def handles(control: str, at: ArrayLike | None = None, look: str = "ink", **style: Any) -> Data:
    """Grips that move a control: one for each of its `Points`, or one that slides a `Slider`.

    They are drawn at the rows (x, y) of `at`, or else at the points themselves.
    """
    at = None if at is None else np.reshape(at, (-1, 2))
    return _mark("handles", look, style, control=control, at=at)


def target(control: str) -> Data:
    """Lets a click anywhere in the panel add one of the `Points` of this name."""
    return {"mark": "target", "control": control}


def surface(mesh: ArrayLike, shades: ArrayLike = 1, look: str = "blue", **style: Any) -> Data:
    """On a globe, a mesh (n + 1, m + 1, 3) of cells. `shades` (n, m) run from 0, pale, to 1."""
    mesh = np.asarray(mesh)
    shades = np.broadcast_to(shades, np.subtract(mesh.shape[:2], 1))
    return _mark("surface", look, style, mesh=mesh, shades=shades)


def curve(points: ArrayLike, look: str = "ink", **style: Any) -> Data:
    """On a globe, a line through points (n, 3). Rows of NaN are left out."""
    return _mark("curve", look, style, points=np.reshape(points, (-1, 3)))


def beads(points: ArrayLike, look: str = "ink", **style: Any) -> Data:
    """On a globe, a symbol at each of the points (n, 3)."""
    return _mark("beads", look, style, points=np.reshape(points, (-1, 3)))


def check_name(name: str) -> None:
    """Names go into file names and links, so they are kept plain."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise ValueError(f"a name is lower-case letters, digits, - and _, got {name!r}")


def _mark(kind: str, look: str, style: Data, **data: Any) -> Data:
    _require("look", look, _LOOKS)
    for keyword, value in style.items():
        _require("a mark's keyword", keyword, _KEYWORDS)
        if keyword in _CHOICES:
            _require(keyword, value, _CHOICES[keyword])
    colour, dashes = _LOOKS[look]
    return {"mark": kind, "colour": colour, "dashes": dashes} | style | data


def _matched(**arrays: ArrayLike) -> Data:
    """Flat copies of one length. A single number is repeated."""
    flat = np.broadcast_arrays(*map(np.ravel, arrays.values()))
    return dict(zip(arrays, np.array(flat, dtype=float), strict=True))


def _require(name: str, value: str, allowed: Iterable[str]) -> None:
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(allowed)}; got {value!r}")
