"""The corpora: how each is searched, what is measured on it, and how much that matters."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zlib import crc32

from fit.measures import (
    Passage,
    Report,
    iter_counted,
    measure_coverage,
    measure_plagdet,
    read_pan_cases,
)

Figures = dict[str, float]
Arguments = list[str | Path]
FOLD_COUNT = 5


@dataclass
class Corpus:
    commands: list[Arguments]
    measure: Callable[[list[Report]], Figures]
    weights: Figures
    """The objective is the weighted sum of these figures over all corpora."""


@dataclass
class Workspace:
    binary: Path
    data_directory: Path
    cache_directory: Path
    split: str
    """`train` is two thirds of each corpus's queries, `test` the other third, `all` both."""

    def run_command(self, arguments: Arguments) -> bytes:
        return subprocess.run([self.binary, *arguments], capture_output=True, check=True).stdout

    def is_selected(self, name: str) -> bool:
        return self.split == "all" or (crc32(name.encode()) % 3 == 0) == (self.split == "test")

    def build_index(self, name: str, inputs: list[Path]) -> Path:
        path = self.cache_directory / f"{name}.plx"
        if not path.exists():
            self.run_command(["build", *inputs, "-o", path])
        return path

    def select_lines(self, path: Path, get_name: Callable[[str], str]) -> Path:
        """A copy of `path` with the lines of this split."""
        lines = path.read_text(encoding="utf-8").split("\n")
        selected = [line for line in lines if line and self.is_selected(get_name(line))]
        copy = self.cache_directory / f"{path.parent.name}-{self.split}-{path.name}"
        copy.write_text("\n".join(selected), encoding="utf-8")
        return copy

    def select_records(self, path: Path) -> Path:
        return self.select_lines(path, lambda line: json.loads(line)["id"])


def read_records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def load_pairs(workspace: Workspace, name: str, truth_glob: str, weight: float) -> Corpus:
    directory = workspace.data_directory / name
    pairs = workspace.select_lines(directory / "pairs", lambda line: line.split()[0])
    cases = read_pan_cases(directory.glob(truth_glob))
    selected = [case for case in cases if workspace.is_selected(case.document)]
    return Corpus(
        [["compare", "--pairs", pairs, directory / "susp", directory / "src"]],
        lambda reports: measure_plagdet(selected, list(iter_counted(reports))),
        {"plagdet": weight},
    )


def load_pc09(workspace: Workspace) -> Corpus:
    """Books quote each other, so precision counts only the pairs that have a labelled case."""
    directory = workspace.data_directory / "pc09"
    cases = [
        case
        for case in read_pan_cases(directory.glob("truth/*.xml"))
        if workspace.is_selected(case.document) and (directory / "src" / case.source).exists()
    ]
    labelled = {case[:2] for case in cases}
    queries = [directory / "susp" / name for name in sorted({case.document for case in cases})]
    return Corpus(
        [["query", workspace.build_index("pc09", [directory / "src"]), *queries]],
        lambda reports: measure_plagdet(
            cases, [passage for passage in iter_counted(reports) if passage[:2] in labelled]
        ),
        {"plagdet": 2.0},
    )


def load_planted(workspace: Workspace, name: str, weight: float) -> Corpus:
    directory = workspace.data_directory / name
    sources = [workspace.data_directory / "arxiv/sources.jsonl", *directory.glob("sources.jsonl")]
    cases = [
        Passage(
            row["document"],
            row["source"],
            (row["start"], row["end"]),
            (row["source_start"], row["source_end"]),
            row["kind"],
        )
        for row in read_records(directory / "truth.jsonl")
        if workspace.is_selected(row["document"])
    ]
    labelled = {case[:2] for case in cases}

    def measure(reports: list[Report]) -> Figures:
        detections = list(iter_counted(reports))
        unlabelled_count = sum(passage[:2] not in labelled for passage in detections)
        recall, _ = measure_coverage(cases, detections)
        return {"recall": recall, "unlabelled": unlabelled_count / len(reports)}

    queries = workspace.select_records(directory / "queries.jsonl")
    commands: list[Arguments] = [["query", workspace.build_index(name, sources), queries]]
    return Corpus(commands, measure, {"recall": weight, "unlabelled": -0.05})


def create_honest_corpus(commands: list[Arguments], records: list[dict[str, Any]]) -> Corpus:
    """Passages per paper. Two papers are unrelated if they share no author."""
    authors = {Path(record["id"]).name: set(record["authors"]) for record in records}

    def measure(reports: list[Report]) -> Figures:
        passages = list(iter_counted(reports))
        unrelated = [it for it in passages if not authors[it.document] & authors[it.source]]
        counts = {
            "unrelated": len(unrelated),
            "unrelated_edited": sum(passage.kind != "verbatim" for passage in unrelated),
            "same_author": len(passages) - len(unrelated),
        }
        return {name: count / len(reports) for name, count in counts.items()}

    return Corpus(commands, measure, {"unrelated_edited": -0.2, "same_author": 0.05})


def load_arxiv(workspace: Workspace) -> Corpus:
    sources, queries = (
        workspace.data_directory / f"arxiv/{name}.jsonl" for name in ("sources", "queries")
    )
    index = workspace.build_index("arxiv", [sources])
    records = read_records(sources) + read_records(queries)
    return create_honest_corpus([["query", index, workspace.select_records(queries)]], records)


def load_icml(workspace: Workspace) -> Corpus:
    """Each fold of the papers is checked against the other folds."""
    records = read_records(workspace.data_directory / "icml/metadata.jsonl")
    paths = [workspace.data_directory / "icml/pdf" / Path(row["id"]).name for row in records]
    commands: list[Arguments] = []
    for fold in range(FOLD_COUNT):
        queries = paths[fold::FOLD_COUNT]
        index = workspace.build_index(f"icml-{fold}", [it for it in paths if it not in queries])
        commands.append(["query", index, *(it for it in queries if workspace.is_selected(it.name))])
    return create_honest_corpus(commands, records)


LOADERS: dict[str, Callable[[Workspace], Corpus]] = {
    "icml": load_icml,
    "arxiv": load_arxiv,
    "mosaic": lambda workspace: load_planted(workspace, "mosaic", 0.5),
    "reworded": lambda workspace: load_planted(workspace, "reworded", 0.2),
    "pan25": lambda workspace: load_pairs(workspace, "pan25", "truth/*.xml", 1.0),
    "pan13": lambda workspace: load_pairs(workspace, "pan13", "0*/*.xml", 3.0),
    "pc09": load_pc09,
}
