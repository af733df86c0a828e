"""Types as users define them: a few sentences each, with the trigger in brackets."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from ..errors import DataError
from ..records import Label, describe_fault
from ..text_files import blame, read_text

BUNDLED = Path(__file__).with_name("sets")
MAX_EXAMPLES = 5000
_MARKED = re.compile(r"([^][]*)\[([^][]*\w[^][]*)]([^][]*)")


def unmark(example: str) -> tuple[str, int, int]:
    """The sentence, and its trigger's offsets."""
    if not (match := _MARKED.fullmatch(example)):
        raise ValueError(f"{example!r} needs one trigger in brackets: 'Acme [laid off] 60 staff.'")
    return "".join(match.groups()), len(match[1]), len(match[1]) + len(match[2])


Marked = Annotated[str, Field(max_length=2000), AfterValidator(lambda text: unmark(text) and text)]


class Definition(BaseModel):
    model_config = ConfigDict(extra="forbid")

    examples: Annotated[list[Marked], Field(min_length=1)]
    counter_examples: list[Marked] = []
    roles: dict[Label, Label] = {}


Definitions = dict[str, Definition]


class _Loader(yaml.BaseLoader):
    """Reads every value as text, and refuses a key that would silently replace another."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        _without_repeats([(key.value, None) for key, _ in node.value if key.id == "scalar"])
        return super().construct_mapping(node, deep)


def read_definitions(source: Mapping[str, Any] | str | Path) -> Definitions:
    """From a mapping, a YAML or JSON file, or the name of a bundled set."""
    if isinstance(source, Mapping):
        return _checked(source)
    bundled = {path.stem: path for path in BUNDLED.iterdir()}
    path = bundled.get(source, Path(source)) if isinstance(source, str) else source
    if not path.is_file():
        raise DataError(f"{source}: no such file, and the bundled sets are {', '.join(bundled)}")
    text = read_text(path)
    with blame(str(path)):
        try:
            if path.suffix.lower() == ".json":
                return _checked(json.loads(text, object_pairs_hook=_without_repeats))
            return _checked(yaml.load(text, _Loader))
        except (json.JSONDecodeError, RecursionError) as error:
            raise DataError(f"not valid JSON or YAML: {error}") from None
        except yaml.YAMLError as error:
            cause = " ".join(str(error).split())
            raise DataError(f"not valid YAML; put each sentence in quotes ({cause})") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for key, value in pairs:
        if key in seen:
            raise DataError(f"{key!r} is given twice")
        seen[key] = value
    return seen


def _checked(data: Any) -> Definitions:
    if not isinstance(data, Mapping) or not data:
        raise DataError("expected each type's name with its examples")
    full = {k: {"examples": v} if isinstance(v, list | tuple) else v for k, v in data.items()}
    try:
        definitions = TypeAdapter(dict[Label, Definition]).validate_python(full)
    except ValidationError as error:
        raise DataError(describe_fault(error)) from None
    if sum(len(d.examples + d.counter_examples) for d in definitions.values()) > MAX_EXAMPLES:
        raise DataError(f"there are over {MAX_EXAMPLES:,} examples; train on them instead")
    return definitions
