import copy
import csv
import html
import itertools
import json
import pickle
import re

import pandas as pd
import pytest

import plagindex
from plagindex import Index

from support import ESSAY, SAMPLES, hard_collection, prose


def only_passage(report):
    ((passage,),) = (source.passages for source in report.sources)
    return passage


def assert_attributes(value, expected):
    if isinstance(expected, dict) and not isinstance(value, dict):
        for name, field in expected.items():
            assert_attributes(getattr(value, name), field)
    elif isinstance(expected, list):
        for item, expected_item in zip(value, expected, strict=True):
            assert_attributes(item, expected_item)
    else:
        assert value == expected


@pytest.fixture
def reports(path):
    """Between them they have every kind of record."""
    sources, essays, _ = hard_collection()
    plagindex.build(sources, path)
    disguised = ("disguised", prose("own 3").replace("a", "\N{CYRILLIC SMALL LETTER A}"))
    reports = list(Index(path).query_many([*essays, disguised], exclude_quotes=True))
    assert any(report.flags for report in reports)
    assert any(report.excluded for report in reports)
    assert reports[1].sources[0].passages[0].also_in
    return reports


def test_attributes_are_the_json_fields(reports, tmp_path):
    plagindex.write(reports, tmp_path / "all.jsonl", "json")
    lines = (tmp_path / "all.jsonl").read_text(encoding="utf-8").splitlines()
    for report, line in zip(reports, lines, strict=True):
        assert_attributes(report, json.loads(line))
        assert report.to_dict() == json.loads(line)


def test_results_survive_pickling(reports):
    for report in reports:
        restored = pickle.loads(pickle.dumps(report))
        assert restored == report == copy.deepcopy(report)
        assert restored.html() == report.html()
        assert pickle.loads(pickle.dumps(report.sources)) == report.sources
    assert reports[0] != reports[1]
    with pytest.raises(ValueError, match="another release"):
        plagindex.Report(b"something else")


