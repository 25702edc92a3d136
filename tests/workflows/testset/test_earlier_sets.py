"""A set that an earlier release drew from a spec is verified, and need not be what `gen` makes."""

import shutil

import pytest

from tests.driver import ROOT


@pytest.fixture
def earlier(harness):
    """With one more case in the plan, `gen` would make another set than the stored one."""
    shutil.copytree(ROOT / "tests/released/9cba526/round/a", harness.folder, dirs_exist_ok=True)
    harness.replace("generators/plan.py", "families(12)", "families(13)")
    return harness


def test_it_passes_and_is_left_alone(earlier):
    before = earlier.snapshot()
    done = earlier("gen", "--check")
    assert done.code == 0
    assert "would make others" in done.out + done.err
    assert earlier("check").code == 0
    assert earlier.snapshot() == before


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("generators/plan.py", "3 -5 4", "3 -5 5"),
        ("cases/sample-1.in", "3 -5 4", "2 -5 4"),
        ("cases/sample-1.out", "5", "6"),
    ],
)
def test_any_other_difference_fails(earlier, name, old, new):
    earlier.replace(name, old, new)
    assert earlier("gen", "--check").code == 1


def test_a_stale_set_of_this_release_fails(earlier):
    assert earlier("gen").code == 0
    earlier.replace("generators/plan.py", "families(13)", "families(14)")
    assert earlier("gen", "--check").code == 1


def test_with_only_its_manifest_the_new_cases_are_checked(earlier):
    earlier.replace("generators/plan.py", "families(13)", "families(6)")
    earlier.replace("reference/input.spec", "where", "where\nn != 77")
    for path in earlier.folder.glob("cases/*"):
        if path.name != "manifest.json":
            path.unlink()
    before = earlier.snapshot()
    done = earlier("check")
    assert done.code == 0
    assert "its cases are not there" in done.out + done.err
    assert earlier.snapshot() == before
