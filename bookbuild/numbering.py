"""Number equations, theorems and exercises by chapter, as the captions are: (3.1), (A.2)."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx_external_toc.parsing import parse_toc_yaml

LABEL = re.compile(r"(\d+|[A-Z])\. ")


@cache
def labels(root: Path) -> dict[str, str]:
    """Each page's "3" or "A", from the start of its title in the table of contents."""
    pages = parse_toc_yaml(root / "_toc.yml")
    found = {name: LABEL.match(pages[name].title or "") for name in pages}
    return {name: match[1] for name, match in found.items() if match}


def renumber(app: Sphinx, env: Any) -> list[str]:
    """Sphinx can do this only if it numbers every section too, and it would start from 1."""
    for page, label in labels(app.srcdir).items():
        for numbers in env.toc_fignumbers.get(page, {}).values():
            for i, key in enumerate(sorted(numbers, key=numbers.get), start=1):
                numbers[key] = (label, i)
    return []
