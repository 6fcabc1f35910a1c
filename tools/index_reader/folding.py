"""Words, n-grams and keys, as format-spec/folding.md defines them."""

import hashlib
import re
import struct
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).resolve().parents[2] / "format-spec" / "folding.bin"
TABLE_SHA256 = "568186e93bd339049c18245ba7a12c426b1b21647bfa3ba37b4b04c3d4773a00"
MASK = 2**64 - 1
GOLDEN_RATIO = 0x9E3779B97F4A7C15
TWO_FACED, NOT_GREEK, ONLY_GREEK = 1, 2, 4

# A text is searched as a string with one symbol for each character's kind. The soft hyphen (S) and
# U+000A to U+000D (N) have symbols of their own.
KIND_SYMBOLS = ".w-iasLDHU"
WORD_START = re.compile("[LDHU]")
JOINS_ALWAYS = re.compile("[asiS]*")
JOINS_LETTERS = re.compile("[asiS]*(-[wNiS]*|SN[wN]*)")
AFTER_UNSPACED = re.compile("[asiSwN]*")


class Character(NamedTuple):
    symbol: str
    traits: int
    code: bytes
    second_face: bytes


class Word(NamedTuple):
    # The index of its first character.
    start: int
    folded: bytes
    is_strong: bool


@cache
def _table() -> bytes:
    table = TABLE.read_bytes()
    if hashlib.sha256(table).hexdigest() != TABLE_SHA256:
        raise ValueError(f"{TABLE} is not the table of format version 1")
    return table


@cache
def _character(c: int) -> Character:
    table, pages = _table(), 8 + 8704 * 2
    (page_count,) = struct.unpack_from("<I", table)
    (page,) = struct.unpack_from("<H", table, 8 + 2 * (c // 128))
    (entry,) = struct.unpack_from("<H", table, pages + 2 * (page * 128 + c % 128))
    start = pages + page_count * 256 + 8 * entry
    kind, traits, length, rest = struct.unpack_from("<3B5s", table, start)
    if length:
        code = rest[:length]
    elif 0xAC00 <= c <= 0xD7A3:
        s = c - 0xAC00
        code = bytes([0x80 + s // 588, 0xA0 + s // 28 % 21, 0xC0 + s % 28][: 3 if s % 28 else 2])
    else:
        code = bytes([128 + c // 223 % 128, 33 + c % 223])
    symbol = "S" if c == 0xAD else "N" if 0x0A <= c <= 0x0D else KIND_SYMBOLS[kind]
    return Character(symbol, traits, code, rest[length : length + 1] + code[1:])


def _words(text: str) -> Iterator[Word]:
    characters = [_character(ord(c)) for c in text]
    symbols = "".join(character.symbol for character in characters)
    last = -1
    while found := WORD_START.search(symbols, last + 1):
        start = last = found.start()
        members = [characters[start]]
        if symbols[start] in "HU":
            run = AFTER_UNSPACED.match(symbols, start + 1)
            members += [c for c in characters[start : run.end() if run else 0] if c.symbol == "s"]
            folded = b"".join(member.code for member in members)[:4]
            mixed = int.from_bytes(folded, "little") * GOLDEN_RATIO & MASK
            yield Word(start, folded, mixed >> 56 < 108)
            continue
        while (found := WORD_START.search(symbols, last + 1)) and found[0] in "LD":
            gap = symbols[last + 1 : found.start()]
            joins = JOINS_ALWAYS.fullmatch(gap) or (
                symbols[last] + found[0] == "LL" and JOINS_LETTERS.fullmatch(gap)
            )
            if not joins or sum(len(member.code) for member in members) >= 64:
                break
            last = found.start()
            members.append(characters[last])
        folded = _fold_spaced(members)
        yield Word(start, folded, len(folded) >= 4)


def _fold_spaced(members: list[Character]) -> bytes:
    traits = 0
    for member in members:
        traits |= member.traits
    turned = traits & (NOT_GREEK | ONLY_GREEK) == NOT_GREEK
    return b"".join(c.second_face if turned and c.traits & TWO_FACED else c.code for c in members)


def word_grams(text: bytes) -> list[tuple[int, bytes]]:
    """The position and the n-gram of each anchor."""
    characters = text.decode()
    positions = list(accumulate((len(c.encode()) for c in characters), initial=0))
    words = list(_words(characters))
    folded = b"".join(word.folded + b" " for word in words)
    grams, start = [], 0
    for index, word in enumerate(words):
        gram = folded[start : start + 16]
        strong_follows = any(later.is_strong for later in words[index + 1 : index + 3])
        if len(gram) == 16 and (word.is_strong or not strong_follows):
            grams.append((positions[word.start], gram))
        start += len(word.folded) + 1
    return grams


def byte_grams(text: bytes) -> list[tuple[int, bytes]]:
    return [(position, text[position : position + 16]) for position in range(len(text) - 15)]


def key(gram: bytes) -> int:
    low, high = int.from_bytes(gram[:8], "little"), int.from_bytes(gram[8:], "little")
    m = low * GOLDEN_RATIO & MASK
    m = ((m << 32 | m >> 32) ^ high) * 0xD6E8FEB86659FD93 & MASK
    return ((m ^ m >> 32) * 0xD6E8FEB86659FD93 & MASK) >> 32
