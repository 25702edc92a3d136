"""`gen` and the other commands in a package that has a generators.yaml."""

import pytest

from harness import Judge
from harness.formats.bapc.adding import add_case
from harness.model.inputs import Seed
from harness.tools.generation import make_input
from tests.conftest import VALIDATOR
from tests.driver import SUM

YAML = "p/generators/generators.yaml"
LISTED = """solution: /submissions/accepted/sum.py
generators:
  both: [both.py, lib/text.py]
data:
  sample:
    data:
      - first: {in: 1 2}
  secret:
    include: [sample]
    test_group.yaml:
      output_validator_args: [float_tolerance, 1e-6]
    data:
      - echo: echo.py {{N}} 4
      - own: both {seed}
      - hand: {copy: manual/hand, yaml: {hint: Small}}
  invalid_input:
    data:
      - short: {in: '1', count: 2}
"""


@pytest.fixture
def listed(harness):
    files = {
        "problem.yaml": "problem_format_version: 2025-09\nname: Sum\nconstants: {N: 30}\nlimits: {time_limit: 5}\n",
        "generators/generators.yaml": LISTED,
        "generators/echo.py": "import sys; print(*sys.argv[1:])",
        "generators/both.py": "import sys, text\ntext.save('in', sys.argv[1] + ' 0')\ntext.save('ans', sys.argv[1] + '.0')",
        "generators/lib/text.py": "def save(suffix, line):\n with open('testcase.' + suffix, 'w') as file: print(line, file=file)",
        "generators/manual/hand.in": "5 6\n",
        "input_validators/two.py": VALIDATOR,
        "submissions/accepted/sum.py": SUM,
    }
    for name, content in files.items():
        harness.write(f"p/{name}", content)
    harness.judge_options = ["--problem", "p"]
    return harness


def gen(driver, *options):
    return driver("gen", "--problem", "p", *options)


def test_gen_writes_what_is_listed(listed):
    assert "secret/2-echo.in: missing" in gen(listed, "--check").out
    assert not (listed.folder / "p/data").exists()
    assert "Wrote 5 cases" in gen(listed).out
    data = listed.folder / "p/data"
    assert (data / "secret/2-echo.in").read_text() == "30 4\n"
    assert (data / "secret/2-echo.ans").read_text() == "34\n"
    assert (data / "secret/3-own.ans").read_text().endswith(".0\n")
    assert (data / "secret/4-hand.yaml").read_text() == "{hint: Small}\n"
    assert (data / "secret/1-first.in").resolve() == data / "sample/1-first.in"
    assert (data / "invalid_input/6-short-2.in").is_symlink()
    assert gen(listed, "--check").code == 0


def test_gen_loses_no_file_of_the_users(listed):
    right = listed.write("p/data/sample/1-first.in", "1 2\n")
    inode = right.stat().st_ino
    listed.write("p/data/secret/4-hand.in", "mine\n")
    listed.write("p/data/secret/notes.txt", "mine too\n")
    assert "notes.txt" in gen(listed).err
    assert right.stat().st_ino == inode
    assert listed.snapshot("p/data.edited") == {"4-hand.in": b"mine\n"}

    listed.write("p/data/secret/2-echo.ans", "edited\n")
    listed.replace(YAML, "- echo:", "- other:")
    listed.replace(YAML, "in: 1 2", "in: 2 2")
    assert "2-echo.ans: edited" in gen(listed, "--check").out
    assert gen(listed).code == 0
    assert listed.snapshot("p/data.edited1") == {"2-echo.ans": b"edited\n", "1-first.in": b"1 2\n"}
    assert "2-echo.in" not in listed.snapshot("p/data")
    assert "notes.txt" in listed.snapshot("p/data")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{{N}} 4", "1 2 3", "an invalid input came from secret/2-echo"),
        ("in: '1'", "in: 1 1", "meant to be invalid"),
        ("manual/hand", "manual/absent", "absent.in, which does not exist"),
    ],
)
def test_gen_writes_nothing_if_a_case_is_bad(listed, old, new, cause):
    listed.replace(YAML, old, new)
    done = gen(listed)
    assert done.code in (2, 3)
    assert cause in done.err
    assert not (listed.folder / "p/data").exists()


def test_a_generator_that_fails_gets_the_next_seed(listed):
    listed.write(
        "p/generators/echo.py",
        "import sys; assert int(sys.argv[1]) % 3 == 0; print(sys.argv[1], 1)",
    )
    listed.write(
        YAML, "data: {secret: {retries: 3, data: {a: 'echo.py {seed}', b: 'echo.py {seed:1}'}}}"
    )
    assert "accepted/sum.py gives the answers" in gen(listed).err
    assert int((listed.folder / "p/data/secret/a.ans").read_text()) % 3 == 1


def test_an_interactive_problem_gets_empty_answers_in_a_contest_too(listed):
    listed.replace("p/problem.yaml", "name:", "type: interactive\nname:")
    listed.write("p/output_validator/talk.py", "exit(42)")
    listed.write("problems.yaml", "- {id: p, label: A}")
    assert "5 cases" in listed("gen").out
    assert (listed.folder / "p/data/secret/2-echo.ans").read_bytes() == b""


def test_other_commands_make_the_cases_and_write_nothing(listed):
    before = listed.snapshot("p")
    judged = listed.submit("a.py", SUM)
    assert judged.verdict == "AC"
    assert len(judged.solution["cases"]) == 5
    assert listed("check", "--problem", "p").code == 0
    assert judged.err.count("Making the cases") == 1
    listed.write("problems.yaml", "- {id: p, label: A}")
    assert "5 cases" in listed("export", "--format", "icpc-legacy", "--out", "old").out
    assert "harness gen" in listed("export", "--format", "icpc", "--out", "copy").out
    assert listed.snapshot("p") == before


def test_gen_mends_data_and_a_broken_file_stops_only_gen(listed):
    gen(listed)
    (listed.folder / "p/data/sample/1-first.in").unlink()
    assert listed.submit("a.py", SUM).refused("harness gen")
    assert gen(listed).code == 0
    listed.write(YAML, "data: [")
    assert listed.judge("a.py").verdict == "AC"
    assert gen(listed).refused("not valid YAML")


def test_an_added_case_renumbers_the_others_as_gen_would(listed):
    gen(listed)
    root = listed.folder / "p"
    assert add_case(root, "sample", "found", b"7 8\n", b"15\n") == root / "data/sample/2-found.in"
    assert (root / "data/secret/2-found.ans").read_bytes() == b"15\n"
    assert (root / "data/invalid_input/7-short-2.in").read_bytes() == b"1\n"
    assert gen(listed, "--check").code == 0


def test_a_seeded_command_gives_new_inputs(listed, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE", listed.environment["HARNESS_CACHE"])
    with Judge(listed.folder / "p", on_event=id) as judge:
        [family] = judge.problem.generators
        first, second = (judge.perform(make_input, family, Seed((n,))).data for n in (1, 2))
    assert first.endswith(b" 0\n")
    assert first != second
