"""brat's standoff format: a `.txt` and an `.ann` file per document."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..corpora.reading import find_files, reading
from ..errors import DataError, DataWarning
from ..events import FACTUALITIES, KIND_OF_LABEL, Anchor
from ..gold_files import Placed, with_default_layers
from ..records import parse_record
from ..storage import read_graph
from ..tables import named_docs
from ..text_files import read_lines, read_text
from .common import link_fields, trimmed

_ID = re.compile(r"[TERAMN][0-9]\w*|\*|#\w*")
_FLAGS = {"negation": "negated", "negated": "negated", "speculation": "possible"}


class _Line(NamedTuple):
    place: str
    name: str
    fields: list[str]
    quote: str


def read_brat(path: Path) -> list[Placed]:
    """Events are the E lines. Where any is flagged as negated or speculated, others are actual."""
    left_out: Counter[str] = Counter()
    documents = []
    for file in find_files(path, "*.ann"):
        lines = [_parse(place, line) for place, line in read_lines(file)]
        documents.append((file, lines, _fields(file, lines, left_out)))
    if not any(fields["events"] for *_, fields in documents):
        raise DataError(f"{path}: has no E lines; list the types under [events] in annotation.conf")
    attributes = (line for _, lines, _ in documents for line in lines if line.name[0] in "AM")
    is_flagged = any(line.fields[0].lower() in _FLAGS for line in attributes)
    placed = []
    for file, _, fields in documents:
        for event in fields["events"] if is_flagged else ():
            event.setdefault("factuality", "actual")
        with reading(file):
            placed.append((str(file), parse_record(fields)))
    for what, count in left_out.items():
        warnings.warn(f"{path}: left out {count} {what}.", DataWarning, stacklevel=2)
    return with_default_layers(placed)


def _parse(place: str, line: str) -> _Line:
    name, fields, quote = [*line.strip().split("\t", 2), "", ""][:3]
    if not (_ID.fullmatch(name) and fields.split()):
        raise DataError(f"{place}: expected an id such as T1, then a tab, then its fields")
    return _Line(place, name, fields.split(), quote)


def _fields(file: Path, lines: list[_Line], left_out: Counter[str]) -> dict[str, Any]:
    bound = [line for line in lines if line.name[0] == "T"]
    text = _matching_text(read_text(file.with_suffix(".txt")), bound)
    spans = {line.name: _spans(text, line) for line in bound}
    own = [line for line in lines if line.name[0] == "E"]
    positions = {line.name: position for position, line in enumerate(own)}
    events: list[dict[str, Any]] = []
    for line in own:
        with reading(line.place):
            label, trigger = line.fields[0].rsplit(":", 1)
            events.append({"type": label, **spans[trigger][0], "arguments": []})
            spans[line.name] = spans[trigger][:1]
    relations = []
    for line in lines:
        with reading(line.place):
            name, *rest = line.fields
            ends = [field.rpartition(":")[2] for field in rest]
            if line.name[0] == "E":
                # A second argument of one role is numbered: Theme, Theme2.
                roles = [field.rpartition(":")[0] for field in rest]
                events[positions[line.name]]["arguments"] = [
                    {"role": bare if (bare := role.rstrip("0123456789")) in roles else role, **span}
                    for role, end in zip(roles, ends, strict=True)
                    for span in spans[end]
                ]
            elif line.name[0] in "R*":
                if not all(spans[end] and end in positions for end in ends):
                    left_out["relations that do not join events"] += 1
                    continue
                pairs = combinations(map(positions.__getitem__, ends), 2)
                relations += [link_fields(name, *pair) for pair in pairs]
            elif line.name[0] in "AM":
                verdict = _FLAGS.get(name.lower()) or ends[-1].lower()
                if verdict not in FACTUALITIES or ends[0] not in positions:
                    left_out[f"{name} attributes"] += 1
                elif (event := events[positions[ends[0]]]).get("factuality") != "negated":
                    event["factuality"] = verdict
    return {"id": file.stem, "text": text, "events": events, "relations": relations}


def _fragments(line: _Line) -> Iterator[tuple[int, int]]:
    for fragment in " ".join(line.fields[1:]).split(";"):
        start, end = map(int, fragment.split())
        yield start, end


def _matching_text(text: str, bound: list[_Line]) -> str:
    """The text, with the line ends that the offsets count. A copy may have changed them."""
    faults = []
    for version in (text, text.replace("\r\n", "\n")):
        for line in bound:
            with reading(line.place):
                found = " ".join(version[start:end] for start, end in _fragments(line))
            if found.split() != line.quote.split():
                faults.append(f"{line.place}: the offsets cover {found!r}, not {line.quote!r}")
                break
        else:
            return version
    raise DataError(faults[0])


def _spans(text: str, line: _Line) -> list[dict[str, Any]]:
    """brat cuts a span at a line break. Fragments with only white space between them are one."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(_fragments(line)):
        if joined and not text[joined[-1][1] : start].strip():
            start = joined.pop()[0]
        joined.append((start, end))
    return [trimmed(text, *bounds) for bounds in joined]


