"""What a process does with a shard. It touches no file, so it can be on any machine."""

import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import DataError
from ..loading import PipelineChoice, schema_of
from ..tables import Layout
from .annotation import annotate_rows
from .articles import Article, Fault
from .folder import Shard
from .selection import Selection
from .shard_files import OutputFormat, encode_shard

# A pipeline has one memory zone at a time, and a Dask worker may have several threads.
_PIPELINE_LOCK = threading.Lock()


class Job(NamedTuple):
    pipeline: PipelineChoice
    selection: Selection
    output_format: OutputFormat
    carried: tuple[str, ...]
    # Tells runs apart, so that a worker that outlives one loads the next one's model afresh.
    run: str


def inspect(job: Job) -> tuple[str, str | None]:
    """Check the job against the pipeline, and give the pipeline's fingerprint and language."""
    with _PIPELINE_LOCK:
        nlp, _, fingerprint = _prepare(job)
    return fingerprint, nlp.lang


def work(
    job: Job, fingerprint: str, rows: list[Article | Fault], tick: Callable[[], None] | None = None
) -> Shard:
    faults: list[Fault] = []
    events: list[int] = []

    def docs(nlp: Language) -> Iterator[Doc]:
        for item in annotate_rows(nlp, rows, job.selection):
            if isinstance(item, Fault):
                faults.append(item)
            else:
                events.append(len(item._.events))
                yield item
            if tick:
                tick()

    with _PIPELINE_LOCK:
        nlp, layout, own = _prepare(job)
        if own != fingerprint:
            raise DataError(f"{job.pipeline.model}: the workers have different copies of it")
        with nlp.memory_zone():
            files = encode_shard(docs(nlp), job.output_format, layout)
    return Shard(files, len(events), sum(events), faults)


@lru_cache(maxsize=1)
def _prepare(job: Job) -> tuple[Language, Layout, str]:
    nlp = job.pipeline.load()
    job.selection.check(nlp)
    return nlp, Layout(schema_of(nlp, "roles"), job.carried), job.pipeline.fingerprint(nlp)
