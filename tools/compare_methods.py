#!/usr/bin/env python3
"""Print Markdown tables that compare the three methods, and draw recall by pruning threshold.

CORPORA is a directory with `pan13` (`pairs`, `susp/`, `src/` and directories of labels) and `pc09`
(`susp/`, `src/`, `truth/`). The indexes take 10 times the size of pc09's sources in the
temporary directory. Build the programs first:

    cargo build --release --bins --example diff-baseline
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import subprocess
import tempfile
import time
import xml.etree.ElementTree as ET
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

METHODS = ("adaptive", "encoplot", "fastdocode")
PASSAGE_MEASURES = ("plagdet", "precision", "recall", "granularity")
DOCUMENT_MEASURES = ("precision", "recall", "f_measure", "accuracy")
PAPER_THRESHOLD = 51
LAST_THRESHOLD = 100

# The FastDocode paper's Table 2, in the order of DOCUMENT_MEASURES, and its seconds.
PAPER_TABLE = {
    "SimParalell0": (0.895, 0.914, 0.904, 0.999, 20568),
    "SimParalell1": (0.616, 0.958, 0.750, 0.990, 21103),
    "SimParalell2": (0.882, 0.916, 0.899, 0.961, 29655),
    "SimTF0": (0.824, 0.821, 0.823, 0.874, 6959),
    "SimTF1": (0.766, 0.800, 0.783, 0.923, 7451),
    "SimTF2": (0.836, 0.818, 0.827, 0.874, 6615),
    "SimVP0": (0.865, 0.857, 0.861, 0.887, 5393),
    "SimVP1": (0.859, 0.852, 0.855, 0.899, 5596),
    "SimVP2": (0.828, 0.868, 0.847, 0.849, 5231),
    "Diff0": (0.005, 0.349, 0.010, 0.584, 6617),
    "Diff1": (0.007, 1.000, 0.014, 0.007, 6529),
    "Diff2": (0.005, 0.349, 0.010, 0.584, 6179),
}

Pair = tuple[str, str]


@dataclass
class Run:
    output: str
    wall: float
    cpu: float

    def times(self) -> list[str]:
        return [f"{self.cpu:.1f}", f"{self.wall:.1f}"]


def run(*command: object) -> Run:
    def cpu() -> float:
        return os.times().children_user + os.times().children_system

    cpu_before, started = cpu(), time.perf_counter()
    output = subprocess.check_output([str(word) for word in command], text=True)
    return Run(output, time.perf_counter() - started, cpu() - cpu_before)


def row(*cells: object) -> None:
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(texts) + " |", flush=True)


def table(caption: str, *columns: str) -> None:
    print(f"\n{caption}\n")
    row(*columns)
    row(*["---"] * len(columns))


class Comparison:
    def __init__(self, corpora: Path, programs: Path, scratch: Path) -> None:
        self.pan13, self.pc09 = corpora / "pan13", corpora / "pc09"
        self.plagindex = programs / "plagindex"
        self.diff = programs / "examples" / "diff-baseline"
        self.scratch = scratch
        self.searches: dict[str, Run] = {}

    def evaluate(self, truth: Path, name: str, *flags: object) -> Any:
        command = [self.plagindex, "eval", truth, self.scratch / name, "--format", "json"]
        return json.loads(run(*command, *flags).output)

    def evaluate_pc09(self, name: str, *flags: object) -> Any:
        return self.evaluate(self.pc09 / "truth", name, "--sources", self.pc09 / "src", *flags)

    def search(self, name: str) -> Run:
        """Run a method, a preset or the baseline on pc09, once, into a folder of that name."""
        if name not in self.searches:
            susp, src, preset = self.pc09 / "susp", self.pc09 / "src", name.lower()
            index = self.scratch / ("bytes.plx" if name == "encoplot" else "words.plx")
            query = [self.plagindex, "query", index, susp, "--format", "pan", "--method"]
            if name in METHODS:
                command = [*query, name]
            elif name.startswith("Diff"):
                command = [self.diff, susp, src, "--preset", preset]
            else:
                command = [*query, "fastdocode", "--preset", preset]
            self.searches[name] = run(*command, "-o", self.scratch / name)
        return self.searches[name]

    def pairs(self) -> None:
        table(
            "`pan13`, listed pairs:",
            "method",
            *PASSAGE_MEASURES,
            "recall by kind",
            "CPU s",
            "wall s",
        )
        listed = [self.pan13 / part for part in ("pairs", "susp", "src")]
        for method in METHODS:
            name = f"pan13-{method}"
            output = ["--format", "pan", "-o", self.scratch / name]
            took = run(self.plagindex, "compare", "--pairs", *listed, "--method", method, *output)
            row(method, *passage_cells(self.evaluate(self.pan13, name)), *took.times())

    def indexes(self) -> None:
        table("`pc09`, indexes and the whole kernel matrix:", "work", "CPU s", "wall s")
        for grams in ("words", "bytes"):
            index = self.scratch / f"{grams}.plx"
            took = run(self.plagindex, "build", self.pc09 / "src", "-o", index, "--grams", grams)
            row(f"`build --grams {grams}`", *took.times())
        matrix = self.scratch / "matrix.csv"
        took = run(
            self.plagindex, "rank", self.scratch / "bytes.plx", self.pc09 / "susp", "-o", matrix
        )
        row("`rank` on the bytes index", *took.times())

    def collection(self) -> None:
        table(
            "`pc09`, searching the index. Precision is counted in labelled pairs, and translations"
            " need not be found; strict plagdet has neither allowance.",
            *("method", *PASSAGE_MEASURES, "recall by kind", "strict plagdet", "CPU s", "wall s"),
        )
        for method in METHODS:
            took = self.search(method)
            scores = self.evaluate_pc09(method, "--optional", "translated", "--labelled-pairs")
            strict = self.evaluate_pc09(method)["overall"]["plagdet"]
            row(method, *passage_cells(scores), strict, *took.times())
        print(
            "\nThe ENCOPLOT paper has F-measure 0.698 and granularity 1.003, and 12 hours on 8"
            " cores for a matrix of 49 million pairs. Those figures are for other data."
        )

    def documents(self) -> None:
        table(
            "`pc09`, naming pairs of documents, with each pair weighing the same. The FastDocode"
            " paper's figures are for other data, and are means over suspicious documents.",
            *(
                "method",
                "precision",
                "recall",
                "F",
                "accuracy",
                "all pairs named",
                "CPU s",
                "wall s",
            ),
            "the paper's precision, recall, F, accuracy, seconds",
        )
        for label in ("adaptive", "encoplot", *PAPER_TABLE):
            name = "fastdocode" if label == "SimVP0" else label
            took = self.search(name)
            flags = ("--optional", "translated", "--average", "micro")
            score = self.evaluate_pc09(name, *flags)["documents"]
            paper = PAPER_TABLE.get(label, ())
            row(
                label,
                *(f"{score[measure]:.4f}" for measure in DOCUMENT_MEASURES),
                f"{score['named'] / score['pairs']:.3%}",
                *took.times(),
                ", ".join(f"{x:.3f}" if isinstance(x, float) else str(x) for x in paper),
            )

    def pruning(self, plot: Path) -> None:
        with (self.scratch / "matrix.csv").open(encoding="utf-8", newline="") as file:
            values = {
                (Path(cell["document"]).name, Path(cell["source"]).name): float(cell["value"])
                for cell in csv.DictReader(file)
            }
        cases = [pair for pair in untranslated_cases(self.pc09 / "truth") if pair in values]
        curves = {
            "ranking for each source": attainable_recall(values, cases, side=1),
            "ranking for each suspicious document": attainable_recall(values, cases, side=0),
        }
        plot.write_text(draw(curves), encoding="utf-8")
        shown = (1, 5, 10, PAPER_THRESHOLD, LAST_THRESHOLD)
        table("`pc09`, attainable recall:", "threshold", *map(str, shown))
        for name, curve in curves.items():
            row(name, *(curve[threshold - 1] for threshold in shown))


def passage_cells(scores: Any) -> list[object]:
    kinds = ", ".join(f"{kind} {score['recall']:.2f}" for kind, score in scores["kinds"].items())
    return [*(scores["overall"][measure] for measure in PASSAGE_MEASURES), kinds]


def untranslated_cases(truth: Path) -> Iterable[Pair]:
    for file in sorted(truth.glob("*.xml")):
        root = ET.parse(file).getroot()
        for feature in root.iter("feature"):
            if "source_reference" in feature.attrib and feature.get("translation") != "true":
                yield root.attrib["reference"], feature.attrib["source_reference"]


def attainable_recall(values: dict[Pair, float], cases: Sequence[Pair], side: int) -> list[float]:
    """For each threshold, the share of cases whose pair ranks that high for its `side`."""
    rankings = defaultdict(list)
    for pair, value in values.items():
        rankings[pair[side]].append((-value, pair))
    places = {
        pair: place
        for ranking in rankings.values()
        for place, (_, pair) in enumerate(sorted(ranking)[:LAST_THRESHOLD])
    }
    found = [places[pair] for pair in cases if pair in places]
    return [
        sum(place < top for place in found) / len(cases) for top in range(1, LAST_THRESHOLD + 1)
    ]


def draw(curves: dict[str, list[float]]) -> str:
    def x(threshold: float) -> float:
        return round(70 + 600 * threshold / LAST_THRESHOLD, 1)

    def y(recall: float) -> float:
        return round(370 - 330 * recall, 1)

    def text(
        at_x: float, at_y: float, words: object, anchor: str = "middle", more: str = ""
    ) -> str:
        return f'<text x="{at_x}" y="{at_y}" text-anchor="{anchor}" {more}>{words}</text>'

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 425" width="700" height="425"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="700" height="425" fill="white"/>',
        text(370, 24, "Attainable recall by pruning threshold, on part of PAN-PC-09"),
        text(370, 412, "pruning threshold: pairs kept from each ranking"),
        text(-205, 24, "share of untranslated cases kept", more='transform="rotate(-90)"'),
        f'<path stroke="#777" stroke-dasharray="3" d="M{x(PAPER_THRESHOLD)} {y(0)}V{y(1)}"/>',
        text(x(PAPER_THRESHOLD) + 6, y(0.03), f"the paper's {PAPER_THRESHOLD}", "start"),
    ]
    for tenth in range(11):
        threshold = tenth * LAST_THRESHOLD // 10
        parts += [
            f'<path stroke="#ddd" d="M{x(0)} {y(tenth / 10)}H{x(LAST_THRESHOLD)}"/>',
            text(x(0) - 8, y(tenth / 10) + 4, tenth / 10, "end"),
            text(x(threshold), y(0) + 18, threshold),
        ]
    styles = ('stroke="#0b5cad"', 'stroke="#c4510a" stroke-dasharray="7 4"')
    for (name, curve), style, height in zip(curves.items(), styles, (0.35, 0.25), strict=True):
        points = " ".join(f"{x(top)},{y(recall)}" for top, recall in enumerate(curve, 1))
        parts += [
            f'<polyline fill="none" stroke-width="2" {style} points="{points}"/>',
            f'<path stroke-width="2" {style} d="M{x(54)} {y(height)}h30"/>',
            text(x(54) + 38, y(height) + 4, name, "start"),
        ]
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path, metavar="CORPORA")
    parser.add_argument("--programs", type=Path, default=Path("target/release"))
    parser.add_argument("--plot", type=Path, default=Path("docs/recall-by-threshold.svg"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(arguments.corpora, arguments.programs, Path(scratch))
        comparison.pairs()
        comparison.indexes()
        comparison.pruning(arguments.plot)
        comparison.collection()
        comparison.documents()


if __name__ == "__main__":
    main()
