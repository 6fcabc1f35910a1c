"""Building shards in parallel, and keeping those that an earlier build completed."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plagindex import BadIndexError, Changes, DuplicateIdError, Index, NoDocumentsError, _native
from plagindex._changes import warn
from plagindex.dask import _folder
from plagindex.dask._cluster import Attempt, Cluster
from plagindex.dask._metadata import pop_rules, read_with_usage
from plagindex.dask._parts import Part, parts, submit_part

if TYPE_CHECKING:
    from dask.bag import Bag
    from distributed import Client, Future
    from typing_extensions import Unpack

    from plagindex._types import BuildOptions, Documents, StrPath

# So many ids are compared at a time in the search for duplicates.
IDS_AT_ONCE = 2_000_000


def build(
    client: Client,
    documents: Documents | Bag,
    folder: StrPath,
    *,
    shard_bytes: int = 1 << 30,
    force: bool = False,
    timeout: float = 60,
    **options: Unpack[BuildOptions],
) -> Changes:
    """Writes a shard for each partition of a bag, or for each `shard_bytes` of other documents.

    `folder` is a path on the workers, shared or on each one's own disk. A shard that is there,
    intact and with the same documents, is kept, and they count as `unchanged`. A complete
    collection of other documents is replaced only with `force`, and only once the new one is whole.
    """
    cluster = Cluster(client, folder, timeout)
    rules = pop_rules(cluster, options)
    plan = Plan(cluster.folder, None if force else cluster.manifest(), options)

    def job(number: int, part: Part, attempt: Attempt) -> Future[Any]:
        holders = cluster.holders_of_number(number)
        task = partial(read_with_usage, partial(plan.build_shard, number), rules)
        return submit_part(attempt, task, part, on=holders)

    numbered_parts = enumerate(parts(cluster, documents, shard_bytes, options, rules))
    jobs = (partial(job, *part) for part in numbered_parts)
    built = []
    for result, usage in cluster.results(jobs, at_once=2 * sum(cluster.workers().values())):
        built.append(result)
        rules.merge_usage(usage)
    shards = [shard for shard, _ in built if shard]
    changes = total([changes for _, changes in built])
    if not shards:
        first = "".join(f" ({first.origin}: {first.reason})" for first in changes.unreadable[:1])
        raise NoDocumentsError(f"no readable documents{first}")
    if plan.protected not in (None, shards):
        raise plan.refusal()

    cluster.survey()
    check_ids(cluster, shards, changes.added + changes.unchanged)
    while not cluster.everywhere(_folder.write_manifest, shards):
        client.wait_for_workers(1, timeout=timeout)
    cluster.everywhere(_folder.remove_other_shards, shards)
    rules.issue_warnings()
    warn(changes, stacklevel=3)
    return changes


@dataclass(frozen=True)
class Plan:
    folder: str
    protected: list[str] | None
    """The shards of a complete collection that must not be replaced."""
    options: BuildOptions

    def build_shard(
        self, number: int, rules: _native.MetadataRules, part: Iterable[object]
    ) -> tuple[str | None, Changes]:
        """Runs on a worker. A part without a readable document gives no shard."""
        documents = list(part)
        options: BuildOptions = {**self.options, "metadata": rules}
        if self.protected or _folder.with_number(_folder.look(self.folder).shards, number):
            fingerprint, changes = _native.fingerprint(documents, **options)
            if not changes.added:
                return None, changes
            shard = _folder.shard_name(number, fingerprint)
            if self.protected and shard not in self.protected:
                raise self.refusal()
            if self.is_intact(shard):
                return shard, replace(changes, added=0, unchanged=changes.added)

        unnamed = _folder.unnamed_shard(self.folder)
        try:
            changes = _native.build_shard(documents, unnamed, **options)
        except NoDocumentsError:
            return None, _native.fingerprint(documents, **options)[1]
        with Index(unnamed) as index:
            shard = _folder.shard_name(number, index.info()["fingerprint"])
        unnamed.replace(Path(self.folder, shard))
        return shard, changes

    def is_intact(self, shard: str) -> bool:
        try:
            _folder.open_shards(self.folder, [shard]).verify(quick=True)
        except (BadIndexError, FileNotFoundError):
            return False
        return True

    def refusal(self) -> FileExistsError:
        return FileExistsError(
            f"{self.folder}: not overwritten: it holds other documents, or has them in other"
            " shards; pass force=True to replace them"
        )


def total(changes: list[Changes]) -> Changes:
    return Changes(
        added=sum(each.added for each in changes),
        unchanged=sum(each.unchanged for each in changes),
        unreadable=[document for each in changes for document in each.unreadable],
        warnings=[warning for each in changes for warning in each.warnings],
    )


def check_ids(cluster: Cluster, shards: list[str], documents: int) -> None:
    """Each shard has checked its own ids; this finds one that two shards have."""
    count = math.ceil(documents / IDS_AT_ONCE)
    for part in range(count):
        holders: dict[str, str] = {}
        for found in cluster.on_shards(shards, ids_in_part, part, count):
            for shard, ids in found.items():
                for id in ids:
                    if holders.setdefault(id, shard) != shard:
                        first, second = sorted([holders[id], shard])
                        raise DuplicateIdError(
                            f'two documents have the id "{id}": in {first} and in {second}'
                        )


def ids_in_part(part: int, count: int, folder: str, shards: list[str]) -> dict[str, list[str]]:
    return {
        shard: _native.ids_in_part(_folder.open_shards(folder, [shard]), part, count)
        for shard in shards
    }
