import csv
import json
import pickle

import pytest

import plagindex

from support import prose


@pytest.fixture
def ring(tmp_path):
    documents = [(f"{n:02}", f"{prose(100 + n)} {prose(1)}") for n in range(12)]
    plagindex.build(documents, tmp_path / "ring.plx")
    return plagindex.Index(tmp_path / "ring.plx")


def test_cross_reports_a_ring_as_one_group(ring):
    first, *others = ring.cross()
    assert [passage.group for source in first.sources for passage in source.passages] == [1]
    for report in others:
        assert (report.sources, report.listed_under) == ([], ["00"])
        assert [(it.group, it.document_count) for it in report.groups] == [(1, 12)]
    assert sum(len(report.sources) for report in ring.cross(group_threshold=12)) == 66
    with pytest.raises(ValueError, match="group_threshold"):
        list(ring.cross(group_threshold=0))


def test_groups_have_their_occurrences(ring):
    (group,) = ring.cross_groups()
    assert [it.document for it in group.occurrences] == [f"{n:02}" for n in range(12)]
    for occurrence in group.occurrences:
        text = ring.text(occurrence.document)[occurrence.offset :][: occurrence.length]
        assert text == occurrence.text == prose(1).strip()
    assert set(group.to_dict()) == {"group", "word_count", "occurrences"}
    assert pickle.loads(pickle.dumps(group)) == group


def test_groups_are_written_as_the_command_writes_them(ring, tmp_path):
    groups = list(ring.cross_groups())
    for name in ("json", "csv", "html"):
        plagindex.write(groups, tmp_path / name, name)
    assert json.loads((tmp_path / "json").read_text()) == groups[0].to_dict()
    with (tmp_path / "csv").open(newline="") as rows:
        assert len(list(csv.DictReader(rows))) == 12
    assert "group-1.html" in (tmp_path / "html" / "index.html").read_text()
