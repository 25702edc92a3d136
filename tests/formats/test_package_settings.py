"""What a package or a contest states is obeyed or refused, and is exported as it was understood."""

import re

import pytest
import yaml

from harness.errors import UsageError
from harness.formats.contest import as_listed, read_contest
from harness.formats.icpc.conversion import convert, copy_of
from harness.formats.icpc.export import Export, Material
from harness.formats.icpc.export_sources import program_files, solution_files
from harness.formats.icpc.load import IcpcPackage
from harness.formats.icpc.settings import as_yaml
from harness.model.case import Case
from harness.model.problem import TimeMargins
from harness.model.results import CaseResult
from harness.model.timings import Duty, GroupTime, Timings
from harness.model.verdict import Verdict

MODERN = "problem_format_version: 2025-09\n"
SCORED = MODERN + "type: scoring\n"


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)


def load(tmp_path, files):
    root = tmp_path / "p"
    for case in ("sample/1", "secret/a/1", "secret/a/2", "secret/b/1"):
        write(root, {f"data/{case}.in": case, f"data/{case}.ans": "1"})
    write(root, {"problem.yaml": MODERN} | files)
    return IcpcPackage(root, lambda: tmp_path / "filled").problem()


def exported(tmp_path, files, version):
    problem, cases, groups, said, unchanged = convert(load(tmp_path, files), version, True)
    material = Material(cases, (), groups, {}, {}, {}, said, [], [], {}, None, unchanged)
    written = Export(problem, material, version).files
    return {name: bytes(content).decode() for name, content in written.items()}


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("problem.yaml", "validaton: custom", "did you mean validation"),
        ("problem.yaml", "time_limit: 3", "time_limit does not belong"),
        ("problem.yaml", "timelimit: 3", "did you mean time_limit"),
        ("problem.yaml", "limits: {stack: 9}", "stack"),
        ("problem.yaml", "limits: {time_multipliers: {ac: 9}}", "ac is unknown"),
        ("problem.yaml", "limits: {output: 5000}", "output can be at most"),
        ("problem.yaml", "limits: {compilation_time: 600}", "compilation_time"),
        ("data/secret/test_group.yaml", "output_validator_arg: [a]", "output_validator_args?"),
        ("data/secret/test_group.yaml", "static_validation_score: 5", "static"),
        ("data/secret/a/1.yaml", "time_limit: 5", "time_limit"),
        ("domjudge-problem.ini", "special_compare='float'", "special_compare"),
        ("submissions/submissions.yaml", "accepted: {permited: [AC]}", "permitted?"),
    ],
)
def test_a_setting_that_would_be_dropped_is_refused(tmp_path, name, text, named):
    with pytest.raises(UsageError, match=re.escape(named)):
        load(tmp_path, {name: text}).known_solutions()


def test_values_stay_as_they_were_typed(tmp_path):
    text = MODERN + "name: {en: 007, no: Ja}\nconstants: {low: 1.50, mask: 010}"
    problem = load(tmp_path, {"problem.yaml": text})
    assert problem.wording.titles == {"en": "007", "no": "Ja"}
    assert problem.wording.constants["low"] == "1.50"
    assert problem.wording.constants["mask"] == "010"


@pytest.mark.parametrize(
    ("text", "margins"),
    [
        ("", (5, 2, 1)),
        ("limits: {time_multiplier: 3, time_safety_margin: 4}", (3, 4, 1)),
        (MODERN + "limits: {time_limit: 1}", (2, 1.5, None)),
        (
            MODERN + "limits: {time_resolution: 0.25, time_multipliers: {time_limit_to_tle: 3}}",
            (2, 3, 0.25),
        ),
    ],
)
def test_the_margins_of_a_package(tmp_path, text, margins):
    assert load(tmp_path, {"problem.yaml": text}).time_margins == margins


@pytest.mark.parametrize(
    ("margins", "suggested"),
    [((2, 1.5, None), 1), ((10, 1.5, None), 3), ((4, 1.5, 0.75), 1.5), ((10, 4, None), None)],
)
def test_a_suggested_limit_keeps_the_margins(margins, suggested):
    def took(seconds, duty):
        result = CaseResult(Case("1", b""), Verdict.AC, seconds, seconds, 0)
        return GroupTime("a", "", duty, result, margins=TimeMargins(*margins))

    assert Timings("P", 1, [took(0.3, Duty.PASS), took(9, Duty.EXCEED)]).suggested == suggested


def test_a_problem_takes_the_limit_and_the_name_that_its_contest_lists(tmp_path):
    write(tmp_path, {"problems.yaml": "- {id: p, name: Cap, time_limit: 6.5}"})
    problem = as_listed(load(tmp_path, {}), tmp_path / "p")
    assert problem.name == "Cap"
    assert problem.limits.seconds == 6.5
    assert problem.time_rule is None
    assert yaml.safe_load(copy_of(problem)["problem.yaml"])["limits"]["time_limit"] == 6.5
    with pytest.raises(UsageError, match=r"6\.5 s, but the problem itself says 2 s"):
        as_listed(load(tmp_path, {".timelimit": "2"}), tmp_path / "p")


