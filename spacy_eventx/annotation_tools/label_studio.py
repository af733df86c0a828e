"""Label Studio's JSON: a list of tasks, each with labelled regions and relations between them."""

import json
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from spacy.tokens import Doc

from ..corpora.reading import find_files, reading
from ..errors import DataError, DataWarning
from ..events import FACTUALITIES, KIND_OF_LABEL, OTHER, Anchor
from ..gold_files import Placed, with_default_layers
from ..records import Record, parse_record
from ..storage import read_graph
from ..tables import named_docs
from ..text_files import read_text
from .common import is_known_link, link_fields, trimmed

_TRIGGER_CONTROLS = ("trigger", "triggers", "event", "events")

Result = dict[str, Any]


def read_label_studio(path: Path) -> list[Placed]:
    """A JSON export. Each task gives its ground truth, or else its last annotation."""
    tasks, unannotated = [], 0
    for file in find_files(path, "*.json"):
        with reading(file):
            stored = json.loads(read_text(file))
        for number, task in enumerate(stored if isinstance(stored, list) else [stored], start=1):
            with reading(place := f"{file}, task {number}"):
                if "data" not in task:
                    raise DataError('has no "data"; export as JSON, not as JSON-MIN')
                done = [own for own in task.get("annotations", ()) if not own.get("was_cancelled")]
                unannotated += not done
                if done:
                    chosen = max(reversed(done), key=lambda own: bool(own.get("ground_truth")))
                    tasks.append((place, task, chosen["result"]))
    if unannotated:
        _warn(f"{path}: left out {unannotated} tasks that nobody has annotated")
    with reading(path):
        triggers = _trigger_regions(path, [results for *_, results in tasks])
    placed = []
    for (place, task, results), own in zip(tasks, triggers, strict=True):
        with reading(place):
            placed.append((place, _record(place, task, results, own)))
    return with_default_layers(placed)


def _regions(results: list[Result]) -> dict[str, Result]:
    labelled = (result for result in results if result["type"] == "labels")
    return {region.get("id", str(number)): region for number, region in enumerate(labelled)}


def _relations(results: list[Result]) -> Iterator[tuple[str, str, list[str], bool]]:
    for result in results:
        if result["type"] == "relation":
            ends, way = (result["from_id"], result["to_id"]), result.get("direction")
            source, target = reversed(ends) if way == "left" else ends
            yield source, target, result.get("labels") or [], way != "bi"


def _trigger_regions(path: Path, tasks: list[list[Result]]) -> list[list[str]]:
    """Those of a control named for triggers, or else those whose label a relation starts from."""
    regions = list(map(_regions, tasks))
    named = [
        [k for k, r in own.items() if r["from_name"].lower() in _TRIGGER_CONTROLS]
        for own in regions
    ]
    if any(named):
        return named
    types = {
        label
        for results, own in zip(tasks, regions, strict=True)
        for source, target, names, _ in _relations(results)
        for end in ((source, target) if any(map(is_known_link, names)) else (source,))
        for label in own[end]["value"]["labels"]
    }
    if not types:
        return [list(own) for own in regions]
    _warn(
        f"{path}: took {', '.join(sorted(types))} as the event types, since relations start "
        'from them. To say which they are, put them in a <Labels name="trigger">'
    )
    return [[k for k, r in own.items() if types & set(r["value"]["labels"])] for own in regions]


