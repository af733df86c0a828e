"""Readers for annotated corpora. Each yields records."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..gold_files import Placed, read_records
from .causal_timebank import read_causal_timebank
from .chinese_finance import read_duee_fin, read_fewfc
from .ecb import read_ecbplus, read_eventstoryline
from .maven import read_maven, read_maven_causal
from .meci import read_meci
from .oneie import read_geneva, read_oneie
from .propbank import read_propbank
from .qanom import read_qanom
from .timeml import read_dense_links, read_matres, read_timeml
from .uds import read_uds

READERS: dict[str, Callable[[Path], Iterable[Placed]]] = {
    "records": read_records,
    "maven": read_maven,
    "maven-causal": read_maven_causal,
    "propbank": read_propbank,
    "uds": read_uds,
    "qanom": read_qanom,
    "timeml": read_timeml,
    "matres": read_matres,
    "ecbplus": read_ecbplus,
    "eventstoryline": read_eventstoryline,
    "meci": read_meci,
    "causal-timebank": read_causal_timebank,
    "timebank-dense": read_dense_links,
    "tddiscourse": read_dense_links,
    "oneie": read_oneie,
    "geneva": read_geneva,
    "fewfc": read_fewfc,
    "duee-fin": read_duee_fin,
}
