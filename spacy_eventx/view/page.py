"""One self-contained page. Texts reach it only as JSON, and its script sets them only as text."""

import base64
import hashlib
import html
from collections.abc import Iterable
from importlib.resources import files
from typing import Any

from spacy.tokens import Doc

from ..graph.clusters import first_mentions
from ..storage import read_graph
from ..tables import named_docs, sentence_around
from ..words import Words


class Page(str):
    """HTML that also shows itself in Jupyter."""

    def _repr_html_(self) -> str:
        settings = 'sandbox="allow-scripts" style="width: 100%; height: 820px; border: 0"'
        return f'<iframe {settings} srcdoc="{html.escape(self)}"></iframe>'


def render(doc_or_docs: Doc | Iterable[Doc]) -> str:
    """A page with the texts, a table of their events, a timeline and a cause graph."""
    from jinja2 import Environment  # slow to import, and `spacy.blank` imports this module

    template, style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    environment = Environment(autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return Page(
        environment.from_string(template).render(
            documents=[_document(name, doc) for name, doc in named_docs(doc_or_docs)],
            style=style,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _document(name: str, doc: Doc) -> dict[str, Any]:
    """Events are lists, in the order that the script unpacks them, to keep a large page small."""
    graph, words = read_graph(doc), Words(doc)
    events = [
        [
            *event.anchor[:2],
            *sentence_around(words, event.anchor),
            event.type,
            round(event.score, 2),
            event.factuality,
            event.date,
            first,
            [[argument.role, *argument.anchor[:2]] for argument in event.arguments],
        ]
        for event, first in zip(graph.events, first_mentions(graph), strict=True)
    ]
    causes = [[a, b, round(r.score, 2)] for a, b, r in graph.placed_links if r.kind == "causal"]
    steps = [list(map(graph.position, step)) for step in doc._.timeline]
    fields = {"id": name, "date": doc._.reference_date, "text": doc.text}
    return fields | {"events": events, "causes": causes, "steps": steps}
