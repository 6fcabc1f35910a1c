"""The options that select and read files, in one process and on a Dask cluster."""

import pytest

import plagindex
import plagindex.dask

from support import SAMPLES, local_cluster

TEXTS = [path.read_text(encoding="utf-8") for path in sorted((SAMPLES / "sources").iterdir())]


@pytest.fixture
def input_directory(tmp_path):
    """Contains a file, a subdirectory, and a link to a file outside it."""
    directory = tmp_path / "essays"
    (directory / "drafts").mkdir(parents=True)
    paths = [directory / "a.txt", directory / "drafts" / "b.txt", tmp_path / "outside.txt"]
    for path, text in zip(paths, TEXTS, strict=False):
        path.write_text(text, encoding="utf-8")
    (directory / "link.txt").symlink_to(tmp_path / "outside.txt")
    return directory


def test_text_field_is_one_name_or_several(tmp_path):
    path = tmp_path / "records.csv"
    path.write_text("question,answer\nHow often?,Twice.\n")
    assert plagindex.extract(path, text_field="answer") == "Twice."
    assert plagindex.extract(path, text_field=["question", "answer"]) == "How often?\n\nTwice."


def test_input_format_overrides_the_extension(tmp_path):
    path = tmp_path / "page.html"
    path.write_text("<b>Tide</b>")
    assert plagindex.extract(path, input_format="text") == "<b>Tide</b>"
    with pytest.raises(ValueError, match="input_format"):
        plagindex.extract(path, input_format="png")


def test_links_are_reported_unless_followed(input_directory, path):
    with pytest.warns(plagindex.UnreadableWarning):
        changes = plagindex.build(input_directory, path)
    assert (changes.added, [it.id for it in changes.unreadable]) == (2, ["essays/link.txt"])
    changes = plagindex.build(input_directory, path, force=True, follow_links=True)
    assert (changes.added, len(changes.unreadable)) == (3, 0)


def test_exclude_globs_skip_files_and_subdirectories(input_directory, path):
    changes = plagindex.build(input_directory, path, exclude_globs=["drafts", "link.*"])
    assert (changes.added, len(changes.unreadable)) == (1, 0)


def test_dask_applies_the_same_options(input_directory, tmp_path):
    options = {"follow_links": True, "exclude_globs": "drafts"}
    with local_cluster(1) as client:
        changes = plagindex.dask.build(client, input_directory, tmp_path / "shards", **options)
        assert (changes.added, len(changes.unreadable)) == (2, 0)
        shards = plagindex.dask.Shards(client, tmp_path / "shards")
        reports = shards.query_many(input_directory, **options)
        assert [report.document for report in reports] == ["essays/a.txt", "essays/link.txt"]