def write_brat(
    docs: Iterable[Doc], folder: Path, types: Iterable[str], roles: Iterable[str]
) -> None:
    """The documents, and an `annotation.conf` with the whole schema."""
    folder.mkdir(parents=True, exist_ok=True)
    labels = set(KIND_OF_LABEL)
    for number, (name, doc) in enumerate(named_docs(docs), start=1):
        labels.update(link.label for link in doc._.event_relations)
        stem = f"{number:05}-{_name(Path(name).name)[:60]}"
        (folder / f"{stem}.txt").write_bytes(doc.text.encode())
        (folder / f"{stem}.ann").write_bytes("".join(f"{line}\n" for line in _lines(doc)).encode())
    arguments = ", ".join(f"{_name(role)}*:<ANY>" for role in roles)
    configuration = [
        "[entities]\nArgument",
        "[relations]",
        *(f"{_name(label)}\tArg1:<EVENT>, Arg2:<EVENT>" for label in sorted(labels)),
        "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>",
        "[events]",
        *(f"{_name(label)}\t{arguments}" for label in types),
        f"[attributes]\nFactuality\tArg:<EVENT>, Value:{'|'.join(FACTUALITIES)}\n",
    ]
    (folder / "annotation.conf").write_bytes("\n".join(configuration).encode())


def _lines(doc: Doc) -> Iterator[str]:
    graph = read_graph(doc)
    ids: dict[tuple[str, Anchor], str] = {}

    def bound(label: str, anchor: Anchor) -> str:
        return ids.setdefault((label, anchor), f"T{len(ids) + 1}")

    others = []
    for number, event in enumerate(graph.events, start=1):
        label, uses = _name(event.type), Counter[str]()
        fields = [f"{label}:{bound(label, event.anchor)}"]
        for argument in event.arguments:
            uses[role := _name(argument.role)] += 1
            suffix = uses[role] if uses[role] > 1 else ""
            fields.append(f"{role}{suffix}:{bound('Argument', argument.anchor)}")
        others.append(f"E{number}\t{' '.join(fields)}")
        if event.factuality:
            others.append(f"A{number}\tFactuality E{number} {event.factuality}")
    for (label, anchor), name in ids.items():
        parts = list(re.finditer(r"\S(?:[ \S]*\S)?", anchor.text))
        places = ";".join(f"{anchor.start + p.start()} {anchor.start + p.end()}" for p in parts)
        yield f"{name}\t{label} {places}\t{' '.join(part[0] for part in parts)}"
    yield from others
    for number, (source, target, link) in enumerate(graph.placed_links, start=1):
        yield f"R{number}\t{_name(link.label)} Arg1:E{source + 1} Arg2:E{target + 1}"


def _name(label: str) -> str:
    return re.sub(r"[^\w-]", "_", label) or "Event"
