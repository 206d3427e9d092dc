"""Figures with controls: ipywidgets under a kernel, frames drawn ahead in the HTML book."""

from sphlin_core import plots
from sphlin_core.explorer import live, static
from sphlin_core.explorer.controls import Control, Slider, Switch
from sphlin_core.explorer.scene import Draw, Scene
from sphlin_core.plots import pictures

__all__ = ["Slider", "Switch", "explore"]


def explore(
    draw: Draw,
    *,
    name: str,
    figsize: tuple[float, float] = (plots.WIDTH, 3.2),
    heavy: bool = False,
    **controls: Control,
) -> None:
    """Display a figure that follows its controls.

    ``draw(fig, **values)`` draws on the empty figure that it is given and returns a one-line
    read-out, which is also the alt text. Each further keyword is a `Slider` or `Switch`, and
    names an argument of `draw`. `name` is unique in the book; links and slides refer to it.
    Under a kernel, a `heavy` explorer redraws on release, not while a slider is dragged.

    The HTML book holds a frame for every combination of values. Frames that share the first
    control's value are drawn by one process, so put first what a cached computation depends on.
    """
    scene = Scene(draw, name, controls, figsize)
    if pictures.building():
        static.show(scene)
    else:
        live.show(scene, heavy)
