"""The options that say how an output is compared with its answer."""

from typing import Any, get_args

import click

from harness.cli.options import NON_NEGATIVE, PATH, several
from harness.core.compare import Comparison
from harness.core.errors import UsageError
from harness.core.tools import Checker, Style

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
    type=click.Choice(get_args(Style)),
    help="How it is called. Default: icpc.",
)
options = several(tolerance, exact, checker, checker_style)


def chosen(given: dict[str, Any]) -> Comparison | Checker | None:
    """What these options ask for, or None to keep the problem's own."""
    tolerance, exact = given.get("tolerance"), given.get("exact", False)
    checker, style = given.get("checker"), given.get("checker_style")
    if (tolerance is not None) + exact + (checker is not None) > 1:
        raise UsageError("give only one of --tolerance, --exact and --checker")
    if checker:
        return Checker(checker, style or "icpc")
    if style:
        raise UsageError("--checker-style needs --checker")
    if exact or tolerance is not None:
        return Comparison(True, exact, tolerance, tolerance)
    return None
