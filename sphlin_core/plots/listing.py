"""Source code with the imports that it needs, so that a reader can copy it and run it."""

import dis
import inspect
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from types import CodeType
from typing import Any

from sphlin_core.arrays import Array


def _names(code: CodeType) -> Iterator[str]:
    """The names that compiled code, and the functions inside it, look up outside themselves."""
    for step in dis.get_instructions(code):
        if step.opname in {"LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"}:
            yield step.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def listing(*objects: Any) -> str:
    """The source of functions, methods or classes, under their imports."""
    sources = [textwrap.dedent(inspect.getsource(item)) for item in objects]
    shown = {item.__name__ for item in objects}
    modules, members = set(), defaultdict(set)
    for item, source in zip(objects, sources, strict=True):
        scope = vars(sys.modules[item.__module__])
        for name in set(_names(compile(source, "<listing>", "exec"))) & scope.keys() - shown:
            value = scope[name]
            if name.startswith("__"):
                continue
            if inspect.ismodule(value):
                alias = "" if value.__name__ == name else f" as {name}"
                modules.add(f"import {value.__name__}{alias}")
                continue
            # Array is an alias, so its own `__module__` is numpy's.
            home = "sphlin_core.arrays" if value is Array else getattr(value, "__module__", "")
            public = "._" not in home and getattr(sys.modules.get(home), name, None) is value
            members[home if public else item.__module__].add(name)
    imports = sorted(modules) + [
        f"from {module} import {', '.join(sorted(members[module]))}" for module in sorted(members)
    ]
    return "\n\n".join(["\n".join(imports) + "\n"] * bool(imports) + sources)