def _record(place: str, task: dict[str, Any], results: list[Result], triggers: list[str]) -> Record:
    data, regions = task["data"], _regions(results)
    strings = [value for value in data.values() if isinstance(value, str)]
    if "text" not in data and len(strings) != 1:
        raise DataError(f'its data has no "text", only {", ".join(data)}')
    text = data.get("text", strings[0])
    spans = {name: _span(text, region["value"]) for name, region in regions.items()}
    events: list[dict[str, Any]] = []
    positions = {}
    for name in triggers:
        positions[name] = len(events)
        arguments: list[dict[str, Any]] = []
        labels = regions[name]["value"]["labels"] or [""]
        events += [{"type": label, **spans[name], "arguments": arguments} for label in labels]
    for result in results:
        choices = result.get("value", {}).get("choices", ())
        for verdict in set(FACTUALITIES).intersection(choice.lower() for choice in choices):
            if result.get("id") in positions:
                events[positions[result["id"]]]["factuality"] = verdict
    relations = []
    for source, target, names, directed in _relations(results):
        if source in positions and target in positions and names:
            ends = positions[source], positions[target]
            relations += [link_fields(name, *ends) | {"directed": directed} for name in names]
        elif (source in positions) != (target in positions):
            event, other = (source, target) if source in positions else (target, source)
            roles = names or regions[other]["value"]["labels"]
            events[positions[event]]["arguments"] += [{"role": r, **spans[other]} for r in roles]
        else:
            _warn(f"{place}: left out a relation that has no label or no event")
    fields = {"id": data.get("id", task.get("id")), "date": data.get("date"), "text": text}
    return parse_record(fields | {"events": events, "relations": relations})


def _span(text: str, value: dict[str, Any]) -> dict[str, Any]:
    start, end = value["start"], value["end"]
    quote = value.get("text", text[start:end])
    if text[start:end].split() != quote.replace("\\n", " ").split() and text[start:end] != quote:
        raise DataError(f"offsets {start}-{end} cover {text[start:end]!r}, not {quote!r}")
    return trimmed(text, start, end)


def _warn(message: str) -> None:
    warnings.warn(f"{message}.", DataWarning, stacklevel=3)


def write_label_studio(
    docs: Iterable[Doc], folder: Path, types: Iterable[str], roles: Iterable[str]
) -> None:
    """`tasks.json`, with the events as predictions, and the project's `config.xml`."""
    named = list(named_docs(docs))
    tasks = [
        {
            "data": {"id": name, "date": doc._.reference_date, "text": doc.text},
            "predictions": [{"model_version": "eventx", "result": list(_results(doc))}],
        }
        for name, doc in named
    ]
    labels = {*KIND_OF_LABEL, *(link.label for _, doc in named for link in doc._.event_relations)}
    view = Element("View")
    controls = [
        ("Relations", "Relation", sorted(labels), {}),
        ("Labels", "Label", types, {"name": "trigger", "toName": "text"}),
        ("Labels", "Label", roles, {"name": "argument", "toName": "text"}),
        (
            "Choices",
            "Choice",
            FACTUALITIES,
            {"name": "factuality", "toName": "text", "perRegion": "true"},
        ),
    ]
    for tag, child, values, attributes in controls:
        control = SubElement(view, tag, attributes)
        control.extend([Element(child, value=value) for value in values])
    SubElement(view, "Text", name="text", value="$text")
    indent(view)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tasks.json").write_text(json.dumps(tasks) + "\n", encoding="utf-8")
    (folder / "config.xml").write_text(tostring(view, encoding="unicode") + "\n", encoding="utf-8")


def _results(doc: Doc) -> Iterator[Result]:
    def region(name: str, control: str, anchor: Anchor, kind: str, value: str) -> Result:
        fields = {"id": name, "from_name": control, "to_name": "text", "type": kind}
        return fields | {"value": anchor._asdict() | {kind: [value]}}

    def relation(source: str, target: str, labels: list[str], way: str = "right") -> Result:
        ends = {"from_id": source, "to_id": target}
        return ends | {"type": "relation", "direction": way, "labels": labels}

    graph, relations = read_graph(doc), []
    for position, event in enumerate(graph.events):
        yield region(name := f"e{position}", "trigger", event.anchor, "labels", event.type or OTHER)
        if event.factuality:
            yield region(name, "factuality", event.anchor, "choices", event.factuality)
        for number, argument in enumerate(event.arguments):
            yield region(f"{name}a{number}", "argument", argument.anchor, "labels", argument.role)
            relations.append(relation(name, f"{name}a{number}", []))
    yield from relations
    for source, target, link in graph.placed_links:
        yield relation(f"e{source}", f"e{target}", [link.label], "right" if link.directed else "bi")