def test_an_index_pickles_as_its_path(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    plagindex.build(ESSAY, path.name)
    pickled = pickle.dumps(Index(path.name))
    monkeypatch.chdir(SAMPLES)
    assert "essay.txt" in pickle.loads(pickled)
    assert repr(pickle.loads(pickled)) == f"Index({str(path)!r})"


@pytest.mark.parametrize(
    "before", ["", "\ufeff", "é😀 漢字", "a\r\nb\r\n", "\ud800", "\ud83d\ude00\udc80 힣", "\0"]
)
def test_offsets_slice_python_strings(path, before):
    copied = prose(1).rstrip(".")
    essay, source = f"{before} {copied} {before}", f"{before * 3} other words {copied}"
    plagindex.build({"source": source}, path)
    for report in (plagindex.compare(essay, source), Index(path).query(essay)):
        passage = only_passage(report)
        assert report.length == len(report.text) == len(essay)
        assert essay[passage.offset :][: passage.length] == copied
        assert source[passage.source_offset :][: passage.source_length] == copied


def test_offsets_in_a_file_slice_its_text(index, tmp_path):
    essay = tmp_path / "essay.txt"
    essay.write_text(ESSAY.read_text(encoding="utf-8"), encoding="utf-16", newline="\r\n")
    report = index.query(essay)
    assert report.text == plagindex.extract(essay)
    source = report.sources[0]
    stretch = source.passages[0].stretches[0]
    here = report.text[stretch.offset :][: stretch.length]
    there = index.text(source.id)[stretch.source_offset :][: stretch.source_length]
    assert re.findall(r"\w+", here.lower()) == re.findall(r"\w+", there.lower()) != []


def test_a_string_is_a_text_and_a_path_a_file(index):
    assert index.query(str(ESSAY)).status == "too_short"
    assert index.query(str(ESSAY)).similarity is None
    assert index.query(ESSAY).sources == index.query(ESSAY.read_bytes().decode()).sources != []
    assert index.query(("mine", prose(1))).document == "mine"
    with pytest.raises(TypeError, match="not bytes"):
        index.query(b"text")


def test_an_unreadable_document_has_a_report(index, tmp_path):
    (tmp_path / "cut.docx").write_bytes(b"PK\x03\x04")
    for report in (index.query(tmp_path / "cut.docx"), *index.query_many(tmp_path / "cut.docx")):
        assert (report.status, report.cause, report.similarity) == ("unreadable", "malformed", None)


def test_a_batch_equals_single_queries(index):
    documents = [ESSAY, *((str(number), prose(number)) for number in range(600)), ESSAY]
    assert list(index.query_many(documents)) == [index.query(each) for each in documents]
    assert list(index.query_many([])) == []


def test_a_batch_takes_only_what_it_needs(index):
    text, numbers = prose(1, 20_000), itertools.count()
    reports = index.query_many((str(number), text) for number in numbers)
    assert next(reports).document == "0"
    assert next(numbers) < 100_000


def test_a_batch_ends_at_its_error(index):
    reports = index.query_many([ESSAY, "nowhere.txt"])
    with pytest.raises(FileNotFoundError):
        list(reports)
    assert list(reports) == []


def test_among_and_cross_find_each_other(index):
    twins = {"a": prose(1), "b": prose(1)}
    assert [each.sources[0].id for each in index.query_many(twins, among=True)] == ["b", "a"]
    index.add(twins)
    a, b, *_ = index.cross()
    assert (a.sources[0].id, b.sources, b.listed_under) == ("b", [], ["a"])
    assert (a.cluster, b.cluster, b.text) == (1, 1, prose(1))
    assert list(index.cross(pairs_once=False))[1].sources[0].id == "a"


@pytest.mark.parametrize(
    ("essay", "options", "reason"),
    [
        (f'"{prose(1)}"', {"exclude_quotes": True}, "quote"),
        (prose(1), {"templates": prose(1)}, "template"),
        (prose(1), {"templates": [ESSAY, prose(1)]}, "template"),
        (prose(1), {"exclude_sources": "old/*"}, "source"),
        (prose(1), {"exclude_sources": iter(["new/*", "old/*"])}, "source"),
        (("new", prose(1), {"author": "a"}), {"exclude_same": "author"}, "same_field"),
        (prose(1), {"exclude_common": 0}, "common"),
    ],
    ids=itertools.count(),
)
def test_exclusions(path, essay, options, reason):
    plagindex.build([("old/a", prose(1), {"author": "a"})], path)
    report = Index(path).query(essay, **options)
    assert (report.similarity, report.similarity_without_exclusions) == (0, 1)
    assert only_passage(report).excluded == reason


def test_other_options_reach_the_search(index):
    short = prose(1, 12)
    assert plagindex.compare(short, short).similarity == 1
    assert plagindex.compare(short, short, min_words=20).status == "too_short"
    assert plagindex.compare(short, short, min_words=10, encoding=None).similarity == 1
    own = "sources/urban-heat.txt"
    assert index.query(index.text(own), own_ids=own).set_aside == [own]
    cited = (f"Smith, A. ({year}). {prose(year, 12)} Press." for year in range(2001, 2011))
    essay = f"{prose(1, 400)}\n\nReferences\n\n" + "\n".join(cited)
    excluded = index.query(essay, exclude_bibliography=True).excluded
    assert [part.reason for part in excluded] == ["bibliography"]
    assert index.query(essay).excluded == excluded
    assert index.query(essay, include_bibliography=True).excluded == []


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"min_word": 5}, TypeError, "unexpected keyword argument 'min_word'"),
        ({"min_words": "5"}, TypeError, "min_words"),
        ({"min_words": -1}, ValueError, "min_words"),
        ({"min_words": 0}, ValueError, "^min_words must be"),
        ({"exclude_sources": "["}, ValueError, "^exclude_sources"),
        ({"encoding": "klingon"}, ValueError, "^encoding klingon"),
        ({"method": "magic"}, ValueError, "no method is named"),
        ({"method": "encoplot"}, ValueError, "^grams bytes"),
        ({"method": "fastdocode", "settings": {"x": 1}}, ValueError, 'no setting "x"'),
        ({"own_ids": "nobody"}, plagindex.UnknownIdError, "nobody"),
        ({"templates": SAMPLES / "nowhere.txt"}, FileNotFoundError, "nowhere"),
    ],
)
def test_bad_options_are_named(index, options, error, message):
    with pytest.raises(error, match=message):
        index.query(ESSAY, **options)


