"""Which attacks on hash tables a set goes without."""

import pytest

from harness.errors import UsageError
from harness.formats.cases.manifest import Entry, Manifest, Selection
from harness.model.inputs import LoadedFamily
from harness.model.problem import LoadedPlan
from harness.workflows.testset.attacks import with_omissions

PLAIN = LoadedFamily("plain", (b"1\n",), 1, "")
ATTACK = LoadedFamily("against-dict", (b"2\n",), 1, "", attack=True)
PLAN = LoadedPlan((PLAIN, ATTACK), {})


def left_out(asked, written):
    return with_omissions(Selection(without=asked), PLAN, written, has_spec=True).without


def stored(folder, without):
    entry = Entry("plain-1", "plain", "", "0", "0")
    Manifest("P", Selection(without=without), (entry,)).write(folder)
    return Manifest.read(folder)


def test_a_new_set_has_every_attack():
    assert left_out(None, None) == ()


def test_the_manifest_remembers_until_it_is_told_otherwise(tmp_path):
    written = stored(tmp_path, ("against-dict",))
    assert left_out(None, written) == ("against-dict",)
    assert left_out((), written) == ()


def test_an_attack_that_is_new_in_the_plan_is_added(tmp_path):
    assert left_out(None, stored(tmp_path, ())) == ()


def test_a_set_of_an_earlier_release_stays_as_it_was(tmp_path):
    assert left_out(None, stored(tmp_path, None)) == ("against-dict",)


def test_only_an_attack_can_be_left_out():
    with pytest.raises(UsageError, match="not plain"):
        left_out(("plain",), None)
