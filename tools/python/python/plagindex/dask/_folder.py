"""The files of a sharded collection, as one worker sees them.

A shard's name has its number and its fingerprint, so a new shard never takes the place of another
one. The manifest names the shards, and is written last: until then an older collection stays whole.
"""

import json
import os
import re
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from plagindex import BadIndexError, Index, _native

MANIFEST = "shards.json"
MANIFEST_VERSION = 1

SHARD = re.compile(r"shard-[0-9]{5,}-[0-9a-f]{16}\.plx")
UNNAMED_SHARD = re.compile(r"\.shard-[0-9a-f]{32}\.tmp")


def shard_name(number: int, fingerprint: str) -> str:
    return f"shard-{number:05}-{fingerprint}.plx"


def with_number(shards: Iterable[str], number: int) -> list[str]:
    return [shard for shard in shards if int(shard.split("-")[1]) == number]


def fingerprint_of(shard: str) -> str:
    return Path(shard).stem.split("-")[2]


def unnamed_shard(folder: str) -> Path:
    """Where a shard is written, since its fingerprint is known only afterwards."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    return Path(folder, f".shard-{uuid.uuid4().hex}.tmp")


def open_shards(folder: str, shards: Iterable[str]) -> Index:
    return _native.open_shards([(Path(folder, shard), fingerprint_of(shard)) for shard in shards])


@dataclass(frozen=True)
class Contents:
    shards: frozenset[str]
    manifest: bytes | None


def look(folder: str) -> Contents:
    try:
        names = [path.name for path in Path(folder).iterdir()]
    except FileNotFoundError:
        names = []
    manifest = Path(folder, MANIFEST).read_bytes() if MANIFEST in names else None
    return Contents(frozenset(filter(SHARD.fullmatch, names)), manifest)


def parse_manifest(folder: str, manifest: bytes) -> list[str]:
    try:
        fields = json.loads(manifest)
        shards = list(fields["shards"])
        if fields["version"] == MANIFEST_VERSION and shards and all(map(SHARD.fullmatch, shards)):
            return shards
    except (ValueError, LookupError, TypeError):
        pass
    raise BadIndexError(f"{Path(folder, MANIFEST)}: damaged, or not of this release of plagindex")


def write_manifest(folder: str, shards: list[str]) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    staged = Path(folder, f".{MANIFEST}-{uuid.uuid4().hex}.tmp")
    try:
        with staged.open("w", encoding="ascii") as file:
            json.dump({"version": MANIFEST_VERSION, "shards": shards}, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        staged.replace(Path(folder, MANIFEST))
    finally:
        staged.unlink(missing_ok=True)


def remove_other_shards(folder: str, shards: list[str]) -> None:
    """Shards of earlier builds would keep the text of documents that have been withdrawn."""
    unnamed = (path.name for path in Path(folder).glob(".*") if UNNAMED_SHARD.fullmatch(path.name))
    for name in look(folder).shards.difference(shards).union(unnamed):
        Path(folder, name).unlink(missing_ok=True)
