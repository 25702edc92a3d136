"""`gen --spec` chooses some of its cases by the reference's constants and answers."""

SPEC = "a b c\nwhere\n1 <= a, b, c <= 10^9\n"
REFERENCE = """
a, b, c = map(int, input().split())
print("magic" if b == 73190412 else "sum" if a + b == c > 10**6 else "none")
"""


def test_a_set_has_the_rare_answers_and_is_the_same_with_any_jobs(harness):
    harness.write("input.spec", SPEC)
    harness.write("right.py", REFERENCE)
    arguments = "gen", "--spec", "input.spec", "--reference", "right.py", "--out", "set"
    assert "Wrote 80 cases" in harness(*arguments, "-j", 1).out
    answers = [path.read_text() for path in (harness.folder / "set").glob("rare-*.out")]
    assert answers.count("magic\n") >= 3
    assert answers.count("sum\n") >= 3
    assert harness(*arguments, "--check", "-j", 3).code == 0


def test_a_long_input_on_which_the_reference_crashes_is_kept_whole(harness):
    harness.write("input.spec", "n\na[n]\nwhere\n300 <= n <= 400\n1 <= a <= 9\n")
    harness.write("crash.py", "raise SystemExit(1)")
    harness.environment["TMPDIR"] = str(harness.folder)
    done = harness("gen", "--spec", "input.spec", "--reference", "crash.py")
    assert done.code == 3
    kept = done.err.partition("The whole input is in ")[2].strip()
    assert harness("validate", "--spec", "input.spec", kept).code == 0
