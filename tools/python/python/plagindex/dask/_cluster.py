"""Which worker sees which shard, and tasks that are tied to those workers.

Dask runs a lost task again by itself, unless the task is tied to a worker that is gone. A worker
that comes back has a new address, so the shards are then looked for again.
"""

import asyncio
import concurrent.futures
import errno
import os
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from distributed import Client, Future
from distributed.comm import CommClosedError

from plagindex import BadIndexError, Error
from plagindex._types import StrPath
from plagindex.dask import _folder

T = TypeVar("T")

POLL_SECONDS = 0.25

# A task that takes its worker down each time must not go on for ever.
MOST_ATTEMPTS = 4


@dataclass
class Attempt:
    """One submission of a job's tasks."""

    client: Client
    ties: list[Collection[str]] = field(default_factory=list)

    def submit(
        self, function: Callable[..., Any], *arguments: object, on: Collection[str] = ()
    ) -> Future[Any]:
        """Submits a task for any of the workers `on`, or for any worker at all."""
        if on:
            self.ties.append(on)
        future: Future[Any] = self.client.submit(
            function, *arguments, workers=list(on) or None, pure=False
        )
        return future

    def is_stranded(self, workers: Collection[str]) -> bool:
        return any(all(worker not in workers for worker in tie) for tie in self.ties)


Job: TypeAlias = Callable[[Attempt], Future[Any] | list[Future[Any]]]


def ahead(items: Iterable[T], count: int) -> Iterator[T]:
    """The same items, of which `count` have been taken at any time."""
    taken: deque[T] = deque()
    for item in items:
        taken.append(item)
        if len(taken) >= count:
            yield taken.popleft()
    while taken:
        yield taken.popleft()


class Cluster:
    def __init__(self, client: Client, folder: StrPath, timeout: float) -> None:
        self.client = client
        self.folder = os.fspath(folder)
        self.timeout = timeout
        self.contents: dict[str, _folder.Contents] = {}
        self.client.wait_for_workers(1, timeout=timeout)
        self.survey()

    def workers(self) -> dict[str, int]:
        """The number of threads at each address."""
        threads: dict[str, int] = self.client.nthreads()
        return threads

    def everywhere(self, function: Callable[..., T], *arguments: object) -> dict[str, T]:
        """Calls `function(folder, *arguments)` on each worker that is alive."""
        answers = self.client.run(function, self.folder, *arguments, on_error="return")
        for worker, answer in list(answers.items()):
            if isinstance(answer, BaseException):
                if not isinstance(answer, CommClosedError) and worker in self.workers():
                    raise answer
                del answers[worker]
        return dict(answers)

    def survey(self) -> None:
        self.contents = self.everywhere(_folder.look)

    def manifest(self) -> list[str] | None:
        manifests = {
            found.manifest for found in self.contents.values() if found.manifest is not None
        }
        if len(manifests) > 1:
            raise BadIndexError(
                f"{self.folder}: the workers have different {_folder.MANIFEST} files; build again"
                " with force=True, which keeps the shards that are right"
            )
        return _folder.parse_manifest(self.folder, manifests.pop()) if manifests else None

    def holders_of_number(self, number: int) -> list[str]:
        """The workers that see some shard with this number, whatever it holds."""
        return [
            worker
            for worker, found in self.contents.items()
            if _folder.with_number(found.shards, number)
        ]

    def place(self, shards: list[str], *, patient: bool = True) -> dict[str, list[str]]:
        """Shares the shards out among workers that see them, the same way each time, so that a
        shard stays in one machine's cache. If `patient`, it waits for a worker to come back.
        """
        deadline = time.monotonic() + (self.timeout if patient else 0)
        while True:
            contents = self.contents
            holders = {
                shard: sorted(worker for worker in contents if shard in contents[worker].shards)
                for shard in shards
            }
            missing = [shard for shard in shards if not holders[shard]]
            if not missing:
                break
            if time.monotonic() >= deadline:
                problem = f"no worker has {len(missing)} of the {len(shards)} shards, such as"
                raise FileNotFoundError(errno.ENOENT, problem, str(Path(self.folder, missing[0])))
            time.sleep(POLL_SECONDS)
            self.survey()
        placed: dict[str, list[str]] = {}
        for shard in sorted(shards, key=lambda shard: len(holders[shard])):
            worker = min(holders[shard], key=lambda worker: len(placed.get(worker, ())))
            placed.setdefault(worker, []).append(shard)
        return placed

    def results(self, jobs: Iterable[Job], at_once: int) -> Iterator[Any]:
        """Each job's result in order, with at most `at_once` jobs on the cluster."""
        for job, started in ahead(((job, self._start(job)) for job in jobs), at_once):
            yield self._finish(job, *started)

    def on_shards(
        self, shards: list[str], function: Callable[..., T], *arguments: object
    ) -> list[T]:
        """Calls `function(*arguments, folder, its_shards)` on each worker that is given shards."""

        def job(attempt: Attempt) -> list[Future[Any]]:
            return [
                attempt.submit(partial(function, *arguments, self.folder, group), on=[worker])
                for worker, group in self.place(shards).items()
            ]

        return list(self._finish(job, *self._start(job)))

    def _start(self, job: Job) -> tuple[Attempt, Future[Any] | list[Future[Any]]]:
        if self.workers().keys() != self.contents.keys():
            self.survey()
        attempt = Attempt(self.client)
        return attempt, job(attempt)

    def _finish(self, job: Job, attempt: Attempt, futures: Future[Any] | list[Future[Any]]) -> Any:
        attempts = 1
        while not (gathering := self._gather(attempt, futures)):
            if attempts == MOST_ATTEMPTS:
                raise Error(f"a worker was lost {attempts} times during the same task")
            attempts += 1
            attempt, futures = self._start(job)
        return gathering.result()

    def _gather(
        self, attempt: Attempt, futures: Future[Any] | list[Future[Any]]
    ) -> concurrent.futures.Future[Any] | None:
        """Waits until the results are here, or gives `None` once they cannot come."""
        # Fetching can be stranded too, if a result is lost just after it was announced.
        loop: Any = self.client.loop
        fetching = self.client.gather(futures, asynchronous=True)
        gathering = asyncio.run_coroutine_threadsafe(fetching, loop.asyncio_loop)
        try:
            while not concurrent.futures.wait([gathering], POLL_SECONDS).done:
                if attempt.is_stranded(self.workers()):
                    return None
            return gathering
        finally:
            gathering.cancel()
