"""Progress on standard error: a bar in a terminal, and a line now and then in a log."""

import time
from datetime import timedelta
from typing import Any, Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

_LOG_SECONDS = 30


class ProgressMeter:
    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False)
        columns = BarColumn(), TextColumn("{task.description}")
        shown = self._console.is_terminal
        self._bar = Progress(*columns, console=self._console, transient=True, disable=not shown)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def start(self, total: int, done: int) -> None:
        self._total, self._done, self._done_before = total, done, done
        self._began = self._logged = time.monotonic()
        if done:
            self._console.print(f"{done:,} of {total:,} documents were done before.")
        self._task = self._bar.add_task(
            f"{done:,}/{total:,} documents", total=total, completed=done
        )
        self._bar.start()

    def advance(self, rows: int = 1) -> None:
        self._done, now = self._done + rows, time.monotonic()
        if not rows:
            return
        rate = (self._done - self._done_before) / max(now - self._began, 1e-3)
        left = timedelta(seconds=round((self._total - self._done) / rate))
        line = f"{self._done:,}/{self._total:,} documents, {rate:,.1f} a second, {left} left"
        self._bar.update(self._task, completed=self._done, description=line)
        if self._bar.disable and (now - self._logged >= _LOG_SECONDS or self._done == self._total):
            self._logged = now
            self._console.print(line, soft_wrap=True)
