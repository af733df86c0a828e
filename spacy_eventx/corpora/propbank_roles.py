"""PropBank's numbered arguments and modifiers as general roles."""

import re
from pathlib import Path
from xml.etree import ElementTree

from .reading import find_files

_ROLE_OF_FUNCTION = {
    "PAG": "agent",
    "PPT": "patient",
    "EXT": "amount",
    "MNR": "manner",
    "TMP": "time",
    "LOC": "place",
    "CAU": "cause",
    "PRP": "purpose",
    "PNC": "purpose",
    "SRC": "origin",
}
_ORIGIN = re.compile(r"\b(source|from|start\w*|origin\w*|initial_\w+|seller|giver)\b")
_DESTINATION = re.compile(
    r"\b(destination|end\w*|location|place|goal|result|final|new|product|attribute)\b"
)
_RECIPIENT = re.compile(r"\b(recipient|benef\w+|hearer|listener|audience|buyer)\b")
_AMOUNT = re.compile(r"\b(asset|price|amount|cost|money|extent|value)\b")
# Parsing role by role gets past the two frame files that are not well-formed as a whole.
_ROLESET = re.compile(r'<roleset [^>]*?id="([^"]+)".*?</roleset>', re.DOTALL)
_ROLE = re.compile(r"<role [^>]*/>|<role .*?</role>", re.DOTALL)


class RoleMap:
    def __init__(self, frames: Path) -> None:
        self._roles: dict[tuple[str, str], str | None] = {}
        for file in find_files(frames, "*.xml"):
            for roleset in _ROLESET.finditer(file.read_text(encoding="utf-8")):
                for role in map(ElementTree.fromstring, _ROLE.findall(roleset[0])):
                    self._roles[roleset[1], role.attrib["n"]] = _numbered_role(role)

    def role(self, roleset: str, label: str, first_word: str) -> str | None:
        """The general role for a label such as ARG1 or ARGM-TMP, or None if it has none."""
        # A continuation is a further span of its role; "who" in a relative clause (R-) is not.
        match label.removeprefix("C-").split("-"):
            case ["ARGM", "DIR"]:
                return "origin" if first_word.lower() in ("from", "off") else "destination"
            case ["ARGM", "GOL"]:
                return "destination" if first_word.lower() in ("into", "onto") else "recipient"
            case ["ARGM", function]:
                return _ROLE_OF_FUNCTION.get(function)
            case [argument, *_] if argument.startswith("ARG"):
                number = argument.removeprefix("ARG")
                default = {"0": "agent", "A": "agent", "1": "patient"}.get(number)
                return self._roles.get((roleset, number)) or default
        return None


def _numbered_role(role: ElementTree.Element) -> str | None:
    """Go by the function tag, and where that is broad by the description and VerbNet's name."""
    function, number = role.attrib["f"].upper(), role.attrib["n"]
    verbnet = [link.text or "" for link in role.iterfind(".//rolelink[@resource='VerbNet']")]
    description = " ".join([role.attrib["descr"], *verbnet]).lower()
    if number == "0":
        return "patient" if function == "PPT" else "agent"
    if function == "GOL":
        is_place = _DESTINATION.search(description) and not _RECIPIENT.search(description)
        return "destination" if is_place else "recipient"
    if function == "DIR":
        return "origin" if _ORIGIN.search(description) else "destination"
    if function == "VSP":
        return "amount" if _AMOUNT.search(description) else None
    return _ROLE_OF_FUNCTION.get(function)
