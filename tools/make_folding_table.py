"""Writes format-spec/folding.bin, the table that format-spec/folding.md describes.

The table is part of the index format: other bytes mean another format version. This script
records how the table was made. It needs Python 3.14, for its Unicode version.

Usage: python3.14 tools/make_folding_table.py format-spec/folding.bin
"""

# Look-alike characters are this script's subject.
# ruff: noqa: RUF001

import struct
import sys
import unicodedata
from collections import defaultdict
from enum import IntEnum, IntFlag
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

UNICODE_VERSION = "16.0.0"
CODE_POINTS = 0x110000
PAGE = 128
LONGEST_CODE = 5


class Kind(IntEnum):
    BREAK = 0
    SPACE = 1
    HYPHEN = 2
    INVISIBLE = 3
    ACCENT = 4
    SIGN = 5
    LETTER = 6
    DIGIT = 7
    HAN = 8
    UNSPACED = 9


class Trait(IntFlag):
    TWO_FACED = 1
    NOT_GREEK = 2
    ONLY_GREEK = 4
    LATIN = 8
    CYRILLIC_OR_GREEK = 16
    TWIN = 32
    SIMILAR = 64


class Entry(NamedTuple):
    kind: Kind
    code: bytes = b""
    traits: int = 0
    second_face: bytes = b""

    def pack(self) -> bytes:
        code = self.code[:LONGEST_CODE]
        return struct.pack("BBB5s", self.kind, self.traits, len(code), code + self.second_face)