def test_a_contest_keeps_its_order_its_labels_and_its_colours(tmp_path):
    listed = "- {id: 010, label: 01, rgb: 001100}\n- {id: b, label: 02, rgb: 123e45}"
    write(tmp_path, {"problems.yaml": listed, "contest.yaml": "order: [02, 01]"})
    text = as_yaml([entry.settings for entry in read_contest(tmp_path).entries]).decode()
    assert re.findall("'(.*)'", text) == ["02", "123e45", "010", "01", "001100"]


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("problems.yaml", "- id: a\n  rgb: #ff0000", "quotes"),
        ("contest.yaml", "problems: [{id: a}]", "move them"),
        ("contest.yaml", "order: AB", "order"),
    ],
)
def test_what_a_contest_would_drop_is_refused(tmp_path, name, text, named):
    write(tmp_path, {"problems.yaml": "- id: a"} | {name: text})
    with pytest.raises(UsageError, match=named):
        read_contest(tmp_path)


TOLERANCE = "output_validator_args: [float_tolerance, 1e-5]"


def test_a_tolerance_goes_where_domjudge_reads_it(tmp_path):
    files = exported(tmp_path, {"data/secret/test_group.yaml": TOLERANCE}, "domjudge")
    assert (
        "tolerance 1e-05"
        in yaml.safe_load(files["data/secret/testdata.yaml"])["output_validator_flags"]
    )
    assert "data/sample/testdata.yaml" not in files
    files = exported(tmp_path, {"data/sample/test_group.yaml": TOLERANCE}, "domjudge")
    assert "tolerance 1e-05" in yaml.safe_load(files["problem.yaml"])["validator_flags"]


def test_legacy_flags_go_where_2025_reads_them(tmp_path):
    own = {
        "problem.yaml": "validation: custom\nvalidator_flags: 08",
        "output_validators/check.py": "",
        "input_validators/valid.py": "",
        "data/secret/b/testdata.yaml": "output_validator_flags: more\ninput_validator_flags: n=5",
    }
    files = exported(tmp_path, own, "icpc")
    assert yaml.safe_load(files["data/secret/004-b-1.yaml"]) == {
        "output_validator_args": ["08", "more"],
        "input_validator_args": {"valid": ["n=5"]},
    }
    assert {"output_validator/check.py", "input_validators/valid.py"} <= files.keys()


def test_groups_and_constants_are_written_for_domjudge(tmp_path):
    own = {
        "problem.yaml": SCORED + "constants: {most: 9}",
        "submissions/accepted/a.py": "print({{most}})",
        "data/secret/a/test_group.yaml": "max_score: 30",
        "data/secret/b/test_group.yaml": "max_score: 70\nrequire_pass: secret/a",
    }
    files = exported(tmp_path, own, "domjudge")
    assert yaml.safe_load(files["data/secret/1-a/testdata.yaml"])["accept_score"] == 30
    assert yaml.safe_load(files["data/secret/2-b/testdata.yaml"])["accept_score"] == 70
    assert "data/secret/2-b/002-a-1.in" in files
    assert files["submissions/accepted/a.py"].strip() == "print(9)"


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"data/secret/a/1.yaml": "args: [x]"}, "arguments or the files of secret/a/1"),
        ({"data/secret/a/1.yaml": TOLERANCE}, "differ"),
        ({"include/cpp/main.cpp": ""}, "include/"),
        ({"problem.yaml": MODERN + "languages: cpp"}, "languages"),
        ({"problem.yaml": "type: scoring", "data/testdata.yaml": "grader_flags: avg"}, "scoring"),
        ({"problem.yaml": SCORED, "output_validator/check.py": ""}, "checker may give points"),
    ],
)
def test_what_domjudge_would_read_differently_is_refused(tmp_path, files, named):
    with pytest.raises(UsageError, match=named):
        exported(tmp_path, files, "domjudge")


def test_a_program_brings_all_that_it_includes(tmp_path):
    files = {
        "accepted/a.cpp": '#include "near.h"\n#include "../far.h"\n#include "other.cpp"\n#include "absent.h"',
        "accepted/near.h": '#include "../far.h"\n#include "second.h"',
        "accepted/second.h": '#include "near.h"',
        "accepted/other.cpp": "int other;",
        "far.h": "#pragma once\nint far;",
    }
    write(tmp_path, files)
    found = program_files(tmp_path / "accepted/a.cpp")
    assert found.keys() == {"a.cpp", "near.h", "second.h"}
    assert b"".join(found.values()).count(b"int far;") == 1
    assert found["a.cpp"].split() == b'#include "near.h" int other; #include "absent.h"'.split()


def test_a_script_brings_its_modules(tmp_path):
    write(tmp_path, {"a.py": "import mine", "mine.py": "x = 1"})
    assert solution_files(tmp_path / "a.py") == {"__main__.py": b"import mine", "mine.py": b"x = 1"}
