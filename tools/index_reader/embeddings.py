"""The EMBD section. Checking its signatures would need the model, so only positions are checked."""

import re
from itertools import accumulate, pairwise

from index_reader.structures import Bytes, require

CHUNK_WIDTH = 256
WINDOW_BYTES = 36


def list_chunk_starts(text: str) -> list[int]:
    starts, position = [], 0
    while text:
        starts.append(position)
        widths = (3 if "\u2e80" <= char <= "\ud7ff" else 1 for char in text[:CHUNK_WIDTH])
        length = sum(total <= CHUNK_WIDTH for total in accumulate(widths))
        following = text[length : length + 32].encode()[:32]
        if space := re.search(rb"[ \t\n\f\r]", following):
            length += len(following[: space.start()].decode())
        position += len(text[:length].encode())
        text = text[length:]
    return starts


def read_embeddings(payload: bytes, texts: list[str]) -> bytes:
    """Checks the windows of a segment's `texts`, and returns the model's hash."""
    head = Bytes(payload)
    model_hash = head.take(16)
    head.take(head.number(4)).decode()
    windows_end = len(payload) - 8 * (len(texts) + 1)
    offsets = Bytes(payload[windows_end:]).numbers(len(texts) + 1, 8)
    require(offsets[0] == head.offset and offsets[-1] == windows_end, "offsets of the windows")
    for text, (start, end) in zip(texts, pairwise(offsets), strict=True):
        require((end - start) % WINDOW_BYTES == 0, "length of a document's windows")
        positions = [
            Bytes(payload[it : it + 4]).number(4) for it in range(start, end, WINDOW_BYTES)
        ]
        chunk_starts = list_chunk_starts(text)
        require(positions == (chunk_starts[:-1] or chunk_starts), "positions of the windows")
    return model_hash
