"""What the browser extension states is obeyed or refused."""

import json

import pytest

from harness.errors import UsageError
from harness.formats import folder_settings
from harness.formats.cases import companion
from harness.formats.cases.receive import receive


def problem(*answers, **fields):
    tests = [{"input": "40 2\n", "output": answer} for answer in answers]
    return {"name": "Add", "url": "u", "timeLimit": 1000, "tests": tests} | fields


def send(out, *answers, **fields):
    return receive(companion.parse(problem(*answers, **fields)), out, None)


def test_a_correction_replaces_what_was_sent_before(tmp_path):
    send(tmp_path, "41\n", "43\n")
    receipt = send(tmp_path, "42\n", timeLimit=3000)
    assert (receipt.folder / "tests/1.out").read_text() == "42\n"
    assert not (receipt.folder / "tests/2.in").exists()
    assert folder_settings.read(receipt.folder / "harness.toml")["time_limit"] == 3
    assert "tests/1.out is corrected" in receipt.differences


def test_an_edited_sample_is_kept_whole_and_the_correction_is_saved_apart(tmp_path):
    folder = send(tmp_path, "41\n").folder
    (folder / "tests/1.in").write_text("40 1\n")
    [difference] = send(tmp_path, "42\n").differences
    assert "differs" in difference
    assert (folder / "tests/1.in").read_text() == "40 1\n"
    assert (folder / "tests/1.out").read_text() == "41\n"
    assert (folder / ".received/tests/1.out").read_text() == "42\n"


def test_a_folder_with_no_record_loses_nothing(tmp_path):
    folder = send(tmp_path, "41\n").folder
    (folder / ".received.json").unlink()
    assert send(tmp_path, "42\n").differences
    assert (folder / "tests/1.out").read_text() == "41\n"


def test_a_downloaded_input_means_the_standard_streams():
    streams = {
        "input": {"type": "regex", "pattern": "add_.*input[.]txt"},
        "output": {"type": "file", "fileName": "add_output.txt"},
    }
    assert companion.parse(problem("42\n", **streams)).files is None


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("input", {"type": "socket"}),
        ("output", {"type": "regex"}),
        ("output", "stdout"),
        ("testType", "several"),
        ("interactive", "yes"),
        ("timeLimit", True),
    ],
)
def test_a_value_that_is_not_understood_is_refused(key, value):
    with pytest.raises(ValueError, match=key):
        companion.parse(problem("42\n") | {key: value})


def test_conversations_are_not_judged_as_samples(tmp_path):
    path = tmp_path / "a.json"
    path.write_text(json.dumps(problem("42\n", interactive=True)))
    with pytest.raises(UsageError, match="--interactor"):
        companion.read(path, has_interactor=False)
    assert companion.read(path, has_interactor=True).cases
