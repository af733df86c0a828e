"""Where shards are worked on: in this process, in others, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..errors import DataError


class Pool(NamedTuple):
    executor: Executor
    # How many shards to have under way. A cluster may grow or shrink.
    capacity: Callable[[], int]


class InThisProcess(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future


@contextmanager
def open_pool(workers: int, scheduler: str | None) -> Iterator[Pool]:
    if scheduler:
        with _on_cluster(scheduler) as pool:
            yield pool
    elif workers > 1:
        with _in_processes(workers) as pool:
            yield pool
    else:
        yield Pool(InThisProcess(), lambda: 1)


@contextmanager
def _in_processes(workers: int) -> Iterator[Pool]:
    context = multiprocessing.get_context("spawn")
    executor = ProcessPoolExecutor(workers, context, _start_worker, (workers,))
    others = set(multiprocessing.active_children())
    try:
        yield Pool(executor, lambda: 2 * workers)
    except BrokenProcessPool:
        raise DataError("a worker was killed. Run the command again to go on.") from None
    finally:
        # Not waiting for their shards, which are done again next time.
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()
        executor.shutdown(cancel_futures=True)


def _start_worker(workers: int) -> None:
    import torch

    torch.set_num_threads(max(torch.get_num_threads() // workers, 1))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _on_cluster(scheduler: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise DataError("--scheduler needs Dask: pip install distributed") from None
    with Client(scheduler, set_as_default=False) as client:
        try:
            yield Pool(client.get_executor(pure=False), lambda: 2 * max(len(client.nthreads()), 1))
        except KilledWorker:
            raise DataError("several workers died on one shard; they may lack memory") from None
