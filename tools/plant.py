#!/usr/bin/env python3
"""Plant edited passages in prose of any script, and measure how well plagindex finds them.

The .txt files in FOLDER are cut into documents. Every other one is a source, and the rest
receive passages from the sources. So a document that holds no copy still has the author, names
and topic of some source. A false match is a passage that touches none of the planted ones;
read them (--keep) before you blame the program, since a book can repeat itself.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import random
import re
import subprocess
import tempfile
import time
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
SENTENCE = re.compile(r".+?(?:[.!?…؟।]+[\"»”’]*\s+|[。！？]+[”」』]*\s*|\n\s*\n\s*|\Z)", re.DOTALL)
# Without spaces, one to three characters stand in for a word.
WORD = re.compile(f"[{UNSPACED}]{{1,3}}\\s*|[^\\s{UNSPACED}]+\\s*")
PASSAGES_PER_DOCUMENT = 4
SHORTEST, LONGEST = 50, 250


class Passage(NamedTuple):
    """Two half-open ranges of characters."""

    document: str
    start: int
    end: int
    source: str
    source_start: int
    source_end: int
    edit: str = ""


def words_of(text: str) -> list[str]:
    words = []
    for word in WORD.findall(text):
        # Three characters are split unevenly, so that edits do not fall on a grid.
        is_three = len(word.rstrip()) == 3 and re.match(f"[{UNSPACED}]", word)
        words += [word[:1], word[1:]] if is_three else [word]
    return words


class Editor:
    """The ways to edit a passage. New words and letters come from the prose itself."""

    def __init__(self, chance: random.Random, prose: str) -> None:
        self.chance = chance
        self.words = words_of(prose)
        self.letters = [c for c in prose if unicodedata.category(c).startswith("L")]
        self.edits: dict[str, Callable[[str], str]] = {
            "none": str,
            "shuffle": self.shuffle,
            "replace": self.replace,
            "delete": self.delete,
            "misread": self.misread,
            "mixed": self.mix,
        }

    def shuffle(self, text: str, share: float = 0.3) -> str:
        """Reorder the sentences, and move a share of the words by up to five places."""
        sentences = SENTENCE.findall(text)
        words = words_of("".join(self.chance.sample(sentences, len(sentences))))
        places = [
            place + (self.chance.uniform(-5, 5) if self.chance.random() < share else 0)
            for place in range(len(words))
        ]
        return "".join(word for _, word in sorted(zip(places, words)))

    def replace(self, text: str, share: float = 0.4) -> str:
        return self.change(words_of(text), share, self.words)

    def delete(self, text: str, share: float = 0.3) -> str:
        return self.change(words_of(text), share, [""])

    def misread(self, text: str) -> str:
        return self.change(text, 0.02, self.letters)

    def mix(self, text: str) -> str:
        return self.shuffle(self.delete(self.replace(text, 0.2), 0.1), 0.15)

    def change(self, parts: Iterable[str], share: float, others: list[str]) -> str:
        return "".join(
            self.chance.choice(others) if self.chance.random() < share else part for part in parts
        )


def cut(prose: str, size: int) -> list[list[str]]:
    """Documents of about `size` words, as lists of sentences."""
    documents: list[list[str]] = [[]]
    words = 0
    for sentence in SENTENCE.findall(prose):
        documents[-1].append(sentence)
        words += len(words_of(sentence))
        if words >= size:
            documents.append([])
            words = 0
    return documents[:-1]


def choose(chance: random.Random, sentences: list[str]) -> tuple[int, str]:
    """The offset and the text of some whole sentences."""
    wanted = round(math.exp(chance.uniform(math.log(SHORTEST), math.log(LONGEST))))
    first = last = chance.randrange(len(sentences))
    while len(words_of("".join(sentences[first:last]))) < wanted and last - first < len(sentences):
        first, last = (first, last + 1) if last < len(sentences) else (first - 1, last)
    return len("".join(sentences[:first])), "".join(sentences[first:last])


def plant(prose: list[str], corpus: Path, size: int, seed: int) -> list[Passage]:
    """Write `corpus`/src and `corpus`/susp, and return what was planted."""
    chance = random.Random(seed)
    editor = Editor(chance, "\n".join(prose))
    documents = [document for book in prose for document in cut(book, size)]
    if len(documents) < 2 * PASSAGES_PER_DOCUMENT:
        raise SystemExit("too little prose: add files or lower --words")
    sources = {f"source-{n}.txt": document for n, document in enumerate(documents[::2])}
    files = {corpus / "src" / name: "".join(document) for name, document in sources.items()}
    planted: list[Passage] = []
    edits = list(editor.edits)
    for number, host in enumerate(documents[1::2]):
        name, text, done = f"suspicious-{number}.txt", "", 0
        places = sorted(chance.choices(range(len(host)), k=PASSAGES_PER_DOCUMENT))
        for place, source in zip(places, chance.sample(list(sources), len(places))):
            text, done = text + "".join(host[done:place]), place
            edit = edits[len(planted) % len(edits)]
            offset, original = choose(chance, sources[source])
            copy = editor.edits[edit](original)
            here = len(text), len(text) + len(copy.rstrip())
            there = offset, offset + len(original.rstrip())
            planted.append(Passage(name, *here, source, *there, edit))
            text += copy
        files[corpus / "susp" / name] = text + "".join(host[done:])
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
    return planted


def detections(output: bytes) -> list[Passage]:
    return [
        Passage(
            Path(report["document"]).name,
            found["offset"],
            found["offset"] + found["length"],
            Path(source["id"]).name,
            found["source_offset"],
            found["source_offset"] + found["source_length"],
        )
        for report in map(json.loads, output.splitlines())
        for source in report["sources"]
        for found in source["passages"]
    ]


def coverage(target: Passage, others: list[Passage]) -> tuple[float, int]:
    """The share of `target` that `others` cover on both sides, and how many of them touch it."""
    here = set(range(target.start, target.end))
    there = set(range(target.source_start, target.source_end))
    hits = [
        (range(p.start, p.end), range(p.source_start, p.source_end))
        for p in others
        if (p.document, p.source) == (target.document, target.source)
    ]
    hits = [(a, b) for a, b in hits if not here.isdisjoint(a) and not there.isdisjoint(b)]
    missed_here = here.difference(*(a for a, _ in hits))
    missed_there = there.difference(*(b for _, b in hits))
    return 1 - (len(missed_here) + len(missed_there)) / (len(here) + len(there)), len(hits)


def mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / max(1, len(listed))


def quality(planted: list[Passage], found: list[Passage]) -> dict[str, float]:
    """PAN's measures, with recall for each kind of edit."""
    cases = {case: coverage(case, found) for case in planted}
    reports = [coverage(passage, planted) for passage in found]
    recall = mean(share for share, _ in cases.values())
    precision = mean(share for share, _ in reports)
    granularity = max(1.0, mean(pieces for _, pieces in cases.values() if pieces))
    harmonic = 2 * precision * recall / (precision + recall) if recall else 0.0
    figures = {
        "planted": len(planted),
        "plagdet": harmonic / math.log2(1 + granularity),
        "precision": precision,
        "recall": recall,
        "false matches": sum(pieces == 0 for _, pieces in reports),
    }
    for edit in dict.fromkeys(case.edit for case in planted):
        figures[f"recall {edit}"] = mean(cases[case][0] for case in planted if case.edit == edit)
    return figures


