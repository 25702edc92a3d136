"""Deciding which problem a contestant means, when they have named none."""

from pathlib import Path

from harness import formats
from harness.data.blob import sha256
from harness.errors import UsageError
from harness.formats.cases import find
from harness.formats.cases.discover import LOCAL_CASES
from harness.judging.answers import belongs
from harness.judging.engine import Engine
from harness.model.case import CaseSet
from harness.model.problem import Project
from harness.programs.cache import digest


async def meant(
    engine: Engine, solution: Path | None, given: bool, own_generator: bool, answered: bool
) -> Project:
    """The samples nearby, unless they are the bundled problem's. Cases may have been `given`."""
    project = engine.project
    if not project.bundled:
        return project
    if given:
        return formats.bare(project, project.cases) if own_generator or not answered else project
    if project.cases.folder == LOCAL_CASES and answered and not own_generator:
        return project
    samples = find.near(solution, answered)
    if own_generator:
        return formats.bare(project, samples or CaseSet(Path("tests"), (), "the generator"))
    if not answered:
        if samples is None:
            raise UsageError("the interactor has no inputs: put them in tests/, or give --cases")
        return formats.bare(project, samples)
    if samples is None:
        return project
    if await _are_of_the_bundled_problem(engine, samples):
        return project
    return formats.bare(project, samples)


async def _are_of_the_bundled_problem(engine: Engine, samples: CaseSet) -> bool:
    """Remembered, since asking takes longer than judging a few samples does."""
    few = sorted(samples.cases, key=lambda case: len(case.input))[:3]
    key = digest(
        engine.project.name,
        [sha256(case.input[:4096]) + sha256((case.answer or b"")[:4096]) for case in few],
    )
    if (known := engine.memo.recall(key)) is None:
        known = b"yes" * any([await belongs(engine, case) for case in few])
        engine.memo.keep(key, known)
    return bool(known)
