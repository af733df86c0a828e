"""The result objects: events, their arguments and the links between them."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, NamedTuple, cast

from spacy.tokens import Doc, Span

OTHER = "Other"
KIND_OF_LABEL = {
    "CAUSES": "causal",
    "BEFORE": "temporal",
    "SIMULTANEOUS": "temporal",
    "SAME": "coreference",
}
SYMMETRIC_LABELS = frozenset({"SIMULTANEOUS", "SAME"})
FACTUALITIES = ("actual", "negated", "possible")


class Anchor(NamedTuple):
    """A place in a text. Unlike token indices, it survives retokenizing."""

    start: int
    end: int
    text: str


class Place(NamedTuple):
    """What a trigger or argument keeps of its Span."""

    doc: Doc
    anchor: Anchor


class _SpanField:
    """A dataclass field that takes and gives a Span, but keeps its `doc` and `anchor`."""

    def __get__(self, instance: Any, owner: type | None = None) -> Span:
        if instance is None:
            raise AttributeError("This field has no default.")
        start, end, _ = instance.anchor
        return cast(Span, instance.doc.char_span(start, end, alignment_mode="expand"))

    def __set__(self, instance: Any, span: Span | Place) -> None:
        if isinstance(span, Span):
            span = Place(span.doc, Anchor(span.start_char, span.end_char, span.text))
        if not isinstance(span, Place):
            raise TypeError(f"Expected a Span, such as doc[3:4], but got {type(span).__name__}.")
        if not span.anchor.text.strip():
            raise ValueError("A trigger or argument must cover at least one word.")
        object.__setattr__(instance, "doc", span.doc)
        object.__setattr__(instance, "anchor", span.anchor)


class _Anchored:
    doc: Doc
    anchor: Anchor


class _Value:
    """A scored result that is compared by its `key`."""

    score: float

    @property
    def key(self) -> tuple[Any, ...]:
        raise NotImplementedError

    def __post_init__(self) -> None:
        if not 0 <= self.score <= 1:
            raise ValueError(f"A score is a probability between 0 and 1, but got {self.score}.")
        # A NumPy float would not survive JSON.
        object.__setattr__(self, "score", float(self.score))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


@dataclass(frozen=True, eq=False, repr=False)
class Argument(_Anchored, _Value):
    """A span that plays a role in an event."""

    span: _SpanField = _SpanField()
    role: str  # type: ignore[misc]  # mypy takes the descriptor above for a default
    _: KW_ONLY
    score: float = 1.0

    @property
    def key(self) -> tuple[Anchor, str]:
        return self.anchor, self.role

    def __repr__(self) -> str:
        return f"Argument({self.anchor.text!r}, {self.role!r})"


@dataclass(frozen=True, eq=False, repr=False)
class Event(_Anchored, _Value):
    """One mention of something that happens. Equal events share trigger and type."""

    trigger: _SpanField = _SpanField()
    type: str = ""
    arguments: Sequence[Argument] = ()
    _: KW_ONLY
    score: float = 1.0
    factuality: str | None = None
    date: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "arguments", tuple(self.arguments))
        if not all(isinstance(a, Argument) and a.doc is self.doc for a in self.arguments):
            raise ValueError("An event's arguments must be Argument objects on its trigger's Doc.")
        if self.factuality is not None and self.factuality not in FACTUALITIES:
            raise ValueError(f"Factuality is one of {FACTUALITIES}, but got {self.factuality!r}.")

    @property
    def key(self) -> tuple[Anchor, str]:
        return self.anchor, self.type

    def get(self, role: str) -> list[Span]:
        """The spans that play `role`."""
        return [argument.span for argument in self.arguments if argument.role == role]

    @property
    def causes(self) -> list["Event"]:
        """The events that bring this one about."""
        return [link.source for link in self._links("CAUSES") if link.target == self]

    @property
    def effects(self) -> list["Event"]:
        """The events that this one brings about."""
        return [link.target for link in self._links("CAUSES") if link.source == self]

    @property
    def mentions(self) -> list["Event"]:
        """Every mention of the same event, this one included, in text order."""
        found, unvisited = {self}, [self]
        while unvisited:
            for link in unvisited.pop()._links("SAME"):
                new = {link.source, link.target} - found
                found |= new
                unvisited += new
        return sorted(found, key=lambda event: event.key)

    def _links(self, label: str) -> list["Relation"]:
        links = self.doc._.eventx_graph.links_by_event.get(self, ())
        return [link for link in links if link.label == label]

    def __repr__(self) -> str:
        parts = [repr(self.anchor.text), repr(self.type)]
        parts += [f"{argument.role}={argument.anchor.text!r}" for argument in self.arguments]
        return f"Event({', '.join(parts)})"


def revise(event: Event, **changes: Any) -> Event:
    """`dataclasses.replace`, keeping the trigger's own offsets if its tokens were merged."""
    return replace(event, trigger=Place(event.doc, event.anchor), **changes)


@dataclass(frozen=True, eq=False, repr=False)
class Relation(_Value):
    """A link between two events. `directed=False` says that its direction is not known."""

    source: Event
    target: Event
    label: str
    _: KW_ONLY
    kind: str | None = None
    score: float = 1.0
    directed: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.source, Event) and isinstance(self.target, Event)):
            raise TypeError("A relation's source and target must be Event objects.")
        object.__setattr__(self, "kind", relation_kind(self.label, self.kind))

    @property
    def key(self) -> tuple[Event, Event, str]:
        return self.source, self.target, self.label

    def __repr__(self) -> str:
        return f"Relation({self.source.anchor.text!r} {self.label} {self.target.anchor.text!r})"


def relation_kind(label: str, kind: str | None) -> str:
    """The kind that was given, or else the one that follows from a built-in label."""
    kind = kind or KIND_OF_LABEL.get(label)
    if kind is None:
        raise ValueError(
            f"the label {label!r} needs a kind, such as 'causal' or 'temporal'; "
            f"only {', '.join(KIND_OF_LABEL)} imply one"
        )
    return kind
