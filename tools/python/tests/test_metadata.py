import json
import pickle
import warnings

import pytest

import plagindex
import plagindex.dask
from plagindex import Index, MetadataWarning

from support import local_cluster, prose

pytestmark = pytest.mark.filterwarnings("error::plagindex.MetadataWarning")

TEXT = prose(1)
TABLE = "id,author,date\na.txt,author-1,2024\nb.txt,author-2,2019\nc.txt,author-3,2021\n"


@pytest.fixture
def directory(tmp_path):
    directory = tmp_path / "class"
    directory.mkdir()
    for name in "abc":
        (directory / f"{name}.txt").write_text(TEXT)
    (directory / "table.csv").write_text(TABLE)
    return directory


def test_table_and_pattern_give_fields_to_files(directory, path):
    plagindex.build(
        directory, path, metadata=directory / "table.csv", metadata_pattern=r"(?<n>.)\."
    )
    report = Index(path).query(
        ("new", TEXT), metadata={"new": {"date": "2020"}}, exclude_later=True, max_also_in=1
    )
    [source] = report.sources
    assert report.metadata == {"date": "2020"}
    assert source.metadata == {"author": "author-2", "date": "2019", "n": "b"}
    [other] = source.passages[0].also_in
    assert (other.id, other.excluded) == ("class/c.txt", "later")
    assert json.loads(report.rows()[0]["source_metadata"]) == source.metadata
    assert pickle.loads(pickle.dumps(report)) == report


def test_list_values_are_compared_by_overlap():
    source = ("old", TEXT, {"authors": ["Author A", "Author B"]})
    for authors, expected in [(["author b"], 0), (["Author C"], 1)]:
        document = ("new", TEXT, {"authors": authors})
        assert plagindex.compare(document, source, exclude_same="authors").similarity == expected


def test_min_source_similarity_is_a_percentage():
    document = f"{TEXT} {prose(2)} {prose(3)}"
    listed, hidden = (plagindex.compare(document, TEXT, min_source_similarity=n) for n in (5, 90))
    assert (len(listed.sources), listed.unlisted_source_count) == (1, 0)
    assert (hidden.sources, hidden.unlisted_source_count) == ([], 1)
    assert hidden.similarity == listed.similarity
    with pytest.raises(ValueError, match="min_source_similarity must be a percentage"):
        plagindex.compare(document, TEXT, min_source_similarity=101)


def test_every_call_warns_about_an_unmatched_row(index, tmp_path):
    documents, options = [("a", TEXT)], {"metadata": {"typo": {"author": "author-1"}}}
    for call in [
        lambda: plagindex.build(documents, tmp_path / "other.plx", **options),
        lambda: plagindex.compare(TEXT, TEXT, **options),
        lambda: index.query(TEXT, **options),
        lambda: list(index.query_many(documents, **options)),
        lambda: index.cross(**options),
        lambda: index.rank(documents, **options),
        lambda: index.add(documents, **options),
    ]:
        with pytest.warns(MetadataWarning, match='metadata: 1 of 1 rows .* "typo"'):
            call()


def test_invalid_metadata_options_raise(path):
    for options, error, message in [
        ({"metadata": "missing.csv"}, FileNotFoundError, "missing.csv"),
        ({"metadata": {"a": {"date": 2020}}}, TypeError, "a: its metadata value must be a str"),
        ({"metadata_pattern": "(a)"}, ValueError, "metadata_pattern .* has no named group"),
    ]:
        with pytest.raises(error, match=message):
            plagindex.build([("a", TEXT)], path, **options)


def test_dask_combines_the_matched_rows_of_all_parts(directory, path, tmp_path):
    table = directory / "table.csv"
    table.write_text(TABLE + "typo.txt,author-4,2000\n")
    reading = {"metadata": table, "metadata_pattern": r"(?<n>c)\.txt"}
    options = {**reading, "exclude_same": "author", "exclude_later": True, "max_also_in": 1}
    with local_cluster(2) as client, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        plagindex.build(directory, path, **reading)
        expected = list(Index(path).query_many(directory, **options))
        changes = plagindex.dask.build(
            client, directory, tmp_path / "shards", shard_bytes=1, **reading
        )
        shards = plagindex.dask.Shards(client, tmp_path / "shards", batch_bytes=1)
        assert list(shards.query_many(directory, **options)) == expected
    assert changes.added == 3
    assert [report.similarity for report in expected] == [1, 0, 1]
    messages = [str(each.message) for each in caught if each.category is MetadataWarning]
    assert messages == [messages[0]] * 4
    assert '1 of 4 rows matched no document that was read: "typo.txt"' in messages[0]