@pytest.mark.parametrize(
    ("method", "too_strict"),
    [("encoplot", {"min_length": 9000}), ("fastdocode", {"tau_min": 900, "preset": "simtf0"})],
)
def test_the_papers_methods_take_their_settings(path, method, too_strict):
    essay = f"{prose(1)} {prose(2, 400)} {prose(3)}"
    plagindex.build({"a": prose(2, 400), "b": prose(4)}, path, grams="bytes")
    assert [source.id for source in Index(path).query(essay, method=method).sources] == ["a"]
    assert Index(path).query(essay, method=method, settings=too_strict).sources == []


def test_rank_gives_the_kernel(path, tmp_path):
    sources = {"a": prose(1) + prose(2), "b": prose(3), "c": prose(2, 50)}
    plagindex.build(sources, path, grams="bytes")
    index, essay = Index(path), {"essay": prose(2)}

    def grams(text):
        return {text[start : start + 16] for start in range(len(text) - 15)}

    shared = {id: len(grams(prose(2)) & grams(text)) for id, text in sources.items()}
    assert index.rank(essay, normalised=False) == [
        {"document": "essay", "source": id, "value": shared[id]} for id in "acb"
    ]
    (nearest,) = index.rank(essay, kernel="minkowski", order=1, top=1)
    assert nearest["value"] == len(grams(prose(2)) ^ grams(sources["c"]))
    assert [row["source"] for row in index.rank(essay, per="source")] == ["a", "b", "c"]
    with pytest.raises(ValueError, match="sigma goes with another kernel"):
        index.rank(essay, sigma=2)
    (tmp_path / "cut.docx").write_bytes(b"PK\x03\x04")
    with pytest.warns(plagindex.UnreadableWarning, match="cut"):
        assert index.rank(tmp_path / "cut.docx") == []


def test_rows_are_those_of_the_csv(reports, tmp_path):
    plagindex.write(iter(reports), tmp_path / "all.csv", "csv")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        written = list(csv.DictReader(file))
    frame = pd.DataFrame(plagindex.rows(reports))
    assert list(frame.columns) == list(written[0])
    assert list(frame.document) == [row["document"] for row in written]
    assert frame.offset.sum() == sum(int(row["offset"] or 0) for row in written) > 0
    assert plagindex.rows(reports[1]) == reports[1].rows()


def test_one_report_is_a_page_and_many_a_folder(reports, tmp_path):
    plagindex.write(reports[1], tmp_path / "one.html", "html", anonymous_sources=True)
    page = (tmp_path / "one.html").read_bytes().decode()
    assert page == reports[1].html(anonymous_sources=True)
    assert "copies/" not in page
    plagindex.write(reports, tmp_path / "many", "html")
    assert len(list((tmp_path / "many").iterdir())) > len(reports)
    (tmp_path / "notes.txt").write_text("Not a report.")
    with pytest.raises(FileExistsError):
        plagindex.write(reports, tmp_path / "notes.txt", "text")
    with pytest.raises(ValueError, match="not one of text, json"):
        plagindex.write(reports, tmp_path / "out", "yaml")


def test_a_notebook_gets_the_page_in_a_sandbox():
    text = f'{prose(1)} "></iframe><script>alert(1)</script> {prose(2)}'
    report = plagindex.compare(text, text)
    frame = re.fullmatch(
        r'<iframe [^<>]*sandbox="allow-scripts"[^<>]* srcdoc="([^"<>]*)"></iframe>',
        report._repr_html_(),
    )
    assert html.unescape(frame[1]).endswith(report.html())


def test_equal_id_counts_unless_skipped_and_ineffective_exclusions_warn(tmp_path):
    record = ("task/2", prose(1), {"author": "x"})
    plagindex.build([record], tmp_path / "a.plx")
    index = plagindex.Index(tmp_path / "a.plx")
    with pytest.warns(plagindex.SearchWarning, match="skip_same_id=True"):
        assert index.query(record).similarity == 1
    assert index.query(record, skip_same_id=True).set_aside == ["task/2"]
    with pytest.warns(plagindex.SearchWarning, match='exclude_same "auhtor".*author'):
        index.query(prose(1), exclude_same="auhtor")
    with pytest.raises(ValueError, match="scoring has decay=-1"):
        index.query(prose(1), scoring={"retrieval": {"decay": -1}})
