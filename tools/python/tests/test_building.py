import json
import pickle
import sqlite3
import sys
import zipfile

import pytest

import plagindex
from plagindex import Changes, Index

from support import ESSAY, SAMPLES, pdf, prose

PAIRS = [(f"document {number}", prose(number)) for number in range(3)]


def ids(path):
    return [document["id"] for document in Index(path).documents()]


@pytest.mark.parametrize("form", [list, iter, dict, lambda pairs: [list(pair) for pair in pairs]])
def test_takes_pairs_in_any_form(path, form):
    assert plagindex.build(form(PAIRS), path) == Changes(added=3)
    assert [(id, Index(path).text(id)) for id in ids(path)] == PAIRS


@pytest.mark.parametrize("form", [str, lambda path: path, lambda path: [str(path)]])
def test_one_path_is_not_a_list_of_letters(path, form):
    plagindex.build(form(ESSAY), str(path))
    assert ids(path) == ["essay.txt"]


def test_paths_and_pairs_mix(path):
    plagindex.build(
        [SAMPLES / "sources", ("own", "A text.", {"year": "2020"})], path, globs="s*.txt"
    )
    assert "sources/street-trees.txt" in Index(path)
    assert Index(path).documents()[0] == {
        "id": "own",
        "length": 7,
        "pages": 0,
        "metadata": {"year": "2020"},
    }


def test_a_hyphen_is_a_file(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "-").write_text(prose(1))
    plagindex.build("-", path)
    assert Index(path).text("-") == prose(1)


def test_reads_heavy_formats(path, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a.pdf", pdf(prose(1)))
        archive.writestr("b.html", f"<p>{prose(2)}</p>")
        archive.writestr("c.jsonl", json.dumps({"name": "c", "text": prose(3)}))
    plagindex.build(tmp_path / "all.zip", path, id_field="name")
    found = [Index(path).query(prose(seed)).sources[0] for seed in (1, 2, 3)]
    assert [source.id for source in found] == ["all.zip/a.pdf", "all.zip/b.html", "c"]
    assert found[0].passages[0].source_pages == (1, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs the resource module")
def test_a_pdf_is_parsed_in_another_process(tmp_path):
    import resource

    (tmp_path / "a.pdf").write_bytes(pdf(prose(1)))
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt
    assert plagindex.extract(tmp_path / "a.pdf").split() == prose(1).split()
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt > before


def test_the_iterable_stays_on_the_calling_thread(path):
    with sqlite3.connect(":memory:") as database:
        database.execute("create table essays (id, text)")
        database.executemany("insert into essays values (?, ?)", PAIRS)
        assert plagindex.build(database.execute("select * from essays"), path).added == 3
    database.close()


@pytest.mark.parametrize("failure", [ZeroDivisionError, KeyboardInterrupt])
@pytest.mark.parametrize("count", [0, 1, 700])
def test_an_iterable_that_raises_changes_nothing(path, failure, count):
    def documents():
        yield from ((str(number), prose(number, 30)) for number in range(count))
        raise failure

    with pytest.raises(failure):
        plagindex.build(documents(), path)
    assert list(path.parent.iterdir()) == []

    plagindex.build(PAIRS, path)
    before = path.read_bytes()
    with pytest.raises(failure):
        plagindex.build(documents(), path, force=True)
    with pytest.raises(failure):
        Index(path).add(documents())
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == before


def test_a_missing_path_leaves_no_index(path):
    with pytest.raises(FileNotFoundError) as raised:
        plagindex.build([*PAIRS, "nowhere.txt", ESSAY], path)
    assert raised.value.filename == "nowhere.txt"
    assert not path.exists()


@pytest.mark.parametrize(
    ("documents", "error", "message"),
    [
        ([], plagindex.NoDocumentsError, "no readable documents"),
        (PAIRS + PAIRS[:1], plagindex.DuplicateIdError, '"document 0"'),
        (7, TypeError, "not iterable"),
        ([b"bytes"], TypeError, "not bytes"),
        ([(1, "text")], TypeError, "an id must be a str, not int"),
        ([("a", None)], TypeError, "a: its text must be a str, not NoneType"),
        ([("a",)], TypeError, "not 1 values"),
        ([("a", "text", {"year": 2020})], TypeError, "metadata value"),
        ([("\ud800", "text")], UnicodeEncodeError, "surrogates"),
    ],
)
def test_bad_documents_are_named(path, documents, error, message):
    with pytest.raises(error, match=message):
        plagindex.build(documents, path)
    assert not path.exists()


def test_unreadable_documents_are_announced(path, tmp_path):
    (tmp_path / "cut.docx").write_bytes(b"PK\x03\x04")
    with pytest.warns(plagindex.UnreadableWarning, match=r"cut\.docx") as caught:
        changes = plagindex.build([tmp_path / "cut.docx", ESSAY], path)
    assert caught[0].filename == __file__
    assert [(each.id, each.cause) for each in changes.unreadable] == [("cut.docx", "malformed")]
    assert pickle.loads(pickle.dumps(changes)) == changes
    with pytest.raises(plagindex.UnreadableError):
        plagindex.extract(tmp_path / "cut.docx")


def test_only_force_replaces_an_index(path):
    plagindex.build(PAIRS, path)
    with pytest.raises(FileExistsError, match="force=True"):
        plagindex.build(ESSAY, path)
    plagindex.build(ESSAY, path, force=True, grams="bytes", memory=1 << 25)
    assert Index(path).info()["grams"] == "bytes"


def test_an_index_shows_its_own_updates(index, path):
    earlier = Index(path)
    assert index.add(PAIRS).added == 3
    assert index.query(prose(0)).sources[0].id == "document 0"
    assert earlier.query(prose(0)).sources == []

    with pytest.raises(plagindex.DuplicateIdError, match="replace=True"):
        index.add({"document 0": prose(1)})
    changes = index.add({"document 0": prose(1)}, replace=True)
    twins = plagindex.SameText(["document 0"], removed=False, others=["document 1"])
    assert changes == Changes(added=1, removed=1, same_text=[twins])

    with pytest.raises(KeyError, match="nobody"):
        index.remove(["document 1", "nobody"])
    assert index.remove("document 1").removed == 1
    assert "document 1" not in index
    assert len(index) == len(earlier) + 2


def test_merging_equals_opening_together(index, path, tmp_path):
    plagindex.build(PAIRS, tmp_path / "other.plx")
    plagindex.merge([path, tmp_path / "other.plx"], tmp_path / "both.plx")
    together = Index(path, tmp_path / "other.plx")
    assert Index(tmp_path / "both.plx").info()["fingerprint"] == together.info()["fingerprint"]
    with pytest.raises(ValueError, match="one file"):
        together.remove("document 0")


def test_bad_indexes_raise(index, path, tmp_path):
    with pytest.raises(FileNotFoundError):
        Index(tmp_path / "missing.plx")
    with pytest.raises(plagindex.BadIndexError, match="not a plagindex index"):
        Index(ESSAY)
    index.verify()
    damaged = tmp_path / "damaged.plx"
    damaged.write_bytes(path.read_bytes().replace(b"trees", b"tress"))
    for check in (Index.verify, lambda it: it.verify(quick=True), lambda it: it.query(ESSAY)):
        with pytest.raises(plagindex.BadIndexError, match="damaged"):
            check(Index(damaged))


def test_a_closed_index_says_so(index):
    with index:
        assert len(index) == 4
    with pytest.raises(ValueError, match="closed"):
        index.query("text")
