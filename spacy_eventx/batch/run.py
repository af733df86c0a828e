"""Writing a data set, or the part of it that is still missing."""

import hashlib
import json
import shutil
import sys
import uuid
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from ..errors import DataError, DataWarning
from ..loading import PipelineChoice
from ..tables import Namer
from ..text_files import STANDARD_INPUT
from .annotation import in_batches
from .articles import Article, Fault, Reading
from .executors import InThisProcess, Pool
from .folder import DataSet, Shard
from .inputs import read_inputs
from .selection import Selection
from .shard_files import OutputFormat
from .worker import Job, inspect, work

_SHARD_CHARACTERS = 1_000_000

Rows = list[Article | Fault]


class Meter(Protocol):
    def start(self, total: int, done: int) -> None: ...

    def advance(self, rows: int = 1) -> None: ...


@dataclass(frozen=True)
class Extraction:
    files: Sequence[Path]
    reading: Reading
    pipeline: PipelineChoice
    selection: Selection
    output_format: OutputFormat
    shard_size: int

    def write(self, output: DataSet, pool: Pool, meter: Meter) -> dict[str, int]:
        """Give the counts of the whole data set.

        The input is read twice: first to know it again, and to say early what is wrong with it.
        """
        output.check_is_ours()
        run = uuid.uuid4().hex
        job = Job(self.pipeline, self.selection, self.output_format, self.reading.keep, run)
        with _copies_of_pipes(self.files) as copies:
            digests, sizes = self._survey(copies)
            fingerprint, lang = pool.executor.submit(inspect, job).result()
            options = asdict(self.reading) | asdict(self.selection)
            description = {
                "format": self.output_format,
                "lang": lang,
                "shards": len(digests),
                "input": {"rows": sum(sizes), "sha256": _digest(digests)},
                "model": fingerprint,
                "options": options | {"shard_size": self.shard_size},
            }
            with output.open_for(description):
                missing = {n for n in range(len(digests)) if not output.receipt(n)}
                meter.start(sum(sizes), sum(sizes) - sum(sizes[n] for n in missing))
                shards = self._unchanged(copies, digests) if missing else ()
                wanted = ((number, rows) for number, rows in enumerate(shards) if number in missing)
                for number, shard in _worked(pool, job, fingerprint, wanted, meter):
                    output.write(number, shard)
                return output.summarize()

    def _shards(self, copies: dict[Path, Path], renamed: list[str]) -> Iterator[Rows]:
        namer = Namer()

        def named(row: Article | Fault) -> Article | Fault:
            if isinstance(row, Fault) or (name := namer.unique(str(row.id))) == str(row.id):
                return row
            renamed.append(f"{row.place} as {name!r}")
            return row._replace(id=name)

        rows = map(named, read_inputs(self.files, self.reading, copies))
        return in_batches(rows, self.shard_size, _SHARD_CHARACTERS)

    def _survey(self, copies: dict[Path, Path]) -> tuple[list[str], list[int]]:
        digests, sizes, n_faults, first_fault = [], [], 0, None
        renamed: list[str] = []
        for rows in self._shards(copies, renamed):
            digests.append(_digest(rows))
            sizes.append(len(rows))
            faults = [row for row in rows if isinstance(row, Fault)]
            n_faults, first_fault = n_faults + len(faults), first_fault or next(iter(faults), None)
        if n_faults == sum(sizes):
            raise DataError(str(first_fault or "the input holds no documents"))
        if n_faults:
            _warn(f"{n_faults:,} rows cannot be read, and are left out. The first is {first_fault}")
        if renamed:
            _warn(f"{len(renamed):,} ids repeat, and are numbered: {renamed[0]}, and so on")
        return digests, sizes

    def _unchanged(self, copies: dict[Path, Path], digests: list[str]) -> Iterator[Rows]:
        shards = self._shards(copies, [])
        for digest in digests:
            if _digest(rows := next(shards, [])) != digest:
                raise DataError("the input changed while it was being read")
            yield rows


def _worked(
    pool: Pool, job: Job, fingerprint: str, shards: Iterator[tuple[int, Rows]], meter: Meter
) -> Iterator[tuple[int, Shard]]:
    tick = meter.advance if isinstance(pool.executor, InThisProcess) else None
    running: dict[Future[Shard], int] = {}

    def finished(down_to: int) -> Iterator[tuple[int, Shard]]:
        while len(running) > down_to:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                shard = future.result()
                yield running.pop(future), shard
                meter.advance(0 if tick else shard.documents + len(shard.faults))

    for number, rows in shards:
        running[pool.executor.submit(work, job, fingerprint, rows, tick)] = number
        yield from finished(down_to=pool.capacity() - 1)
    yield from finished(down_to=0)


@contextmanager
def _copies_of_pipes(files: Sequence[Path]) -> Iterator[dict[Path, Path]]:
    pipes = [path for path in files if path == STANDARD_INPUT or path.is_fifo()]
    with TemporaryDirectory() as folder:
        copies = {pipe: Path(folder, f"{number}{pipe.suffix}") for number, pipe in enumerate(pipes)}
        for pipe, copy in copies.items():
            opened = nullcontext(sys.stdin.buffer) if pipe == STANDARD_INPUT else pipe.open("rb")
            with opened as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)
        yield copies


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()


def _warn(message: str) -> None:
    warnings.warn(f"{message}.", DataWarning, stacklevel=3)
