"""Making the tests that a package describes, but does not hold. Nothing is written into it."""

from collections.abc import Mapping
from dataclasses import replace

from harness.data.blob import Blob
from harness.data.text import counted
from harness.errors import UsageError
from harness.judging import tools
from harness.judging.answers import answer_of
from harness.judging.engine import Engine
from harness.model.case import Case, Unmade
from harness.model.events import Note, Stage, Steps
from harness.model.tools import Program


async def all_cases(engine: Engine) -> tuple[Case, ...]:
    """The cases in use, whole. What has to be made is kept in the cache for the next time."""
    found = engine.project.cases
    if found.unmade:
        engine.emit(Note(f"Making {counted(len(found.unmade), 'test')} that the package lacks"))
        engine.emit(Stage("tests", len(found.unmade)))
        engine.remembers, cases = True, {case.name: case for case in found.cases}
        work = (_made(engine, cases[each.name], each) for each in found.unmade)
        cases |= {case.name: case for case in await engine.executor.gather(work)}
        whole = found._replace(cases=tuple(cases.values()), unmade=())
        engine.project = replace(engine.project, cases=whole)
    return engine.project.cases.required()


async def _made(engine: Engine, case: Case, unmade: Unmade) -> Case:
    if unmade.generator:
        case = replace(case, input=await _input(engine, unmade.generator, unmade.file))
    if not unmade.has_answer:
        if (main := engine.project.main_solution) is None:
            raise UsageError(f"{case.name} has no answer, and the package has no main solution")
        case = replace(case, answer=await answer_of(engine, main, "main solution", case))
    engine.emit(Steps())
    return case


async def _input(engine: Engine, generator: Program, file: str) -> Blob:
    async def make() -> tuple[Blob, bool]:
        if not file:
            return (await tools.generate(engine, generator)).stdout, True
        files = await engine.executor.loop.once(generator, lambda: _files(engine, generator))
        for name in _spellings(file):
            if name in files:
                return files[name], True
        raise generator.blame(f"the generator wrote no file named {file}")

    return await tools.remembered(engine, generator, "generator", lambda: file, make)


async def _files(engine: Engine, generator: Program) -> Mapping[str, Blob]:
    """One run of such a generator writes several tests."""
    mine = (each for each in engine.project.cases.unmade if each.generator == generator)
    names = sorted({name for each in mine for name in _spellings(each.file)})
    return (await tools.generate(engine, generator, collect=names)).files


def _spellings(file: str) -> list[str]:
    return [file, f"0{file}", f"00{file}"]
