"""The regions of a document, as format-spec/README.md defines them."""

from typing import TypedDict

from index_reader.structures import Bits, Bytes, require

KINDS = ("heading", "header_footer", "footnote", "table", "block_quote", "bibliography")
KIND_BITS = 3


class Region(TypedDict):
    start: int
    end: int
    kind: str


def read_regions(body: Bytes, count: int, text_bytes: int) -> list[Region]:
    """Reads the bit string of `count` regions from the front of `body`."""
    position_bits = text_bytes.bit_length()
    bits = Bits(body.take(-(-count * (2 * position_bits + KIND_BITS) // 8)))
    regions = []
    for _ in range(count):
        start, end = bits.number(position_bits), bits.number(position_bits)
        code = bits.number(KIND_BITS)
        require(code < len(KINDS), f"region kind code {code}")
        regions.append(Region(start=start, end=end, kind=KINDS[code]))
    bits.finish()
    return regions


def validate_regions(regions: list[Region], text: bytes) -> None:
    """Requires sorted, disjoint, non-empty `regions` on character boundaries of `text`."""
    previous_end = 0
    for region in regions:
        start, end = region["start"], region["end"]
        require(previous_end <= start < end <= len(text), f"region bounds {start}..{end}")
        for position in (start, end):
            is_boundary = position == len(text) or not 0x80 <= text[position] <= 0xBF
            require(is_boundary, f"character boundary at {position}")
        previous_end = end
