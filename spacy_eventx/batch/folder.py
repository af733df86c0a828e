"""An output folder. Files appear in it whole, and a shard counts once its receipt is there."""

import json
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from ..errors import DataError, DataWarning
from ..storage import check_version
from .articles import Fault
from .inputs import MANIFEST
from .shard_files import decode_shard, folders_of

FORMAT_VERSION = 1
ERRORS = "errors.jsonl"
_WORK = ".eventx"
_CHANGES = {
    "input": "other input",
    "model": "another model or release",
    "options": "other options",
    "format": "another format",
}


class Shard(NamedTuple):
    """A finished shard, before it is written."""

    files: dict[str, bytes]
    documents: int
    events: int
    faults: list[Fault]


class DataSet:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._work = path / _WORK

    @property
    def manifest(self) -> dict[str, Any]:
        try:
            manifest = json.loads((self.path / MANIFEST).read_text(encoding="utf-8"))
            version = int(manifest["version"])
        except (ValueError, KeyError, TypeError):
            raise DataError(f"{self.path / MANIFEST}: is not from eventx extract") from None
        check_version(version, FORMAT_VERSION, f"The data set {self.path}")
        return manifest

    def check_is_ours(self) -> None:
        if self.path.exists() and not (self.path / MANIFEST).exists():
            others = sorted(p.name for p in self.path.iterdir() if p.name != _WORK)
            if others:
                raise DataError(f"{self.path}: holds other files, such as {others[0]}")

    @contextmanager
    def open_for(self, description: dict[str, Any]) -> Iterator[None]:
        """Lock the folder for one run, which must be like the run that began it."""
        self.check_is_ours()
        self._work.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._work / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise DataError(f"{self.path}: another run is writing to it") from None
        try:
            if not (self.path / MANIFEST).exists():
                self._put(self.path / MANIFEST, _json({"version": FORMAT_VERSION, **description}))
            wanted, manifest = json.loads(_json(description)), self.manifest
            if changes := [v for k, v in _CHANGES.items() if manifest.get(k) != wanted[k]]:
                raise DataError(
                    f"{self.path}: was begun with {' and '.join(changes)}. "
                    f"{MANIFEST} there has the details. Name another folder, or delete this one."
                )
            self._format = description["format"]
            yield
        finally:
            lock.release()

    def receipt(self, number: int) -> dict[str, Any] | None:
        """What a shard held, if all its files are there as they were written."""
        try:
            receipt = json.loads(self._receipt_path(number).read_text(encoding="utf-8"))
            sizes = {
                k: path.stat().st_size for k, path in self._paths(number, self._format).items()
            }
        except FileNotFoundError:
            return None
        if sizes != receipt["sizes"]:
            changed = next(name for name in sizes if sizes[name] != receipt["sizes"][name])
            path = self._paths(number, self._format)[changed]
            raise DataError(f"{path}: was changed. Move it away to have it written again.")
        return receipt

    def write(self, number: int, shard: Shard) -> None:
        paths = self._paths(number, self._format)
        # A full disk stops this before any of the shard's files has appeared.
        staged = {paths[name]: self._stage(name, data) for name, data in shard.files.items()}
        sizes = {name: len(data) for name, data in shard.files.items()}
        receipt = {k: v for k, v in shard._asdict().items() if k != "files"} | {"sizes": sizes}
        staged[self._receipt_path(number)] = self._stage("receipt", _json(receipt))
        for path, temporary in staged.items():
            path.parent.mkdir(exist_ok=True)
            temporary.replace(path)
        if shard.faults:
            with (self.path / ERRORS).open("ab") as log:
                log.write(_fault_lines(shard.faults))

    def summarize(self) -> dict[str, int]:
        """Count everything, and rewrite the log of faults: a stop may have cut or doubled it."""
        totals, faults = {"documents": 0, "events": 0}, []
        for receipt in filter(None, map(self.receipt, range(self.manifest["shards"]))):
            totals = {name: total + receipt[name] for name, total in totals.items()}
            faults += receipt["faults"]
        if faults:
            self._put(self.path / ERRORS, _fault_lines(faults))
        return totals | {"faults": len(faults)}

    def records(self) -> Iterator[dict[str, Any]]:
        manifest = self.manifest
        missing = 0
        for number in range(manifest["shards"]):
            paths = self._paths(number, manifest["format"])
            if all(path.exists() for path in paths.values()):
                yield from decode_shard(paths)
            else:
                missing += 1
        if missing:
            message = f"{self.path}: {missing} of its {manifest['shards']} shards are not written."
            warnings.warn(message, DataWarning, stacklevel=2)

    def _paths(self, number: int, suffix: str) -> dict[str, Path]:
        return {
            name: self.path / name / f"part-{number:06}.{suffix}" for name in folders_of(suffix)
        }

    def _receipt_path(self, number: int) -> Path:
        return self._work / f"part-{number:06}.json"

    def _put(self, path: Path, data: bytes) -> None:
        self._stage("file", data).replace(path)

    def _stage(self, name: str, data: bytes) -> Path:
        temporary = self._work / f"{name}.partial"
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        return temporary


def _fault_lines(faults: list[Any]) -> bytes:
    return "".join(json.dumps(Fault(*fault)._asdict()) + "\n" for fault in faults).encode()


def _json(data: Any) -> bytes:
    return (json.dumps(data, indent=2) + "\n").encode()
