"""What the tools' readers share."""

from typing import Any

from ..events import KIND_OF_LABEL

# Each usual name of a link, with its label here and whether it points the other way.
_LINKS = {
    **{label: (label, False) for label in KIND_OF_LABEL},
    **dict.fromkeys(("COREF", "COREFERENCE", "EQUIV"), ("SAME", False)),
    "CAUSE": ("CAUSES", False),
    "CAUSEDBY": ("CAUSES", True),
    "AFTER": ("BEFORE", True),
}


def is_known_link(name: str) -> bool:
    return _key(name) in _LINKS


def link_fields(name: str, source: int, target: int) -> dict[str, Any]:
    """A link that is not built in is a kind of its own."""
    label, backward = _LINKS.get(_key(name), (name, False))
    ends = (
        {"source": target, "target": source} if backward else {"source": source, "target": target}
    )
    return ends | {"label": label, "kind": KIND_OF_LABEL.get(label, label.lower())}


def trimmed(text: str, start: int, end: int) -> dict[str, Any]:
    """People often select a space with a word."""
    chosen = text[start:end]
    if not chosen.strip():
        return {"start": start, "end": end}
    before, after = len(chosen) - len(chosen.lstrip()), len(chosen) - len(chosen.rstrip())
    return {"start": start + before, "end": end - after}


def _key(name: str) -> str:
    return "".join(filter(str.isalpha, name)).upper()
