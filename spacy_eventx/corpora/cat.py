"""The XML of the CAT annotation tool, which ECB+, EventStoryLine and Causal-TimeBank use."""

from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from ..records import Record
from .reading import TokenizedText

_EVENT_TAGS = ("EVENT", "ACTION_", "NEG_ACTION_")


class Mention(NamedTuple):
    id: str | None
    token_ids: str
    sentence: int
    tag: str
    span: dict[str, Any]


class CatDocument:
    """A file's tokens and event mentions. Markables without tokens are not mentions."""

    def __init__(self, file: Path) -> None:
        self.name = file.name.partition(".xml")[0]
        self.root = ElementTree.parse(file).getroot()
        tokens = self.root.iter("token")
        sentences = [list(group) for _, group in groupby(tokens, lambda t: t.attrib["sentence"])]
        if not sentences:
            raise KeyError("token")
        self.sentence_numbers = [sentence[0].attrib["sentence"] for sentence in sentences]
        self.text = TokenizedText([_word(token) for token in sentence] for sentence in sentences)
        places = {
            _token_id(token): (index, position)
            for index, sentence in enumerate(sentences)
            for position, token in enumerate(sentence)
        }
        self.mentions = []
        for markable in self.root.iterfind("Markables/*"):
            ids = [_token_id(anchor) for anchor in markable.iter("token_anchor")]
            if ids and markable.tag.startswith(_EVENT_TAGS):
                anchors = sorted(places[token_id] for token_id in ids)
                # A trigger is one span, so a discontinuous mention keeps its first part.
                gaps = (a for a, b in pairwise(anchors) if b != (a[0], a[1] + 1))
                (sentence, start), (_, last) = anchors[0], next(gaps, anchors[-1])
                span = self.text.span(start, last + 1, sentence=sentence)
                name = markable.get("m_id") or markable.get("id")
                mention = Mention(name, "_".join(ids), sentence, markable.tag, span)
                self.mentions.append(mention)

    def record(self, layers: dict[str, list[int]], **fields: Any) -> Record:
        """`layers` gives the sentences that are complete for each."""
        labelled = {
            layer: [self.text.sentence_bounds(sentence) for sentence in sentences]
            for layer, sentences in layers.items()
        }
        events = [mention.span for mention in self.mentions]
        return self.text.record(id=self.name, events=events, labelled=labelled, **fields)


def _token_id(element: ElementTree.Element) -> str:
    return element.get("t_id") or element.attrib["id"]


def _word(token: ElementTree.Element) -> str:
    return (token.text or "").strip() or "-"