def span(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


def pairs(text: str) -> dict[str, str]:
    return {pair[0]: pair[1:] for pair in text.split()}


# Lower-case letters that are written as other letters. One of the two cases of each Cyrillic and
# Greek letter here looks Latin.
RESPELLED = (
    pairs("ıi ȷj øo đd ðd łl ħh ŧt æae œoe ɑa ɡg ɩi")
    | pairs("аa вb гr еe кk мm нh оo пn рp сc тt уy хx ѕs іi јj ѵv үy һh ӏl ԁd ԍg ԛq ԝw")
    | pairs("αa βb εe ζz ηh ιi κk μm νn οo ρp τt υy χx ωw ϝf ϳj ϻm")
    # Persian and Arabic keyboards give different characters for the same letters.
    | {"\u06cc": "\u064a", "\u0649": "\u064a", "\u06a9": "\u0643", "\u0671": "\u0627"}
)
# The lunate sigma, whose decomposition would hide what it looks like.
BY_SHAPE = pairs("ϲc Ϲc")
# What small Greek letters stand for in a Latin word, where their capitals look otherwise.
SECOND_FACES = pairs("γy ηn μu νv υu")
# Letters that a reader cannot tell from a letter of the other group.
CYRILLIC_TWINS = "аеорсухѕіјѵһӏԁԛԝАВЕКМНОРСТУХЅІЈѴҮӀԌԚԜ"
GREEK_TWINS = "οϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧϜϹϺͿ"
TWINS = CYRILLIC_TWINS + GREEK_TWINS + "aceiopxyABCEHIKMNOPTXYZ"
SIMILAR = "вгкмнптүԍαβγεηικμνρτυχω"

HYPHENS = "-\u2010\u2011\u058a\u2e17\ufe63\uff0d"
# Blank, though Unicode does not call them white space.
BLANKS = "\u2800\u3164\uffa0"
# Default-ignorable characters outside the category Cf.
INVISIBLES = (
    "\u034f\u115f\u1160\u17b4\u17b5\u180b\u180c\u180d\u180f"
    + span(0xFE00, 0xFE0F)
    + span(0xE0100, 0xE01EF)
)
# Tatweel, and the characters of the category Cf that show.
ORNAMENTS = "\u0640\u07fa\u06dd\u070f\u0890\u0891\u08e2\U000110bd\U000110cd" + span(0x600, 0x605)
# Apostrophes and accents that Unicode calls letters.
FALSE_LETTERS = span(0x2B9, 0x2BF) + span(0x2C6, 0x2CF) + "\u02ec\u02ee\u0374\ua78b\ua78c"
# Kana voicing, and the Thai and Lao vowels that follow their consonant on the line.
SIGNS = "\u3099\u309a\u0e30\u0e32\u0e45\u0eb0\u0eb2"
SCRIPTS_WITH_ACCENTS = {"COMBINING", "ARABIC", "HEBREW", "SYRIAC", "VEDIC", "IDEOGRAPHIC", "HANGUL"}
HAN_SCRIPTS = {"CJK", "IDEOGRAPHIC", "HANGZHOU", "TANGUT", "YI", "NUSHU"}
UNSPACED_SCRIPTS = {"HIRAGANA", "BOPOMOFO", "THAI", "LAO", "KHMER", "MYANMAR"}
UNSPACED_SCRIPTS |= {"TAI", "NEW", "BALINESE", "JAVANESE"}
SYLLABLES = range(0xAC00, 0xD7A4)
JAMO_CODES = {
    chr(first + number): bytes([code + number])
    for first, count, code in [(0x1100, 19, 0x80), (0x1161, 21, 0xA0), (0x11A8, 27, 0xC1)]
    for number in range(count)
}
SHORT_CODES = [*range(0x80, 0x100), *(b for b in range(33, 0x7F) if not chr(b).isalnum())]
SHORT_CODES += range(ord("A"), ord("Z") + 1)


def script(char: str) -> str:
    """The first word of a character's name, which is near enough to its script."""
    if char in "\u3099\u309a\u30fc":
        return "HIRAGANA"
    # Python names every letter but the Tangut ideographs.
    first = unicodedata.name(char, "TANGUT").replace("-", " ").split()[0]
    return "HIRAGANA" if first in ("KATAKANA", "HENTAIGANA") else first


def plain_form(char: str) -> str:
    """A character without its case and its compatibility form, decomposed."""
    if char in BY_SHAPE:
        return BY_SHAPE[char]
    if char in "\u309b\u309c":
        return chr(ord(char) - 2)
    form = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", char).casefold())
    return "".join(chr(ord(c) - 0x60) if "\u30a1" <= c <= "\u30f6" else c for c in form)


def plain_kind(char: str) -> Kind:
    """The kind of a character that is its own plain form."""
    category = unicodedata.category(char)
    if char in HYPHENS:
        return Kind.HYPHEN
    if char.isspace() or char in BLANKS:
        return Kind.SPACE
    if char in ORNAMENTS:
        return Kind.ACCENT
    if category == "Cf" or char in INVISIBLES:
        return Kind.INVISIBLE
    if category == "Nd":
        return Kind.DIGIT
    if category == "Cn" and 0x20000 <= ord(char) < 0x40000:
        return Kind.HAN
    if char in SIGNS:
        return Kind.SIGN
    if category[0] == "M":
        if script(char) in SCRIPTS_WITH_ACCENTS:
            return Kind.ACCENT
        return Kind.SIGN if script(char) in UNSPACED_SCRIPTS else Kind.LETTER
    if char in FALSE_LETTERS or not (category[0] == "L" or category == "Nl"):
        return Kind.BREAK
    if script(char) in HAN_SCRIPTS:
        return Kind.HAN
    return Kind.UNSPACED if script(char) in UNSPACED_SCRIPTS else Kind.LETTER


@cache
def short_codes() -> dict[str, bytes]:
    """One byte for each of the first letters of each script, in the order of code points."""
    scripts: defaultdict[str, list[str]] = defaultdict(list)
    for char in span(0x80, 0xFFFF):
        is_coded = plain_kind(char) in (Kind.LETTER, Kind.UNSPACED, Kind.SIGN)
        if is_coded and plain_form(char) == char and char not in RESPELLED:
            scripts[script(char)].append(char)
    del scripts["HANGUL"]
    codes = {char: char.encode() for char in ascii_lowercase} | JAMO_CODES
    for letters in scripts.values():
        codes |= {char: bytes([code]) for char, code in zip(letters, SHORT_CODES, strict=False)}
    return codes


def plain_code(char: str) -> bytes:
    if char in RESPELLED:
        return b"".join(map(plain_code, RESPELLED[char]))
    if plain_kind(char) == Kind.DIGIT:
        return str(unicodedata.decimal(char)).encode()
    return short_codes().get(char) or bytes([128 + ord(char) // 223 % 128, 33 + ord(char) % 223])


def letter_traits(char: str, letter: str) -> int:
    """The traits of `char`, whose plain form starts with `letter`."""
    shape = unicodedata.normalize("NFD", char)[0]
    family = script(char if char in BY_SHAPE else letter)
    traits = Trait(0)
    if family != "GREEK":
        traits |= Trait.NOT_GREEK
    elif letter not in RESPELLED and letter not in SECOND_FACES and char not in BY_SHAPE:
        traits |= Trait.ONLY_GREEK
    if unicodedata.normalize("NFKD", char)[0] in SECOND_FACES:
        traits |= Trait.TWO_FACED
    if family == "LATIN":
        traits |= Trait.LATIN
    if family in ("CYRILLIC", "GREEK"):
        traits |= Trait.CYRILLIC_OR_GREEK
    if shape in TWINS:
        traits |= Trait.TWIN
    if shape in SIMILAR:
        traits |= Trait.SIMILAR
    return traits


def entry(char: str) -> Entry:
    kind = plain_kind(char)
    if kind in (Kind.SPACE, Kind.HYPHEN, Kind.INVISIBLE):
        return Entry(kind)
    if ord(char) in SYLLABLES:
        return Entry(Kind.LETTER, b"", Trait.NOT_GREEK)
    form = plain_form(char)
    # A circled letter is a letter, but a trade mark sign or a fraction is no part of a word.
    if kind == Kind.BREAK and len(form) > 1:
        return Entry(kind)
    coded = [part for part in form if plain_kind(part) >= Kind.SIGN]
    if not coded:
        return Entry(Kind.ACCENT if plain_kind(form[-1]) == Kind.ACCENT else Kind.BREAK)
    kind = plain_kind(coded[0])
    code = b"".join(map(plain_code, coded))
    traits = letter_traits(char, coded[0]) if kind == Kind.LETTER else 0
    if traits & Trait.TWO_FACED:
        return Entry(kind, code, traits, SECOND_FACES[coded[0]].encode())
    is_computed = form == char and char not in RESPELLED and len(code) == 2
    return Entry(kind, b"" if is_computed else code, traits)


def table() -> bytes:
    entries: dict[bytes, int] = {}
    pages: dict[bytes, int] = {}
    directory = []
    for first in range(0, CODE_POINTS, PAGE):
        chars = span(first, first + PAGE - 1)
        numbers = [entries.setdefault(entry(char).pack(), len(entries)) for char in chars]
        directory.append(pages.setdefault(struct.pack(f"<{PAGE}H", *numbers), len(pages)))
    head = struct.pack(f"<II{len(directory)}H", len(pages), len(entries), *directory)
    return b"".join([head, *pages, *entries])


if __name__ == "__main__":
    if len(sys.argv) != 2 or unicodedata.unidata_version != UNICODE_VERSION:
        sys.exit(__doc__)
    Path(sys.argv[1]).write_bytes(table())
