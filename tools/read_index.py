"""Reads index files by format-spec/ alone, and checks all that they hold against their texts.

It decodes and folds each text itself, and works out the sorted arrays, names, postings, tallies and
digests. It is meant to prove the specification, and is slow on large files.
"""

import argparse
import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from index_reader.embeddings import read_embeddings
from index_reader.folding import byte_grams, key, word_grams
from index_reader.regions import Region, read_regions, validate_regions
from index_reader.structures import (
    HEADER,
    Bytes,
    InvalidIndexError,
    Table,
    read_bitmap,
    read_sections,
    require,
    split_items,
)
from index_reader.text import decode_text, read_symbols
from index_reader.xxh3 import MASK, xxh3

GramFinder = Callable[[bytes], list[tuple[int, bytes]]]
GRAM_KINDS: list[tuple[str, GramFinder]] = [("words", word_grams), ("bytes", byte_grams)]
SEGMENT_TAGS = {
    1: (b"DOCS", b"NAME", b"POST", b"ROAR"),
    2: (b"DOCS", b"CATL", b"NAME", b"POST", b"ROAR"),
}
TALLY_STEP = 4096
MOST_INLINE = 64


@dataclass
class Document:
    id: str
    text: str
    metadata: dict[str, str] = field(default_factory=dict)
    pages: list[int] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)


class Record(NamedTuple):
    document: Document
    keys: set[int]
    digest: int
    # What it adds to the totals in its segment's manifest record.
    totals: tuple[int, ...]


