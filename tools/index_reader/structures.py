"""Sections, tables and bitmaps, as format-spec/README.md defines them."""

import struct
from itertools import pairwise
from zlib import crc32

HEADER = 64
BLOCK = 1024


class InvalidIndexError(Exception):
    """The file is not what the specification says."""


def require(condition: bool, what: str) -> None:
    if not condition:
        raise InvalidIndexError(f"wrong {what}")


class Bytes:
    """Reads bytes from the front."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offset = 0

    def left(self) -> int:
        return len(self.data) - self.offset

    def take(self, length: int) -> bytes:
        require(length <= self.left(), "length")
        self.offset += length
        return self.data[self.offset - length : self.offset]

    def number(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def numbers(self, count: int, size: int) -> list[int]:
        return [self.number(size) for _ in range(count)]


class Bits:
    """Reads a bit string from the front."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offset = 0

    def number(self, width: int) -> int:
        start, shift = divmod(self.offset, 8)
        self.offset += width
        require(self.offset <= 8 * len(self.data), "length of a bit string")
        return int.from_bytes(self.data[start : start + 9], "little") >> shift & ((1 << width) - 1)

    def finish(self) -> None:
        left = 8 * len(self.data) - self.offset
        require(left < 8 and self.number(left) == 0, "end of a bit string")


def read_sections(file: bytes, end: int) -> dict[int, tuple[bytes, bytes]]:
    """The tag and the payload of every section, by its end."""
    sections = {}
    while end > HEADER:
        length, tag, checksum = struct.unpack_from("<Q4sI", file, end - 16)
        require(checksum == crc32(file[end - 16 : end - 4]), f"trailer at {end - 16}")
        start = end - 16 - 4 * -(-length // BLOCK) - length
        require(start >= HEADER, f"length of the section that ends at {end}")
        payload, checksums = file[start : start + length], Bytes(file[start + length : end])
        for block in range(0, length, BLOCK):
            intact = checksums.number(4) == crc32(payload[block : block + BLOCK])
            require(intact, f"block at {start + block}")
        sections[end] = (tag, payload)
        end = start
    return sections


def split_items(payload: bytes, count: int) -> list[bytes]:
    """Splits a payload of `count` items and their `count` + 1 offsets."""
    items_end = len(payload) - 8 * (count + 1)
    offsets = Bytes(payload[items_end:]).numbers(count + 1, 8)
    require(offsets[0] == 0 and offsets[-1] == items_end, "offsets of a section's items")
    return [payload[start:end] for start, end in pairwise(offsets)]


class Table:
    def __init__(self, capacity: int, largest_value: int, *, whole_keys: bool) -> None:
        self.slot_bits = min((capacity - capacity // 4).bit_length(), 32)
        self.group_bits = min(self.slot_bits, 7)
        self.remainder_bits = 32 - self.slot_bits if whole_keys else 0
        self.value_bits = largest_value.bit_length()
        self.count_bits = capacity.bit_length()

    def slot(self, key: int) -> int:
        return key >> (32 - self.slot_bits)

    def read(self, data: bytes) -> list[tuple[int, int]]:
        """All pairs. Without whole keys, each has its slot in place of its key."""
        group_count, slots = 2 ** (self.slot_bits - self.group_bits), 2**self.group_bits
        split = len(data) - -(-group_count * self.count_bits // 8)
        require(split >= 0, "length of a table")
        groups, directory = Bits(data[:split]), Bits(data[split:])
        pairs = []
        for group in range(group_count):
            filled = []
            for slot in range(group * slots, (group + 1) * slots):
                while groups.number(1):
                    filled.append(slot)
            for slot in filled:
                value = groups.number(self.value_bits)
                key = slot << self.remainder_bits | groups.number(self.remainder_bits)
                pairs.append((key, value))
            require(directory.number(self.count_bits) == len(pairs), "directory of a table")
        groups.finish()
        directory.finish()
        return pairs


def read_bitmap(data: bytes) -> list[int]:
    bitmap = Bytes(data)
    require(bitmap.number(4) == 12346, "start of a bitmap")
    containers = [bitmap.numbers(2, 2) for _ in range(bitmap.number(4))]
    numbers = []
    for (high, count), offset in zip(containers, bitmap.numbers(len(containers), 4), strict=True):
        require(offset == bitmap.offset, "offset of a container")
        if count + 1 <= 4096:
            lows = bitmap.numbers(count + 1, 2)
        else:
            bits = Bits(bitmap.take(8192))
            lows = [low for low in range(65536) if bits.number(1)]
        require(len(lows) == count + 1, "count of a container")
        numbers += [high << 16 | low for low in lows]
    require(bitmap.left() == 0, "length of a bitmap")
    return numbers
