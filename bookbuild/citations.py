"""Citations written as plain links to the work, ``[Author (2024)](https://...)``.

In JupyterLab and on GitHub they open the work. In the book they lead to the bibliography's entry.
"""

import re
from collections import Counter
from collections.abc import Iterable
from string import ascii_lowercase
from typing import Any
from unicodedata import normalize

from docutils import nodes
from pybtex.richtext import Text
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.nodes import make_refnode

logger = logging.getLogger(__name__)

NO_BRACES = str.maketrans("", "", "{}")
CITATION = re.compile(r"[A-ZŠ].*(, | \()(19|20)\d\d[a-z]?\)?", re.DOTALL)


def address(entry: Any) -> str:
    return entry.fields.get("url") or f"https://doi.org/{entry.fields['doi']}"


def author_year(entries: Iterable[Any]) -> dict[str, str]:
    """Each key's label, such as "Xu et al. (2025)". Equal ones get a, b, ... after the year."""
    labels = {}
    for entry in entries:
        names = [
            str(Text.from_latex(" ".join(person.prelast_names + person.last_names)))
            for person in entry.persons["author"]
        ]
        authors = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
        labels[entry.key] = f"{authors} ({entry.fields['year']}"
    total, seen = Counter(labels.values()), Counter[str]()
    for key, label in labels.items():
        labels[key] += (ascii_lowercase[seen[label]] if total[label] > 1 else "") + ")"
        seen[label] += 1
    return labels


class LabelEntries(SphinxPostTransform):
    """Head each entry of the bibliography as the text cites it, and sort by that."""

    default_priority = 6  # just after the bibliography is made

    def run(self, **kwargs: Any) -> None:
        citations = self.env.domaindata["cite"]["citations"]
        labels = author_year(citation.entry for citation in citations)
        keys = {citation.citation_id: citation.key for citation in citations}
        entries, items = list(self.document.findall(nodes.citation)), []
        for entry in entries:
            label = nodes.inline(text=labels[keys[entry["ids"][0]]], classes=["label"])
            content = label, *entry.children[1:]
            items.append(nodes.container("", *content, ids=entry["ids"], classes=["citation"]))
        # Parted from its accent, a letter sorts in its own place.
        items.sort(key=lambda item: normalize("NFD", item[0].astext()).encode("ascii", "ignore"))
        for entry, item in zip(entries, items, strict=True):
            entry.parent.replace(entry, item)


class ResolveCitations(SphinxPostTransform):
    default_priority = 4  # before the bibliography is made, whose own links stay

    def run(self, **kwargs: Any) -> None:
        citations = self.env.domaindata["cite"]["citations"]
        known = {address(citation.entry): citation for citation in citations}
        for link in list(self.document.findall(nodes.reference)):
            if (citation := known.get(link.get("refuri", ""))) is None:
                if "refuri" in link and CITATION.fullmatch(link.astext()):
                    logger.warning(f"the bibliography lacks {link['refuri']}", location=link)
                continue
            link.replace_self(
                make_refnode(
                    self.app.builder,
                    self.env.docname,
                    citation.bibliography_key.docname,
                    citation.citation_id,
                    link.children,
                    title=citation.entry.fields.get("title", "").translate(NO_BRACES),
                )
            )
