"""How many of the wrong solutions result kind of test set rejects.

python -m benchmarks.strength
"""

import tempfile
from pathlib import Path

from harness import Judge
from harness.formats.cases.manifest import Selection
from harness.workflows.testset import gen

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Judge(ROOT) as judge:
            wrong = [known.path for known in judge.problem.solutions if not known.accepted]
            sets = {"The samples": Selection(family="sample")}
            sets |= {
                f"{n:,} uniform boards": Selection(family="uniform", count=n) for n in (100, 10_000)
            }
            sets[f"This set of {len(judge.problem.cases.cases)}"] = Selection()
            for title, selection in sets.items():
                judge.perform(gen.write, folder / title, selection)
        for title in sets:
            with Judge(ROOT, folder / title) as judge:
                results = judge.submit_all(wrong)
            if unjudged := [result.path for result in results if not result.cases]:
                raise SystemExit(f"cannot build {unjudged[0]}: run `harness check`")
            rejected = sum(result.verdict != "AC" for result in results)
            print(f"{title:24}{rejected:3} of {len(wrong)} rejected", flush=True)


if __name__ == "__main__":
    main()
