"""Only what harness wrote, and nobody has edited, is replaced."""

import json
import os
from xml.etree import ElementTree

import pytest

from harness.cli.files import write_file
from harness.data.ownership import Standing, record_of, sealed, standing_of
from harness.errors import UsageError
from harness.formats.cases.save import Destination, save_case
from harness.formats.icpc.deliver import deliver, deliver_settings, require_replaceable
from harness.workflows.overwrite import require_writable
from tests.driver import ROOT

JSON = b'{\n "format_version": 1,\n "name": "old"\n}\n'
SVG = b"<svg>old</svg>\n"
PDF = b"%PDF-1.7\nold\nstartxref\n9\n%%EOF"
QUOTING = b"<p>old harness sha256:" + b"0" * 64 + b"</p>"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def write(path, content):
    require_writable([str(path)])
    write_file(str(path), content)


def test_a_seal_spoils_no_format():
    assert json.loads(sealed(JSON))["name"] == "old"
    assert ElementTree.fromstring(sealed(SVG)).text == "old"
    assert sealed(PDF).startswith(b"%PDF-1.7\nold\n% ")
    assert sealed(PDF).endswith(b"\nstartxref\n9\n%%EOF")


@pytest.mark.parametrize("content", [JSON, SVG, PDF, QUOTING])
def test_an_output_is_replaced_until_it_is_edited(tmp_path, capsys, content):
    path = tmp_path / "out"
    path.touch()
    write(path, content)
    write(path, content)
    assert names_in(tmp_path) == ["out"]
    edited = path.read_bytes().replace(b"old", b"mine")
    path.write_bytes(edited)
    write(path, content)
    assert (tmp_path / "out.edited").read_bytes() == edited
    assert path.read_bytes() == sealed(content)
    assert "out.edited" in capsys.readouterr().err


def test_the_line_ends_of_a_checkout_are_no_edit(tmp_path):
    (tmp_path / "out").write_bytes(sealed(JSON).replace(b"\n", b"\r\n"))
    assert standing_of(tmp_path / "out") is Standing.UNEDITED


@pytest.mark.parametrize("content", [b"n\nwhere\n1 <= n <= 9", b'{"mine": 1}', SVG, PDF, b"\n"])
def test_any_other_file_is_refused(tmp_path, content):
    (tmp_path / "report.json").write_bytes(content)
    with pytest.raises(UsageError, match="not written by harness"):
        require_writable([str(tmp_path / "report.json")])


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    (tmp_path / "out").write_text("mine")
    write_file(str(tmp_path / "out"), JSON)
    assert (tmp_path / "out.edited").read_text() == "mine"


@pytest.mark.parametrize("name", ["judge.json", "stress.json", "grades.csv", "pages/amy.html"])
def test_what_an_earlier_release_wrote_is_kept(name):
    assert standing_of(ROOT / "tests/released/94e73f0" / name) is Standing.EDITED


def test_a_table_is_known_by_the_copy_beside_it(tmp_path):
    table = tmp_path / "upload.csv"
    table.write_text("amy,5")
    record_of(table).write_text("amy,5")
    assert standing_of(table) is Standing.UNEDITED
    table.write_text("amy,6")
    assert standing_of(table) is Standing.EDITED


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write(tmp_path / "pipe", JSON)
    assert os.read(reader, 100) == JSON
    os.close(reader)


def test_a_log_behind_a_descriptor_is_added_to(tmp_path):
    (tmp_path / "log").write_bytes(b"earlier\n")
    with (tmp_path / "log").open("ab") as log:
        write(f"/dev/fd/{log.fileno()}", JSON)
    assert (tmp_path / "log").read_bytes() == b"earlier\n" + JSON


def test_an_export_clears_what_a_killed_one_left(tmp_path):
    (tmp_path / f".export-{'a' * 32}" / "new").mkdir(parents=True)
    (tmp_path / ".export-mine").mkdir()
    deliver({"problem.yaml": b"name: A"}, tmp_path / "p")
    assert names_in(tmp_path) == [".export-mine", "p"]


def test_an_export_takes_the_place_of_an_empty_file_but_not_of_a_package(tmp_path):
    (tmp_path / "p.zip").touch()
    assert deliver({"problem.yaml": b"name: A"}, tmp_path / "p.zip") is None
    (tmp_path / "problem.yaml").write_text("name: Mine")
    with pytest.raises(UsageError, match="not written by harness"):
        require_replaceable(tmp_path)


def test_an_edited_list_of_problems_is_kept(tmp_path):
    path = tmp_path / "problems.yaml"
    deliver_settings(path, b"- id: a\n")
    assert deliver_settings(path, b"- id: b\n") is None
    path.write_bytes(b"# Mine\n" + path.read_bytes())
    assert deliver_settings(path, b"- id: c\n").read_bytes().startswith(b"# Mine")


@pytest.mark.parametrize(("answer", "suffixes"), [(b"2", {".in", ".ans"}), (None, {".unanswered"})])
def test_a_case_is_saved_as_its_package_reads_it(tmp_path, answer, suffixes):
    (tmp_path / "problem.yaml").touch()
    folder = tmp_path / "data/secret/found"
    save_case(Destination(folder), "gap", b"1", answer)
    assert {path.suffix for path in folder.iterdir()} == suffixes