def timed(*command: str | Path) -> tuple[bytes, float]:
    started = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return output, time.perf_counter() - started


def measure(binary: str, corpus: Path, planted: list[Passage]) -> dict[str, float]:
    index = corpus / "sources.plx"
    _, build = timed(binary, "build", corpus / "src", "-o", index, "--force")
    output, query = timed(binary, "query", index, corpus / "susp", "--format", "json")
    text_bytes = sum(file.stat().st_size for file in (corpus / "src").iterdir())
    return quality(planted, detections(output)) | {
        "build seconds": build,
        "query seconds": query,
        "index / text": index.stat().st_size / text_bytes,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="UTF-8 prose in one language")
    parser.add_argument("--seed", type=int, default=1, help="the same seed plants the same text")
    parser.add_argument("--words", type=int, default=1000, help="the length of a document")
    parser.add_argument("--keep", metavar="DIR", type=Path, help="leave the corpus in a new folder")
    parser.add_argument(
        "--binary",
        default=os.environ.get("PLAGINDEX", "target/release/plagindex"),
        help="the program to measure (default: $PLAGINDEX, or the release build)",
    )
    arguments = parser.parse_args()
    if arguments.keep and arguments.keep.exists():
        parser.error(f"{arguments.keep} exists already")
    prose = [file.read_text("utf-8-sig") for file in sorted(arguments.folder.rglob("*.txt"))]
    with tempfile.TemporaryDirectory() as scratch:
        corpus = arguments.keep or Path(scratch)
        planted = plant(prose, corpus, arguments.words, arguments.seed)
        (corpus / "planted.json").write_text(json.dumps([case._asdict() for case in planted]))
        for name, value in measure(arguments.binary, corpus, planted).items():
            print(f"{name:18}{value:.4g}")


if __name__ == "__main__":
    main()
