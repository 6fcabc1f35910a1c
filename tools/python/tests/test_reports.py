"""What written reports disclose: anonymous sources and file permissions."""

import os
import stat

import pytest

import plagindex

from support import prose


def generate_thesis(author):
    return f"{prose('title', 14)} {author} {prose('declaration', 60)}"


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def report():
    return plagindex.compare(generate_thesis("Ownname"), generate_thesis("Othername"))


def test_anonymous_page_omits_unshared_source_text(report):
    assert "Othername" not in report.html(anonymous_sources=True)
    assert "Othername" in report.html()


@pytest.mark.parametrize("output_format", ["text", "csv", "html"])
def test_anonymous_file_omits_unshared_source_text(report, tmp_path, output_format):
    plagindex.write(report, tmp_path / "named", output_format)
    assert "Othername" in (tmp_path / "named").read_text(encoding="utf-8")
    plagindex.write(report, tmp_path / "anonymous", output_format, anonymous_sources=True)
    output = (tmp_path / "anonymous").read_text(encoding="utf-8")
    assert "Ownname" in output
    assert "Othername" not in output


@pytest.mark.skipif(os.name != "posix", reason="requires POSIX file modes")
def test_report_is_no_more_readable_than_its_document(index, tmp_path):
    document_path = tmp_path / "private.txt"
    document_path.write_text(prose(1))
    document_path.chmod(0o600)
    report = index.query(document_path)
    plagindex.write(report, tmp_path / "report.json", "json")
    plagindex.write([report], tmp_path / "pages", "html")
    assert get_mode(tmp_path / "report.json") == 0o600
    assert get_mode(tmp_path / "pages") == 0o700
    assert [get_mode(page) for page in (tmp_path / "pages").iterdir()] == [0o600, 0o600]
