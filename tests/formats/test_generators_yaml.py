"""Reading a generators.yaml, and adding a case to one."""

import pytest

from harness.errors import UsageError
from harness.formats.bapc.adding import add_case
from harness.formats.bapc.listing import read_listing
from harness.formats.icpc.load import IcpcPackage


def package_with(root, text):
    (root / "generators").mkdir()
    (root / "generators/generators.yaml").write_bytes(text.encode())
    (root / "problem.yaml").write_text("name: Sum\n")
    return root


def secret(entries):
    return f"data: {{secret: {{data: {entries}}}}}"


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_cases_are_numbered_through_all_groups(tmp_path):
    text = """
data:
  secret:
    data:
      - many: {generate: 'g {count}', count: 8..=14}
      - group: {data: {yes: g, 01: g}}
      - ~: {generate: 'g {count}', count: [1, 100]}
  sample: {data: ['': g]}
"""
    names = [rule.name for rule in read_listing(package_with(tmp_path, text)).cases]
    assert names[:2] == ["sample/01", "secret/02-many-08"]
    assert names[-4:] == ["secret/1-group/01", "secret/1-group/yes", "secret/09-1", "secret/10-100"]


def test_seeds_are_those_of_bapctools(tmp_path):
    text = secret(
        "[a: {generate: 'stdout.py {seed} {count}', count: 2}, b: {generate: 'stdout.py {seed:42}', random_salt: bob}]"
    )
    seeds = [rule.command.seed for rule in read_listing(package_with(tmp_path, text)).cases]
    assert seeds == [256329547, 1581952888, 593058468]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("data: {secrets: {}}", "did you mean secret"),
        ("random_salt: 12", "put 12 in quotes"),
        (secret("{a: g, a: h}"), "twice"),
        (secret("{a: }"), "is empty"),
        (secret("{a: {generat: g}}"), "did you mean generate"),
        (secret("{a: {in: x, anz: y}}"), "no key anz"),
        (secret("{../a: g}"), "can be named"),
        (secret("{a: 'g {seed} {seed:1}'}"), "only once"),
        (secret("{a: 'g {count}'}"), "no count"),
        (secret("{a: {in: x, count: 101}}"), "1 to 100"),
        (secret("{a: {include: [b]}, b: g}"), "no earlier case"),
        (secret("{a: {in: x, count: 1}, a-1: g}"), "two entries"),
    ],
)
def test_what_is_not_understood_is_refused(tmp_path, text, cause):
    with pytest.raises(UsageError, match=f"generators.yaml:1: .*{cause}"):
        read_listing(package_with(tmp_path, text))


def test_each_different_command_with_a_seed_is_a_generator(tmp_path):
    text = secret("{a: 'g.py {seed}', b: 'g.py  {seed:2}', c: g.py 7, d: 'g.py n={seed} {name}'}")
    (package_with(tmp_path, text) / "generators/g.py").touch()
    families = IcpcPackage(tmp_path, lambda: tmp_path).problem().generators
    assert [family.maker.arguments for family in families] == [
        ("{seed}",),
        ("n={seed}", "testcase"),
    ]


ENTRY = '"new": {copy: "manual/new"}'


@pytest.mark.parametrize(
    ("before", "after", "name"),
    [
        ("    data:\n      - a: g  # why\n\n  # next\n", f"    data:\n      - a: g  # why\n      - {ENTRY}\n\n  # next\n", "2-new"),
        ("    data:\n    - a:\n        in: |\n          # 1\n", f"    data:\n    - a:\n        in: |\n          # 1\n    - {ENTRY}\n", "2-new"),
        ("    data:\r\n      a: g", f"    data:\r\n      a: g\r\n      {ENTRY}\r\n", "new"),
        ("    data: []  # none\n", f"    data:  # none\n      - {ENTRY}\n", "1-new"),
        ("    data:\n", f"    data:\n      - {ENTRY}\n", "1-new"),
        ("    retries: 2\n", f"    retries: 2\n    data:\n      - {ENTRY}\n", "1-new"),
    ],
)  # fmt: skip
def test_adding_a_case_only_inserts_text(tmp_path, before, after, name):
    start = "data:\n  secret:\n"
    path = add_case(package_with(tmp_path, start + before), "secret", "new", b"1 2\n", b"3\n")
    assert path == tmp_path / f"data/secret/{name}.in"
    assert path.read_bytes() == b"1 2\n"
    assert (tmp_path / "generators/manual/new.ans").read_bytes() == b"3\n"
    assert (tmp_path / "generators/generators.yaml").read_bytes().decode() == start + after


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (secret("[a: g]"), "between brackets"),
        ("data: {sample: {}}", "no group secret"),
        ("data:\n  secret:\n    data:\n      new: g\n", "twice"),
        ("data:\n  secret: &same\n    data:\n      - a: g\n  fuzz: *same\n", "alias"),
    ],
)
def test_a_case_that_cannot_be_added_changes_nothing(tmp_path, text, cause):
    before = contents(package_with(tmp_path, text))
    with pytest.raises(UsageError, match=cause):
        add_case(tmp_path, "secret", "new", b"1 2\n", b"3\n")
    assert contents(tmp_path) == before
