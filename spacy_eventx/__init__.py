"""Event extraction for spaCy. Importing this package registers the Doc and Span extensions."""

from .about import __version__
from .conversion import from_record, to_record
from .errors import DataError
from .events import Argument, Event, Relation
from .extensions import register_extensions
from .few_shot.adding import add_types
from .joining import add_to
from .tables import to_dataframe, to_networkx, write_graphml
from .view.page import render

register_extensions()

__all__ = [
    "Argument",
    "DataError",
    "Event",
    "Relation",
    "__version__",
    "add_to",
    "add_types",
    "from_record",
    "render",
    "to_dataframe",
    "to_networkx",
    "to_record",
    "write_graphml",
]
