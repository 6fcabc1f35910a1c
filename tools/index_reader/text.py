"""The symbol table and compressed texts, as format-spec/README.md defines them."""

from index_reader.structures import Bytes, require

ESCAPE = 255
RUN_BYTES = 128
RUNS_PER_ENTRY = 32


def read_symbols(section: Bytes) -> list[bytes]:
    lengths = section.numbers(section.number(1), 1)
    require(all(1 <= length <= 8 for length in lengths), "length of a symbol")
    return [section.take(length) for length in lengths]


def decode_run(data: bytes, symbols: list[bytes]) -> bytes:
    codes, run = Bytes(data), b""
    while codes.left():
        code = codes.number(1)
        require(code == ESCAPE or code < len(symbols), f"code {code}")
        run += codes.take(1) if code == ESCAPE else symbols[code]
    return run


def decode_text(data: bytes, text_bytes: int, symbols: list[bytes]) -> bytes:
    """Returns the text of `text_bytes` bytes whose stored form is `data`."""
    require(len(data) <= text_bytes, "length of a stored text")
    if len(data) == text_bytes:
        return data
    stored, runs = Bytes(data), []
    entry_count = -(-text_bytes // (RUNS_PER_ENTRY * RUN_BYTES))
    entries = [(stored.number(4), stored.take(RUNS_PER_ENTRY)) for _ in range(entry_count)]
    codes = Bytes(stored.take(stored.left()))
    for number, start in enumerate(range(0, text_bytes, RUN_BYTES)):
        entry, index = divmod(number, RUNS_PER_ENTRY)
        offset, lengths = entries[entry]
        require(codes.offset == offset + sum(lengths[:index]) + index, "offset of a run")
        runs.append(decode_run(codes.take(lengths[index] + 1), symbols))
        require(len(runs[-1]) == min(RUN_BYTES, text_bytes - start), "length of a run")
    require(codes.left() == 0, "length of the codes")
    return b"".join(runs)
