"""Querying and crossing shards where they lie.

A batch goes to each worker that has shards, twice: for the frequencies of its n-grams, and with
their sum over all shards, for the matches. So every shard ranks its sources as one index would.
"""

from __future__ import annotations

import errno
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plagindex import Group, Report, UnknownIdError, _native
from plagindex._errors import warn_notices
from plagindex.dask import _folder
from plagindex.dask._cluster import Attempt, Cluster, ahead
from plagindex.dask._folder import open_shards
from plagindex.dask._metadata import pop_rules, read_with_usage
from plagindex.dask._parts import parts, submit_part

if TYPE_CHECKING:
    from dask.bag import Bag
    from distributed import Client, Future
    from typing_extensions import Unpack

    from plagindex._types import Document, Documents, QueryOptions, StrPath

# Each batch keeps all workers busy in turn, so a few are enough to fill the gaps between steps.
BATCHES_AT_ONCE = 4


class Shards:
    """The collection that `build` wrote to `folder`, a path on the workers.

    Documents are searched `batch_bytes` of text at a time. If a worker is lost and no other sees
    its shards, a search waits `timeout` seconds for it to come back.
    """

    def __init__(
        self, client: Client, folder: StrPath, *, batch_bytes: int = 4 << 20, timeout: float = 60
    ) -> None:
        self._cluster = Cluster(client, folder, timeout)
        self._batch_bytes = batch_bytes
        shards = self._cluster.manifest()
        if shards is None:
            manifest = str(Path(folder, _folder.MANIFEST))
            raise FileNotFoundError(errno.ENOENT, "no build was completed: no worker has", manifest)
        self._shards = shards
        self._cluster.place(shards, patient=False)
        self._length = sum(self._cluster.on_shards(shards, count_documents))

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<Shards {self._cluster.folder!r}: {len(self)} documents in {len(self._shards)}>"

    def query(self, text: Document, **options: Unpack[QueryOptions]) -> Report:
        """Checks one document: a text, a Path on the workers, or an (id, text) tuple."""
        reports = self.query_many([("", text) if isinstance(text, str) else text], **options)
        report = next(reports, None)
        if report is None or next(reports, None) is not None:
            raise ValueError(f"{text}: does not hold exactly one document")
        return report

    def query_many(
        self, documents: Documents | Bag, **options: Unpack[QueryOptions]
    ) -> Iterator[Report]:
        """Checks a bag, paths on the workers or (id, text) tuples, and yields reports in order."""
        rules = pop_rules(self._cluster, options)
        steps = self._steps(options)
        return self._search(steps, self._read(documents, steps, rules))

    def cross(
        self, *, pairs_once: bool = True, **options: Unpack[QueryOptions]
    ) -> Iterator[Report]:
        """Checks each document against all others, and yields their reports by id."""
        return self._start_cross(options, pairs_once)

    def cross_groups(self, **options: Unpack[QueryOptions]) -> Iterator[Group]:
        """Yields each passage that two or more documents share, with all its occurrences."""
        return self._start_cross(options, pairs_once=None)

    def text(self, id: str) -> str:
        """The stored text of a document, which source offsets refer to."""
        return self._texts([id])[id]

    def verify(self, *, quick: bool = False) -> None:
        """Does what `Index.verify` does, for each shard."""
        self._cluster.on_shards(self._shards, verify, quick)

    def _texts(self, ids: list[str]) -> dict[str, str]:
        texts: dict[str, str] = {}
        for found in self._cluster.on_shards(self._shards, stored_texts, ids):
            texts.update(found)
        for id in ids:
            if id not in texts:
                raise UnknownIdError(f'{self._cluster.folder}: no document has the id "{id}"')
        return texts

    def _steps(self, options: QueryOptions) -> Steps:
        # Many tasks get the options, and an iterator would serve only the first.
        for name, value in options.items():
            if isinstance(value, Iterable) and not isinstance(value, str | dict):
                options[name] = list(value)  # type: ignore[literal-required]
        # A reviewer's files are on the client, and must not change between the tasks of a run.
        if (decisions := options.get("decisions")) is not None:
            options["decisions"] = _native.read_decisions(decisions)
        if own_ids := options.get("own_ids"):
            self._texts([own_ids] if isinstance(own_ids, str) else list(own_ids))
        return Steps(self._cluster.folder, self._batch_bytes, options)

    def _read(
        self, documents: Documents | Bag, steps: Steps, rules: _native.MetadataRules
    ) -> Iterator[BatchTask]:
        """A part can be larger than a batch: a bag's partition, an archive, or JSON Lines."""
        anywhere = Attempt(self._cluster.client)
        reads = (
            submit_part(anywhere, partial(read_with_usage, steps.read, rules), part)
            for part in parts(self._cluster, documents, self._batch_bytes, steps.options, rules)
        )
        for read in ahead(reads, max(len(self._cluster.workers()), BATCHES_AT_ONCE)):
            batch_count, usage = anywhere.submit(summarize_read, read).result()
            rules.merge_usage(usage)
            for number in range(batch_count):
                yield partial(pick_batch, read, number)
        rules.issue_warnings()

    def _search(self, steps: Steps, batches: Iterable[BatchTask]) -> Iterator[Report]:
        def job(submit_batch: BatchTask, attempt: Attempt) -> Future[Any]:
            batch, placed = submit_batch(attempt), self._cluster.place(self._shards)

            def on_shards(step: Callable[..., bytes], *inputs: Future[Any]) -> list[Future[Any]]:
                return [
                    attempt.submit(partial(step, shards), *inputs, on=[worker])
                    for worker, shards in placed.items()
                ]

            first, *others = on_shards(steps.count, batch)
            frequencies = attempt.submit(_native.add_frequencies, first, others)
            return attempt.submit(steps.conclude, batch, on_shards(steps.match, batch, frequencies))

        jobs = (partial(job, batch) for batch in batches)
        for reports in self._cluster.results(jobs, BATCHES_AT_ONCE):
            for report in reports:
                warn_notices(report.notices, stacklevel=3)
                yield report

    def _start_cross(self, options: QueryOptions, pairs_once: bool | None) -> Iterator[Any]:
        pop_rules(self._cluster, options).issue_warnings()
        options = self._steps(options).options
        broadcast = partial(self._cluster.on_shards, self._shards, answer_cross_request, options)
        return _native.cross_shards(broadcast, pairs_once, **options)


