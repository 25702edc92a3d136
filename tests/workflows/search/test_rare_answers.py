"""`stress` edits the samples, and the inputs with rare answers."""

from harness.model.case import Case
from harness.workflows.search.answers import RareAnswers
from harness.workflows.search.source import Input

SPEC = "s\nwhere\ns matches [a-z]{12}\n"
# The word stands in the source in no form that a search could read.
WORD = "word = bytes.fromhex('717a6a786b76776d70666762').decode()\n"
COUNT = WORD + "wrong = sum(a != b for a, b in zip(input(), word))\n"


def test_the_inputs_of_the_rarest_answers_come_first():
    rare = RareAnswers()
    answers = [b"0\n"] * 9 + [b"1234\n", b"5678\n", b"-1\n"]
    for number, answer in enumerate(answers):
        rare.add(Input(Case(str(number), b"%d\n" % number), None), answer)
    assert [each.case.name for each in rare.inputs()] == ["11", "9", "10"]


def test_edits_lead_away_from_a_sample_in_the_same_way_with_any_jobs(harness):
    harness.write("input.spec", SPEC)
    harness.write("samples/1.in", "qzjxkvwmpfgb\n")
    harness.write("samples/1.out", "0\n")
    harness.write("right.py", COUNT + "print(wrong if wrong < 5 else 'far')\n")
    harness.write("a.py", COUNT + "print(wrong if wrong < 4 else 'far')\n")
    arguments = "stress", "a.py", "--brute", "right.py", "--cases", "samples", "--seed", 1
    alone = harness(*arguments, "-j", 1)
    assert alone.code == 1
    assert "WA on a fresh input from edits" in alone.out
    assert harness(*arguments, "-j", 3).out == alone.out
