"""Passages from JSON reports and PAN XML, and PAN's measures on them."""

import math
import xml.etree.ElementTree as ET
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

Report = dict[str, Any]
Span = tuple[int, int]


class Passage(NamedTuple):
    document: str
    source: str
    span: Span
    source_span: Span
    kind: str


def iter_counted(reports: Iterable[Report]) -> Iterator[Passage]:
    for report in reports:
        for source in report["sources"]:
            for item in source["passages"]:
                if "excluded" not in item:
                    yield Passage(
                        Path(report["document"]).name,
                        Path(source["id"]).name,
                        (item["offset"], item["offset"] + item["length"]),
                        (item["source_offset"], item["source_offset"] + item["source_length"]),
                        item["kind"],
                    )


def read_pan_cases(paths: Iterable[Path]) -> Iterator[Passage]:
    for path in paths:
        root = ET.parse(path).getroot()
        for feature in root.iterfind("feature[@source_reference]"):
            start, length, source_start, source_length = (
                int(feature.attrib[f"{side}_{field}"])
                for side in ("this", "source")
                for field in ("offset", "length")
            )
            yield Passage(
                root.attrib["reference"],
                feature.attrib["source_reference"],
                (start, start + length),
                (source_start, source_start + source_length),
                "translated" if feature.get("translation") == "true" else "",
            )


def has_overlap(first: Span, second: Span) -> bool:
    return max(first[0], second[0]) < min(first[1], second[1])


def count_covered(span: Span, others: Iterable[Span]) -> int:
    count, position = 0, span[0]
    for start, end in sorted(others):
        stop = max(position, min(end, span[1]))
        count += max(0, stop - max(position, start))
        position = stop
    return count


def measure_coverage(expected: list[Passage], actual: list[Passage]) -> tuple[float, float]:
    """The mean covered fraction of `expected`, and the mean number of passages that cover one."""
    by_pair = defaultdict(list)
    for passage in actual:
        by_pair[passage[:2]].append(passage)
    total, counts = 0.0, []
    for case in expected:
        found = [
            passage
            for passage in by_pair[case[:2]]
            if has_overlap(passage.span, case.span)
            and has_overlap(passage.source_span, case.source_span)
        ]
        if found:
            counts.append(len(found))
            covered = count_covered(case.span, (passage.span for passage in found))
            covered += count_covered(case.source_span, (passage.source_span for passage in found))
            total += covered / sum(end - start for start, end in (case.span, case.source_span))
    return total / max(1, len(expected)), sum(counts) / len(counts) if counts else 1.0


def measure_plagdet(cases: list[Passage], detections: list[Passage]) -> dict[str, float]:
    """Finding a translated case is correct, and missing one is no error."""
    precision, _ = measure_coverage(detections, cases)
    required = [case for case in cases if case.kind != "translated"]
    recall, granularity = measure_coverage(required, detections)
    f_measure = 2 * precision * recall / (precision + recall or 1)
    return {
        "plagdet": f_measure / math.log2(1 + granularity),
        "precision": precision,
        "recall": recall,
        "granularity": granularity,
    }