BatchTask = Callable[[Attempt], "Future[Any]"]
"""Submits the task that gives one batch."""


def pick_batch(read: Future[Any], number: int, attempt: Attempt) -> Future[Any]:
    return attempt.submit(get_batch, read, number)


# What follows runs on the workers.


@dataclass(frozen=True)
class Steps:
    folder: str
    batch_bytes: int
    options: QueryOptions

    def read(self, rules: _native.MetadataRules, documents: Iterable[object]) -> list[bytes]:
        options: QueryOptions = {**self.options, "metadata": rules}
        return _native.read_batches(documents, self.batch_bytes, **options)

    def count(self, shards: list[str], batch: bytes) -> bytes:
        return _native.frequencies(open_shards(self.folder, shards), batch, **self.options)

    def match(self, shards: list[str], batch: bytes, frequencies: bytes) -> bytes:
        index = open_shards(self.folder, shards)
        return _native.find_matches(index, batch, frequencies, **self.options)

    def conclude(self, batch: bytes, matches: list[bytes]) -> list[Report]:
        return _native.conclude(batch, matches, **self.options)


def summarize_read(read: tuple[list[bytes], bytes]) -> tuple[int, bytes]:
    batches, usage = read
    return len(batches), usage


def get_batch(read: tuple[list[bytes], bytes], number: int) -> bytes:
    return read[0][number]


def count_documents(folder: str, shards: list[str]) -> int:
    return len(open_shards(folder, shards))


def verify(quick: bool, folder: str, shards: list[str]) -> None:
    open_shards(folder, shards).verify(quick=quick)


def stored_texts(ids: list[str], folder: str, shards: list[str]) -> dict[str, str]:
    index = open_shards(folder, shards)
    return {id: index.text(id) for id in ids if id in index}


def answer_cross_request(
    options: QueryOptions, request: bytes, folder: str, shards: list[str]
) -> bytes:
    return _native.answer_cross_request(open_shards(folder, shards), request, **options)
