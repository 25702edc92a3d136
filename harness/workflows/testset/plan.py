"""A problem's families, and single inputs from them."""

import pickle
from dataclasses import replace

from harness.authoring.problem import KEPT_FAMILY
from harness.authoring.rng import Rng
from harness.data.blob import Blob, on_disk
from harness.data.files import shown, visible
from harness.errors import UsageError
from harness.judging import tools
from harness.judging.engine import Engine
from harness.model.problem import Generator, Generators
from harness.model.tools import Function
from harness.process.host import Hosts

_KEPT_PURPOSE = "A case kept because it once exposed a mistake that the others missed."


async def load_plan(engine: Engine) -> Generators:
    """The setter's families, and one more for the cases that were kept."""
    project = engine.project
    if project.plan is None:
        raise UsageError(
            f"{project.root} has no generators: this needs a folder from `harness new`"
        )
    if isinstance(project.plan, Generators):
        return project.plan
    if not (project.root / "generators" / "plan.py").is_file():
        raise UsageError(f"{project.plan.place} does not exist: it must define PLAN")
    reply = await engine.call(project.plan)
    plan: Generators = pickle.loads(bytes(reply.require(project.plan, "as it was imported")))
    kept = []
    for path in visible(project.kept_folder):
        if path.suffix.lower() == ".in":
            kept.append(engine.store.tidied(on_disk(path, untidy=True)))
            if complaint := await tools.complaint(engine, path.name, kept[-1]):
                raise UsageError(f"{shown(path)}{complaint}")
    family = Generator(KEPT_FAMILY, _KEPT_PURPOSE, len(kept), tuple(kept))
    return plan._replace(families=(*plan.families, family)) if kept else plan


async def make(
    engine: Engine,
    family: Generator,
    index: int,
    names: tuple[object, ...],
    hosts: Hosts | None = None,
    again: bool = False,
) -> tuple[Blob, bool]:
    """An input from the seed that `names` give, and whether making it left a trace in its host.

    With `hosts` of its own it is always made anew, and with `again` it is made a second time.
    """
    maker, stateful = family.maker, False
    if isinstance(maker, tuple):
        return maker[index % len(maker)], False

    async def anew() -> tuple[Blob, bool]:
        nonlocal stateful
        if isinstance(maker, Function):
            reply = await engine.call(maker, None, names, index, hosts=hosts)
            stateful = reply.stateful
            return reply.require(maker, f"while making {family.name}-{index + 1}"), reply.pure
        seed = str(Rng(*names).between(1, 10**9))
        words = tuple(
            word.replace("{seed}", seed).replace("{index}", str(index)) for word in maker.arguments
        )
        return (await tools.generate(engine, replace(maker, arguments=words))).stdout, True

    if hosts:
        return (await anew())[0], stateful
    return await tools.remembered(
        engine, maker, "generator", lambda: (names, index, again), anew
    ), stateful


async def require_valid(engine: Engine, family: Generator, name: str, data: Blob) -> None:
    if not isinstance(family.maker, tuple) and (
        complaint := await tools.complaint(engine, name, data)
    ):
        raise family.maker.blame(f"an invalid input came from {name}{complaint}")
