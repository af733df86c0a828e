"""Readers for annotated corpora. Each yields records."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..gold_files import Placed, read_records
from .ecb import read_ecbplus, read_eventstoryline
from .maven import read_maven, read_maven_causal
from .meci import read_meci
from .propbank import read_propbank
from .qanom import read_qanom
from .timeml import read_matres, read_timeml

READERS: dict[str, Callable[[Path], Iterable[Placed]]] = {
    "records": read_records,
    "maven": read_maven,
    "maven-causal": read_maven_causal,
    "propbank": read_propbank,
    "qanom": read_qanom,
    "timeml": read_timeml,
    "matres": read_matres,
    "ecbplus": read_ecbplus,
    "eventstoryline": read_eventstoryline,
    "meci": read_meci,
}
