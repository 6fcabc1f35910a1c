"""Dividing documents into parts, each of which one task takes."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby
from typing import Any, TypeAlias, TypeVar

from dask.bag import Bag
from dask.delayed import Delayed
from distributed import Future

from plagindex import _native
from plagindex._types import Documents, ReadOptions
from plagindex.dask._cluster import Attempt, Cluster

T = TypeVar("T")

# What a document weighs beside its text, so that a part of empty ones is bounded too.
DOCUMENT_BYTES = 1024

Part: TypeAlias = Delayed | list[Any]


def chunks(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Runs of items whose sizes add up to `limit` at most. A larger item goes alone."""
    chunk: list[T] = []
    total = 0
    for item in items:
        weight = size(item) + DOCUMENT_BYTES
        if chunk and total + weight > limit:
            yield chunk
            chunk, total = [], 0
        chunk.append(item)
        total += weight
    if chunk:
        yield chunk


def parts(
    cluster: Cluster,
    documents: Documents | Bag,
    limit: int,
    options: ReadOptions,
    rules: _native.MetadataRules,
) -> Iterator[Part]:
    """A bag's partitions, or runs of about `limit` bytes. They do not depend on the cluster."""
    if isinstance(documents, Bag):
        partitions: list[Part] = documents.to_delayed()
        return iter(partitions)
    if isinstance(documents, str | os.PathLike):
        documents = [documents]
    items = documents.items() if isinstance(documents, Mapping) else documents
    follow_links = bool(options.get("follow_links"))
    return chunks(with_files_listed(cluster, items, follow_links, rules), size_of, limit)


def with_files_listed(
    cluster: Cluster, items: Iterable[Any], follow_links: bool, rules: _native.MetadataRules
) -> Iterator[object]:
    """A worker walks the paths, which the client need not be able to see."""
    for are_paths, run in groupby(items, lambda item: isinstance(item, str | os.PathLike)):
        if are_paths:
            listing = partial(_native.list_files, list(run), cluster.folder, follow_links, rules)
            yield from Attempt(cluster.client).submit(listing).result()
        else:
            yield from run


def size_of(item: object) -> int:
    match item:
        case _native.InputFile():
            return item.size
        case (_, str(text), *_):
            return len(text)
        case _:
            # The task that takes it says what is wrong with it.
            return 0


def submit_part(
    attempt: Attempt, function: Callable[[Any], object], part: Part, on: Iterable[str] = ()
) -> Future[Any]:
    """Only the task holds on to a bag's partition, so that is freed as soon as it has been used."""
    if isinstance(part, Delayed):
        return attempt.submit(function, attempt.client.compute(part), on=list(on))
    # Inside a partial, Dask does not search each document for futures.
    return attempt.submit(partial(function, part), on=list(on))
