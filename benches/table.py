#!/usr/bin/env python3
"""Time every command at two sizes, ten times apart, with sim_text beside it.

    python3 benches/table.py [--corpus FOLDER] [--pdfs FOLDER] [--scale] [--only PATTERN]

It builds the release binary, generates its inputs in a temporary folder, and prints a Markdown
table. Each figure is a whole process, the fastest of several runs if it is short.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"
PLAGINDEX = os.environ.get("PLAGINDEX", TARGET / "plagindex")
ENOUGH_SECONDS = 1.0
MOST_RUNS = 15
PEER_SECONDS = 20
COOLING_SECONDS = 10

Words = Sequence[object]
Peer = tuple[Path, Path | None]


@dataclass
class Job:
    """One command, and the (queries, sources) that give sim_text the same work."""

    size: str
    arguments: Words
    peer: Peer | None = None
    before: Callable[[], object] = field(default=lambda: None)
    program: Words = (PLAGINDEX,)


Case = tuple[str, Callable[[int], Job]]


def run(command: Words, stdin: bytes = b"") -> tuple[float, int]:
    """Wall seconds and peak resident MB, mapped pages included."""
    with tempfile.TemporaryFile() as given:
        given.write(stdin)
        given.seek(0)
        quiet, started = subprocess.DEVNULL, time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdin=given, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 3):
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return time.perf_counter() - started, usage.ru_maxrss // 1024


def fastest(job: Job) -> tuple[float, int]:
    runs: list[tuple[float, int]] = []
    while len(runs) < 2 or (
        sum(wall for wall, _ in runs) < ENOUGH_SECONDS and len(runs) < MOST_RUNS
    ):
        job.before()
        runs.append(run([*job.program, *job.arguments]))
    return min(runs)


def files(path: Path) -> list[Path]:
    return sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]


@cache
def sim_text(peer: Peer | None) -> str:
    if peer is None or not shutil.which("sim_text"):
        return ""
    queries, sources = peer
    names = [*files(queries), *(["/", *files(sources)] if sources else [])]
    command = [
        "timeout",
        PEER_SECONDS,
        "sim_text",
        "-r",
        8,
        "-n",
        "-T",
        "-S" if sources else "-s",
        "-i",
    ]
    try:
        return duration(run(command, "".join(f"{name}\n" for name in names).encode())[0])
    except subprocess.CalledProcessError as error:
        return f"over {PEER_SECONDS} s" if error.returncode == 124 else "failed"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def megabytes(*paths: Path) -> str:
    size = sum(file.stat().st_size for path in paths for file in files(path))
    return f"{size / 1e6:,.4g} MB" if size >= 1e6 else f"{size / 1e3:.3g} kB"


@cache
def corpus(documents: int, words: int, options: str = "", suffix: str = "") -> Path:
    path = Path(f"{documents}x{words}{options.replace(' ', '')}{suffix}")
    run(
        [
            TARGET / "examples/corpus",
            path,
            "--documents",
            documents,
            "--words",
            words,
            *options.split(),
        ]
    )
    return path


def copies(documents: int, words: int, options: str = "") -> Path:
    """New documents that each copy from one of the first hundred of a corpus."""
    sources = "" if "--copy-from" in options else "--copy-from 100"
    return corpus(documents, words, f"--seed 90000000 {sources} {options}")


@cache
def index(sources: Path, grams: str = "words") -> Path:
    path = Path(tempfile.mkdtemp(dir=".")) / "index.plx"
    run([PLAGINDEX, "build", sources, "-o", path, "--grams", grams])
    return path


def evict(path: Path) -> None:
    with path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def build(sources: Path, *options: object) -> Job:
    output = Path("built.plx")
    return Job(
        megabytes(sources),
        ["build", sources, "-o", output, *options],
        before=lambda: output.unlink(missing_ok=True),
    )


def query(sources: Path, queries: Path, *options: object, grams: str = "words") -> Job:
    arguments = ["query", index(sources, grams), queries, *(options or ["--format", "json"])]
    size = f"{megabytes(queries)} in {megabytes(sources)}"
    return Job(
        size,
        arguments,
        (queries, sources) if sources.is_dir() else None,
        lambda: shutil.rmtree("out", ignore_errors=True),
    )


def cold(job: Job) -> Job:
    return Job(job.size, job.arguments, before=lambda: evict(Path(str(job.arguments[1]))))


def from_python(sources: Path, queries: Path) -> Job:
    script = "import plagindex, sys; list(plagindex.Index(sys.argv[1]).query_many([sys.argv[2]]))"
    return Job(
        query(sources, queries).size,
        [index(sources), queries],
        program=[sys.executable, "-c", script],
    )


def compare(a: Path, b: Path, *options: object) -> Job:
    return Job(
        megabytes(a, b), ["compare", files(a)[0], files(b)[0], "--format", "json", *options], (a, b)
    )


def cross(sources: Path) -> Job:
    size = f"{len(files(sources)):,} documents, {megabytes(sources)}"
    return Job(size, ["cross", sources, "--format", "json"], (sources, None))


def on_index(sources: Path, command: str, *arguments: object) -> Job:
    return Job(megabytes(sources), [command, index(sources), *arguments])


def on_copy(sources: Path, command: str, *arguments: object) -> Job:
    def copy() -> None:
        shutil.copyfile(index(sources), "copy.plx")
        os.sync()

    return Job(megabytes(sources), [command, "copy.plx", *arguments], before=copy)


def repeated(name: str, unit: str, length: int) -> Path:
    path = Path(f"{name}-{length}.txt")
    path.write_text(unit * (length // len(unit)))
    return path


def generated_cases() -> Iterator[Case]:
    def books(n: int, script: str = "latin") -> Path:
        return corpus(100 * n, 30_000, f"--script {script}")

    def twins(n: int) -> tuple[Path, Path]:
        return copies(1, 100_000 * n, "--copy-from 1 --copied 1 --edited 0.01"), corpus(
            1, 100_000 * n
        )

    def near_duplicates(n: int) -> Path:
        return copies(100 * n, 1000, "--copy-from 1 --copied 1 --edited 0.02")

    def with_declaration(documents: int, words: int) -> Path:
        seed = 90_000_000 + words * 10
        return corpus(
            documents, words, f"--seed {seed} --copy-from 1 --copied {80 / words} --edited 0"
        )

    def line(n: int) -> Path:
        return repeated(
            "line", "All work and no play makes a dull day for everyone.\n", 1_000_000 * n
        )

    def letter(n: int) -> Path:
        return repeated("letter", "a", 1_000_000 * n)

    def batch(n: int) -> Path:
        return copies(50 * n, 9000)

    def batch_as(options: Words, n: int) -> Job:
        return query(books(10), batch(n), *options)

    essay = copies(1, 9000)
    yield "`build`", lambda n: build(books(n))
    yield "`query`, one essay", lambda n: query(books(n), essay)
    yield "`query`, one essay, cold cache", lambda n: cold(query(books(n), essay))
    yield "`query`, 200 words", lambda n: query(books(n), copies(1, 200, "--copied 0.5"))
    yield (
        "`query`, a batch of 200 words each",
        lambda n: query(books(10), copies(1000 * n, 200, "--copied 0.5")),
    )
    yield "`query`, a batch of essays", lambda n: query(books(10), batch(n))
    for form in ("text", "csv", "pan", "html"):
        options = ["--format", form, *(["-o", "out"] if form in ("pan", "html") else [])]
        yield f"the same as `{form}`", partial(batch_as, options)
    if (
        subprocess.run([sys.executable, "-c", "import plagindex"], capture_output=True).returncode
        == 0
    ):
        yield "the same from Python", lambda n: from_python(books(10), batch(n))
    yield "`query --among`", lambda n: query(books(10), batch(n), "--among", "--format", "json")
    yield "`build`, one huge document", lambda n: build(copies(1, 1_700_000 * n, "--copied 0.001"))
    yield (
        "`query`, one huge document",
        lambda n: query(books(10), copies(1, 1_700_000 * n, "--copied 0.001")),
    )
    yield "`compare`, near-identical books", lambda n: compare(*twins(n))
    yield (
        "`query`, near-identical books, as `html`",
        lambda n: query(twins(n)[1], twins(n)[0], "--format", "html"),
    )
    yield "`query` of near-duplicates", lambda n: query(near_duplicates(n), corpus(1, 1000))
    yield (
        "`cross` of near-duplicates",
        lambda n: cross(copies(30 * n, 1000, "--copy-from 1 --copied 1 --edited 0.02")),
    )
    yield (
        "`query`, a paragraph that all sources have",
        lambda n: query(with_declaration(1000 * n, 5000), with_declaration(1, 50_000)),
    )
    yield "`cross`, a paragraph that all have", lambda n: cross(with_declaration(30 * n, 2000))
    yield "`cross` of essays", lambda n: cross(copies(200 * n, 3000, f"--copy-from {100 * n}"))
    yield "`query`, one repeated line", lambda n: query(line(n), line(n), "--format", "json")
    yield "`query`, one repeated letter", lambda n: query(letter(n), letter(n), "--format", "json")
    yield "`build`, Cyrillic", lambda n: build(books(n, "cyrillic"))
    yield (
        "`query`, Cyrillic",
        lambda n: query(books(10, "cyrillic"), copies(50 * n, 9000, "--script cyrillic")),
    )
    yield "`build`, Han", lambda n: build(books(n, "han"))
    yield "`query`, Han", lambda n: query(books(10, "han"), copies(50 * n, 9000, "--script han"))
    yield "`build --grams bytes`", lambda n: build(books(n), "--grams", "bytes")
    yield "`query` of `--grams bytes`", lambda n: query(books(10), batch(n), grams="bytes")
    yield (
        "`query --method encoplot`",
        lambda n: query(books(1), batch(n), "--method", "encoplot", grams="bytes"),
    )
    yield (
        "`query --method fastdocode`",
        lambda n: query(books(1), batch(n), "--method", "fastdocode"),
    )
    yield (
        "`rank`, a batch of essays",
        lambda n: Job(megabytes(batch(n)), ["rank", index(books(10)), batch(n)]),
    )
    yield (
        "`encoplot`",
        lambda n: Job(megabytes(*twins(n)), ["encoplot", *(files(twin)[0] for twin in twins(n))]),
    )
    yield "`add` of one essay", lambda n: on_copy(books(n), "add", essay)
    yield "`remove`", lambda n: on_copy(books(n), "remove", f"{books(n).name}/00000007.txt")
    yield (
        "`merge`",
        lambda n: on_index(books(n), "merge", index(batch(n)), "-o", "built.plx", "--force"),
    )
    yield "`verify`", lambda n: on_index(books(n), "verify")
    yield "`list`", lambda n: on_index(books(n), "list")
    yield "`info`", lambda n: on_index(books(n), "info")
    yield "`show`", lambda n: on_index(books(n), "show", f"{books(n).name}/00000007.txt")


def scale_cases() -> Iterator[Case]:
    def theses(n: int) -> Path:
        return corpus(1000 * n, 50_000)

    def short(n: int) -> Path:
        return corpus(100_000 * n, 200, suffix=".jsonl")

    def from_disk(sources: Path) -> Job:
        """Otherwise only the smaller build would find its input, and its memory, still warm."""
        job = build(sources)

        def cool() -> None:
            job.before()
            os.sync()
            for file in files(sources):
                evict(file)
            time.sleep(COOLING_SECONDS)

        return Job(job.size, job.arguments, before=cool)

    def alone(job: Job) -> Job:
        return Job(job.size, job.arguments)

    yield "`build`, long documents", lambda n: from_disk(theses(n))
    yield "`query`, one essay in those", lambda n: alone(query(theses(n), copies(1, 9000)))
    yield "`build`, 100,000 and a million short documents", lambda n: from_disk(short(n))
    yield "`query`, 200 words in those", lambda n: query(short(n), copies(1, 200, "--copied 0.5"))
    yield "`query`, one essay in those", lambda n: query(short(n), copies(1, 9000, "--copied 0.02"))


def part_of(folder: Path, name: str, step: int, start: int = 0, times: int = 1) -> Path:
    """A folder with every `step`th file of another, `times` over."""
    part = Path(f"{name}-{step}-{start}-{times}")
    if not part.exists():
        part.mkdir()
        for number, file in enumerate(files(folder)[start::step] * times):
            shutil.copyfile(file, part / f"{number}-{file.name}")
    return part


def corpus_cases(folder: Path) -> Iterator[Case]:
    def sources(n: int) -> Path:
        return part_of(folder, "corpus", 20 // n)

    yield "`build`, half of the corpus", lambda n: build(sources(n))
    yield (
        "`query` with the other half",
        lambda n: query(sources(10), part_of(folder, "corpus", 20 // n, start=1)),
    )
    yield "`cross` of half", lambda n: cross(sources(n))

    def concatenate(n: int) -> Path:
        path = Path(f"concatenated-{n}.txt")
        with path.open("wb") as output:
            output.writelines(file.read_bytes() + b"\n\n" for file in files(folder)[1 :: 60 // n])
        return path

    def compare_edited(n: int) -> Job:
        original, edited = Path(f"original-{n}.txt"), Path(f"edited-{n}.txt")
        with concatenate(10).open("rb") as file:
            text = file.read(500_000 * n) + file.readline()
        original.write_bytes(text)
        edited.write_bytes(re.sub(rb"((?:\S+\s+){99})\S+\s+", rb"\1", text))
        return compare(edited, original)

    by_size = sorted(files(folder)[1::2], key=lambda file: file.stat().st_size)
    median = by_size[len(by_size) // 2]
    yield "`query`, one document", lambda n: query(sources(n), median)
    yield "`query`, one document, cold cache", lambda n: cold(query(sources(n), median))
    yield "`query`, a sixth as one document", lambda n: query(sources(10), concatenate(n))
    yield "`compare`, near-identical books", compare_edited
    yield "`add` of one document", lambda n: on_copy(sources(n), "add", median)
    yield "`verify`", lambda n: on_index(sources(n), "verify")
    yield "`list`", lambda n: on_index(sources(n), "list")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "--corpus", type=Path, help="use this folder of text files, not generated text"
    )
    parser.add_argument("--pdfs", type=Path, help="also build an index of this folder of PDF files")
    parser.add_argument(
        "--scale", action="store_true", help="3 GB and a million documents (needs 25 GB of disk)"
    )
    parser.add_argument("--only", default="", metavar="PATTERN", help="only the rows that match")
    parser.add_argument("--no-peer", action="store_true", help="leave sim_text out")
    arguments = parser.parse_args()
    folder, pdfs = (path and path.resolve() for path in (arguments.corpus, arguments.pdfs))
    if "PLAGINDEX" not in os.environ:
        subprocess.run(
            ["cargo", "build", "--release", "--bins", "--example", "corpus"], cwd=ROOT, check=True
        )
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        cases = list(
            scale_cases()
            if arguments.scale
            else corpus_cases(folder)
            if folder
            else generated_cases()
        )
        if pdfs:
            cases.append(("`build`, PDF files", lambda n: build(part_of(pdfs, "pdfs", 1, times=n))))
        print("| Work | Large input | Time | Peak MB | A tenth: time | Peak MB | sim_text, large |")
        print("|---|---|--:|--:|--:|--:|--:|")
        for name, make in cases:
            if re.search(arguments.only, name):
                small_time, small_memory = fastest(make(1))
                large = make(10)
                large_time, large_memory = fastest(large)
                peer = "" if arguments.no_peer else sim_text(large.peer)
                cells = [
                    name,
                    large.size,
                    duration(large_time),
                    large_memory,
                    duration(small_time),
                    small_memory,
                    peer,
                ]
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
