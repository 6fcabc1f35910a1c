"""Metadata that is loaded once, and that only the tasks which read documents receive."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeVar

from plagindex import _native
from plagindex._native import MetadataRules
from plagindex._types import ReadOptions
from plagindex.dask._cluster import Attempt, Cluster

T = TypeVar("T")


def pop_rules(cluster: Cluster, options: ReadOptions) -> MetadataRules:
    """Removes the metadata options from `options`, and loads them. A worker reads the files."""
    table, patterns = options.pop("metadata", None), options.pop("metadata_pattern", None)
    if patterns is not None and not isinstance(patterns, str):
        patterns = list(patterns)
    load = partial(
        _native.load_metadata,
        metadata=table,
        metadata_pattern=patterns,
        encoding=options.get("encoding"),
    )
    if table is None or isinstance(table, Mapping):
        return load()
    rules: MetadataRules = Attempt(cluster.client).submit(load).result()
    return rules


def read_with_usage(
    read: Callable[[MetadataRules, Iterable[object]], T],
    rules: MetadataRules,
    part: Iterable[object],
) -> tuple[T, bytes]:
    """Runs on a worker. Only the client can tell that a row matched nothing in any part."""
    return read(rules, part), rules.get_usage()