def read_record(
    entry: Bytes, documents: Bytes | None, symbols: list[bytes], find_grams: GramFinder
) -> Record:
    """Reads a catalog `entry` and the next body of `documents`, or a record of version 1."""
    digest = entry.number(8)
    id_bytes, metadata_bytes, page_count, text_bytes, *counts = entry.numbers(7, 4)
    head_tally, regions, stored_bytes, array_bytes = None, [], text_bytes, None
    if documents:
        head_tally = entry.numbers(2, 4)
        region_count, stored_bytes, array_bytes = entry.numbers(3, 4)
        require(entry.number(8) == documents.offset, "offset of a body")
        regions = read_regions(documents, region_count, text_bytes)
    body = documents or entry
    identity = entry.take(id_bytes + metadata_bytes)
    name, metadata = identity[:id_bytes].decode(), read_metadata(identity[id_bytes:])
    description = identity + body.take(4 * page_count)
    pages = Bytes(description[len(identity) :]).numbers(page_count, 4)
    tallies = [body.numbers(2, 4) for _ in range(text_bytes // TALLY_STEP)]
    text = decode_text(body.take(stored_bytes), text_bytes, symbols)
    array = body.take(body.left() if array_bytes is None else array_bytes)
    require(entry.left() == 0, f"length of the entry of {name}")

    require(head_tally in (None, tally(text, text_bytes)), f"final tally of {name}")
    require(digest == xxh3(description, xxh3(text)), f"digest of {name}")
    validate_regions(regions, text)
    ends = range(TALLY_STEP, text_bytes + 1, TALLY_STEP)
    require(tallies == [tally(text, end) for end in ends], f"tallies of {name}")
    grams = find_grams(text)
    pairs = sorted((key(gram), position) for position, gram in grams)
    keys = {gram_key for gram_key, _ in pairs} | {crc32(text)}
    distinct = len({gram for _, gram in grams})
    require(counts == [len(grams), distinct, len(keys)], f"counts of {name}")
    table = Table(len(grams), text_bytes, whole_keys=False)
    expected = [(table.slot(gram_key), position) for gram_key, position in pairs]
    require(table.read(array) == expected, f"sorted array of {name}")
    totals = (1, text_bytes, len(grams), len(array), len(keys), digest, stored_bytes)
    return Record(Document(name, text.decode(), metadata, pages, regions), keys, digest, totals)


def read_metadata(data: bytes) -> dict[str, str]:
    rest, strings = Bytes(data), []
    while rest.left():
        strings.append(rest.take(rest.number(4)).decode())
    require(strings[::2] == sorted(set(strings[::2])), "order of metadata")
    return dict(zip(strings[::2], strings[1::2], strict=True))


def tally(text: bytes, end: int) -> list[int]:
    characters = sum(not 0x80 <= byte <= 0xBF for byte in text[:end])
    return [characters, sum(found.start() < end for found in re.finditer(rb"\n|\r(?!\n)", text))]


def read_postings(
    table: Table, data: bytes, roar: bytes, count: int
) -> list[tuple[int, list[int]]]:
    bitmaps, postings = Bytes(roar), []
    for gram_key, pairs in groupby(table.read(data), key=lambda pair: pair[0]):
        numbers = [value for _, value in pairs]
        has_bitmap = numbers[0] == count
        if has_bitmap:
            digits = numbers[1:]
            offset = sum(digit << table.value_bits * place for place, digit in enumerate(digits))
            require(len(digits) == -(-48 // table.value_bits), "number of digits")
            require(offset == bitmaps.offset, "offset of a bitmap")
            numbers = read_bitmap(bitmaps.take(bitmaps.number(4)))
        require(has_bitmap == (len(numbers) > MOST_INLINE), "form of a posting list")
        postings.append((gram_key, numbers))
    require(bitmaps.left() == 0, "length of the bitmaps")
    return postings


def read_segment(
    body: Bytes, sections: dict[int, tuple[bytes, bytes]], version: int, find_grams: GramFinder
) -> list[Record]:
    totals = body.numbers(6 if version == 1 else 7, 8)
    count, payloads = totals[0], {}
    for tag in SEGMENT_TAGS[version]:
        actual_tag, payloads[tag] = sections.get(body.number(8), (b"", b""))
        require(actual_tag == tag, "sections of a segment")
    names, post, roar = payloads[b"NAME"], payloads[b"POST"], payloads[b"ROAR"]
    documents = None if version == 1 else Bytes(payloads[b"DOCS"])
    symbols = read_symbols(documents) if documents else []
    entries = split_items(payloads[b"CATL" if documents else b"DOCS"], count)
    records = [read_record(Bytes(entry), documents, symbols, find_grams) for entry in entries]
    require(not documents or documents.left() == 0, "length of the bodies")

    sums = [sum(record.totals[index] for record in records) & MASK for index in range(len(totals))]
    require(totals == sums, "totals of a segment")
    id_keys = [crc32(record.document.id.encode()) for record in records]
    expected_names = sorted(zip(id_keys, range(count), strict=True))
    require(Table(count, count, whole_keys=True).read(names) == expected_names, "names")
    holders = defaultdict(list)
    for number, record in enumerate(records):
        for gram_key in record.keys:
            holders[gram_key].append(number)
    postings = read_postings(Table(totals[4], count, whole_keys=True), post, roar, count)
    require(postings == sorted(holders.items()), "postings")
    return records


def read_index(file: bytes) -> tuple[int, list[Document], str]:
    """The format version, the documents, oldest first, and the fingerprint."""
    header = Bytes(file[:HEADER])
    require(header.take(8) == b"\x89PLX\r\n\x1a\n", "magic number")
    version, kind = header.numbers(2, 4)
    length = header.number(8)
    header.take(36)
    require(header.number(4) == crc32(file[:60]), "header")
    require(version in SEGMENT_TAGS and kind < len(GRAM_KINDS), "version or kind of n-grams")
    require(HEADER < length <= len(file), "length of the file")
    kind_name, find_grams = GRAM_KINDS[kind]

    sections = read_sections(file, length)
    require(sections[length][0] == b"MANI", "last section")
    manifest, records = Bytes(sections[length][1]), []
    segment: list[Record] = []
    model_hashes: list[bytes] = []
    while manifest.left():
        tag = manifest.take(4)
        body = Bytes(manifest.take(manifest.number(4)))
        if tag == b"SEGM":
            segment = read_segment(body, sections, version, find_grams)
            records += segment
            model_hashes.append(b"")
        elif tag == b"EMBD" and model_hashes:
            section_tag, payload = sections.get(body.number(8), (b"", b""))
            require(section_tag == tag, "embeddings of a segment")
            model_hashes[-1] = read_embeddings(payload, [it.document.text for it in segment])
        else:
            require(tag[:1].islower(), "manifest record")
    documents = [record.document for record in records]
    require(len({document.id for document in documents}) == len(documents), "ids: two are equal")
    digests = sum(record.digest for record in records) & MASK
    require(len(set(model_hashes)) <= 1, "models of the segments")
    settings = b"".join([kind_name.encode(), *model_hashes[:1]])
    return version, documents, f"{xxh3(settings, digests):016x}"


def read_recipe(path: Path, version: int) -> list[Document]:
    """Returns the documents that a golden file of format `version` holds."""
    entries = [entry for step in json.loads(path.read_bytes()) for entry in step]
    return [Document(**entry) for entry in entries if entry.pop("min_version", 1) <= version]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("indexes", nargs="+", type=Path, metavar="INDEX")
    parser.add_argument("--recipe", type=Path, help="the documents that each index must hold")
    arguments = parser.parse_args()
    for path in arguments.indexes:
        try:
            version, documents, fingerprint = read_index(path.read_bytes())
            if arguments.recipe:
                expected = read_recipe(arguments.recipe, version)
                require(documents == expected, "documents for this recipe")
        except (InvalidIndexError, OSError, ValueError) as error:
            print(f"{path}: {error}", file=sys.stderr)
            return 2
        print(f"{path}: ok, {len(documents)} documents, fingerprint {fingerprint}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
