import json
import signal
import time

import pytest

from harness import Rng
from tests.driver import BFS, ROOT

FEW = ("gen", "--family", "uniform", "--count", "3")


def test_random_numbers_never_change():
    rng = Rng(0, "uniform", 1)
    assert [rng.between(1, 100) for _ in range(4)] == [73, 23, 43, 61]
    assert rng.shuffled("abcde") == ["c", "d", "a", "e", "b"]
    assert rng.between(0, 10**18) == 171299415871632827


def test_gen_reproduces_the_committed_set_and_judge_prefers_it(harness):
    assert harness("gen").code == 0
    assert harness.snapshot("cases") == harness.snapshot(ROOT / "cases")
    assert "from ./cases" in harness("judge", "--command", "true").out.splitlines()[0]


def test_judge_ignores_a_cases_folder_that_gen_did_not_write(harness):
    harness.write("cases/1.in", "1\n")
    assert "the bundled set" in harness("judge", "--command", "true").out.splitlines()[0]


def test_the_seed_changes_random_cases_and_check_remembers_it(harness):
    harness(*FEW)
    first = harness.snapshot()
    harness(*FEW, "--seed", 1)
    assert all(
        content != first[name] for name, content in harness.snapshot().items() if ".in" in name
    )
    assert harness("gen", "--check").code == 0
    stale = harness(*FEW, "--check")
    assert stale.code == 1
    assert "001-uniform-1.in: stale" in stale.out


def test_check_names_each_file_and_gen_repairs_them_without_loss(harness):
    harness(*FEW)
    harness.write("cases/001-uniform-1.out", "my edit\n")
    (harness.folder / "cases/002-uniform-2.in").unlink()
    done = harness("gen", "--check")
    assert done.code == 1
    assert "001-uniform-1.out: edited" in done.out
    assert "002-uniform-2.in: missing" in done.out
    assert harness.judge(BFS).refused("002-uniform-2.in", "harness gen")

    assert harness(*FEW).code == harness("gen", "--check").code == 0
    assert harness.snapshot()["001-uniform-1.out.edited"] == b"my edit\n"


def test_gen_removes_only_its_own_files(harness):
    harness(*FEW)
    harness.write("cases/mine.in", "mine")
    harness("gen", "--family", "uniform", "--count", 1)
    names = {"001-uniform-1.in", "001-uniform-1.out", "manifest.json", "mine.in"}
    assert set(harness.snapshot()) == names


@pytest.mark.parametrize("name", ["001-uniform-1.in", "manifest.json"])
def test_gen_refuses_to_overwrite_a_strangers_file(harness, name):
    harness.write(f"cases/{name}", "{}")
    assert harness(*FEW).refused(name, "not written by gen")
    assert harness.snapshot() == {name: b"{}"}


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_set_is_never_judged(harness, stop):
    with harness.start("gen", "--family", "small", "--count", 2000) as process:
        while process.poll() is None and not (harness.folder / "cases/0002-small-2.in").exists():
            time.sleep(0.001)
        process.send_signal(stop)
    assert harness.judge(BFS).refused("interrupted")
    assert harness("gen", "--family", "small", "--count", 3).code == 0
    assert len(harness.snapshot()) == 7


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format_version": 99}, "upgrade"),
        ({"cases": [{"name": "x"}]}, "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_understood_is_refused(harness, change, words):
    harness(*FEW)
    path = harness.folder / "cases/manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert harness(*FEW).refused("manifest.json", words)


def test_a_version_1_manifest_opens(harness):
    entry = {
        "name": "a",
        "family": "f",
        "purpose": "Why it exists.",
        "input_sha256": "",
        "answer_sha256": "",
    }
    head = {"format_version": 1, "generator": "harness", "problem": "Snakes and Ladders", "seed": 0}
    rest = {"family": None, "count": None, "complete": True, "cases": [entry]}
    harness.write("cases/manifest.json", json.dumps(head | rest))
    harness.write("cases/a.in", "1\n")
    harness.write("cases/a.out", "1\n")
    assert "Why it exists." in harness("judge", "--command", "true").out


def test_bad_requests(harness):
    assert harness("gen", "--family", "nope").refused("nope", "--list")
    assert harness("gen", "--count", 3).refused("--family")
    assert harness("gen", "--family", "sample", "--count", 3).refused("only 2")
    assert harness.snapshot() == {}
