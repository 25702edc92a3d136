"""How many of the wrong solutions each kind of test set rejects.

python -m benchmarks.strength
"""

from tqdm import tqdm

from harness import loader
from harness.analysis.promises import build_known
from harness.casefiles.manifest import Selection
from harness.core.problem import SAMPLE_FAMILY
from harness.generating.generate import generate
from harness.judging.judge import Judge
from harness.process.pool import core_count
from harness.process.sandbox import Sandbox
from harness.programs.program import Program


def main() -> None:
    project = loader.load(None)
    problem, the_set = project.problem, project.cases().cases
    uniform = generate(problem, project.plan(), Selection(family="uniform", count=10_000))
    test_sets = {
        "The samples": [case for case in the_set if case.family == SAMPLE_FAMILY],
        "100 uniform boards": uniform[:100],
        "10,000 uniform boards": uniform,
        f"This set of {len(the_set)}": list(the_set),
    }
    wrong = [known for known in project.solutions() if not known.accepted]
    rejected = dict.fromkeys(test_sets, 0)
    with Judge(problem.checker, Sandbox(), core_count()) as judge:
        for program in tqdm(build_known(judge, wrong), disable=None):
            if not isinstance(program, Program):
                raise SystemExit(f"cannot build {program.name}: run `harness check`")
            for title, cases in test_sets.items():
                result = judge.solution(program, cases, program.limits(problem.limits))
                rejected[title] += result.first_failure is not None
    for title, count in rejected.items():
        print(f"{title:24}{count:3} of {len(wrong)} rejected")


if __name__ == "__main__":
    main()
