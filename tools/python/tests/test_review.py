import hashlib
import json
import pickle
from pathlib import Path
from typing import Any

import pytest

import plagindex
import plagindex.dask
from plagindex import Index, SearchWarning

from support import local_cluster, prose

TEXT = " ".join(prose(seed, 50) for seed in range(4))
SOURCES = [("a", prose(0, 50)), ("b", prose(2, 50))]
DECISIONS: dict[str, Any] = {
    "plagindex_decisions": 1,
    "document": "essay",
    "sha256": hashlib.sha256(TEXT.encode()).hexdigest(),
    "decisions": [{"source": "a", "note": "own draft"}],
}


@pytest.fixture
def decision_path(tmp_path: Path) -> Path:
    (tmp_path / "review").mkdir()
    (tmp_path / "review" / "essay.json").write_text(json.dumps(DECISIONS))
    return tmp_path / "review" / "essay.json"


@pytest.fixture
def source_index(path: Path) -> Index:
    plagindex.build(SOURCES, path)
    return Index(path)


def test_accepts_paths_and_dicts(source_index: Index, decision_path: Path) -> None:
    for decisions in [DECISIONS, decision_path, str(decision_path.parent), [DECISIONS]]:
        report = source_index.query(("essay", TEXT), decisions=decisions)
        assert (report.similarity, report.similarity_without_exclusions) == (0.25, 0.5)
        assert report.sources[1].passages[0].excluded == "reviewer"
        assert [(it.source, it.note) for it in report.decisions] == [("a", "own draft")]
        assert pickle.loads(pickle.dumps(report)) == report
    assert plagindex.compare(("essay", TEXT), SOURCES[0], decisions=DECISIONS).similarity == 0
    assert DECISIONS["sha256"] in report.html()


@pytest.mark.parametrize("id", ["essay", "other"])
def test_warns_about_another_text(source_index: Index, id: str) -> None:
    with pytest.warns(SearchWarning, match="decisions.* is not applied"):
        report = source_index.query((id, TEXT + "\n"), decisions=DECISIONS)
    assert (report.similarity, report.decisions) == (0.5, [])


@pytest.mark.parametrize("decision", [{"sorce": "a"}, {"note": "no source or range"}])
def test_rejects_invalid_decision(source_index: Index, decision: dict[str, str]) -> None:
    with pytest.raises(ValueError, match="decisions"):
        source_index.query(TEXT, decisions={**DECISIONS, "decisions": [decision]})


def test_shards_equal_one_index(source_index: Index, decision_path: Path, tmp_path: Path) -> None:
    with local_cluster(1) as client:
        plagindex.dask.build(client, SOURCES, tmp_path / "shards", shard_bytes=100)
        shards = plagindex.dask.Shards(client, tmp_path / "shards")
        report = shards.query(("essay", TEXT), decisions=decision_path)
        crossed = list(shards.cross(decisions=[]))
    assert crossed == list(source_index.cross())
    assert report == source_index.query(("essay", TEXT), decisions=DECISIONS)
    assert report.similarity == 0.25
    assert source_index.info()["fingerprint"] in report.html()
