"""The options that say how an output is compared with its answer."""

from typing import Any

import click

from harness.cli.options import NON_NEGATIVE, PATH, several
from harness.core.compare import Comparison
from harness.core.errors import UsageError
from harness.core.tools import Checker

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
    help="How it is called. Default: icpc.",
)
ignore_case = click.option("--ignore-case", is_flag=True, help="YES and yes are the same.")
options = several(tolerance, exact, ignore_case, checker, checker_style)


def chosen(given: dict[str, Any]) -> Comparison | Checker | None:
    """What these options ask for, or None to keep the problem's own."""
    tolerance, exact = given.get("tolerance"), given.get("exact", False)
    checker, style = given.get("checker"), given.get("checker_style")
    if (tolerance is not None) + exact + (checker is not None) > 1:
        raise UsageError("give only one of --tolerance, --exact and --checker")
    if checker and given.get("ignore_case"):
        raise UsageError("a checker decides for itself: leave out --ignore-case")
    if checker:
        return Checker(checker, style or "icpc")
    if style:
        raise UsageError("--checker-style needs --checker")
    if exact or tolerance is not None or given.get("ignore_case"):
        return Comparison(not given.get("ignore_case"), exact, tolerance, tolerance)
    return None
