"""The arguments that each case gives to the validators, said in the way of each format."""

from collections.abc import Sequence
from pathlib import Path

from harness.errors import UsageError
from harness.model.case import Case
from harness.model.comparison import Comparison
from harness.model.problem import ResolvedProblem
from harness.model.tools import Program


def output_flags(problem: ResolvedProblem, case: Case) -> tuple[str, ...]:
    protocol = problem.protocol_of(case)
    judge = protocol.interactor or protocol.checker
    if isinstance(judge, Comparison):
        return tuple(judge.flags())
    return judge.arguments if isinstance(judge, Program) else ()


def common_flags(problem: ResolvedProblem, cases: Sequence[Case]) -> tuple[str, ...] | None:
    """Return None if the cases differ in their flags."""
    kinds = {output_flags(problem, case) for case in cases}
    return kinds.pop() if len(kinds) == 1 else None


def input_flags(case: Case) -> dict[str, list[str]]:
    """By validator. Each is also given the solution's arguments, which are not among these."""
    flags = {}
    for validator in case.validators or ():
        count = len(validator.arguments) - len(case.arguments)
        flags[Path(validator.path).stem] = list(validator.arguments[:count])
    return flags


def common_input_flags(cases: Sequence[Case]) -> tuple[str, ...] | None:
    """Return None if the cases or the validators differ in their flags."""
    kinds = {tuple(flags) for case in cases for flags in input_flags(case).values()} or {()}
    return kinds.pop() if len(kinds) == 1 else None


def as_one_line(flags: Sequence[str]) -> str:
    """The legacy format splits flags at each space."""
    line = " ".join(flags)
    if line.split() != list(flags):
        raise UsageError(f"this format cannot give a validator {list(flags)}: use --format icpc")
    return line
