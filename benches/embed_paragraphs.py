#!/usr/bin/env python3
"""Time `build --semantic` beside sentence-transformers embedding every paragraph.

    python3 benches/embed_paragraphs.py DIRECTORY [--step N]

It needs the package sentence-transformers. That embeds only every Nth text file of DIRECTORY, and
its time, without loading the model, is scaled by the ratio of the characters. PLAGINDEX names the
binary.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from sentence_transformers import SentenceTransformer  # type: ignore[import-not-found]

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PLAGINDEX = os.environ.get("PLAGINDEX", "target/release/plagindex")


def time_build(directory: Path, *options: str) -> float:
    """The wall seconds of the fastest of three runs."""
    durations = []
    with tempfile.TemporaryDirectory() as scratch:
        command = [PLAGINDEX, "build", str(directory), "-o", f"{scratch}/index.plx", "--force"]
        for _ in range(3):
            start = time.perf_counter()
            subprocess.run([*command, *options], check=True, capture_output=True)
            durations.append(time.perf_counter() - start)
    return min(durations)


def time_peer(texts: list[str], step: int) -> float:
    sample = texts[::step]
    paragraphs = [part for text in sample for part in re.split(r"\n\s*\n", text) if part.strip()]
    model = SentenceTransformer(MODEL, device="cpu")
    start = time.perf_counter()
    model.encode(paragraphs)
    return (time.perf_counter() - start) * sum(map(len, texts)) / sum(map(len, sample))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("directory", type=Path)
    parser.add_argument("--step", type=int, default=50, metavar="N")
    arguments = parser.parse_args()
    texts = [path.read_text("utf-8") for path in sorted(arguments.directory.iterdir())]
    durations = {
        "build": time_build(arguments.directory),
        "build --semantic": time_build(arguments.directory, "--semantic"),
        "sentence-transformers": time_peer(texts, arguments.step),
    }
    for name, seconds in durations.items():
        print(f"{name:24}{seconds:8.2f} s")


if __name__ == "__main__":
    main()
