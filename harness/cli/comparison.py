"""The options that say how an output is compared with its answer."""

from typing import Any

import click

from harness.cli.options import NON_NEGATIVE, PATH, several
from harness.errors import UsageError
from harness.model.comparison import Comparison
from harness.model.tools import Checker, Program

tolerance = click.option(
    "--tolerance",
    type=NON_NEGATIVE,
    metavar="X",
    help="Accept numbers within X, absolutely or relatively.",
)
exact = click.option("--exact", is_flag=True, help="White space must match too.")
checker = click.option("--checker", type=PATH, metavar="PROGRAM", help="Let a program decide.")
checker_style = click.option(
    "--checker-style",
    type=click.Choice(["icpc", "testlib"]),
    help="How it, or the interactor, is called. Default: icpc.",
)
interactor = click.option(
    "--interactor",
    type=PATH,
    metavar="PROGRAM",
    help="It reads a case and talks with the solution.",
)
ignore_case = click.option("--ignore-case", is_flag=True, help="YES and yes are the same.")
options = several(tolerance, exact, ignore_case, checker, interactor, checker_style)


def chosen(given: dict[str, Any]) -> Comparison | Checker | None:
    """Return what these options ask for, or None to keep the problem's own."""
    tolerance = given.get("tolerance")
    exact = given.get("exact", False)
    ignore_case = given.get("ignore_case", False)
    checker = given.get("checker")
    style = given.get("checker_style")
    if [tolerance is not None, exact, checker is not None].count(True) > 1:
        raise UsageError("give only one of --tolerance, --exact and --checker")
    if checker and ignore_case:
        raise UsageError("a checker decides for itself: leave out --ignore-case")
    if checker:
        return Checker(checker, style or "icpc")
    if style and not given.get("interactor"):
        raise UsageError("--checker-style needs --checker or --interactor")
    if exact or tolerance is not None or ignore_case:
        return Comparison(not ignore_case, exact, tolerance, tolerance)
    return None


def chosen_interactor(given: dict[str, Any]) -> Program | None:
    path = given.get("interactor")
    return Program(path, given.get("checker_style") or "icpc") if path else None


def programs(given: dict[str, Any]) -> list[str]:
    return [str(given[option]) for option in ("checker", "interactor") if given[option]]
