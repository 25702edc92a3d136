"""The options that say how an output is compared with its answer."""

from pathlib import Path
from typing import get_args

import click

from harness.cli.options import NON_NEGATIVE, PATH
from harness.core.compare import Comparison
from harness.core.errors import UsageError
from harness.core.problem import Checker, CheckerStyle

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
    type=click.Choice(get_args(CheckerStyle)),
    help="How it is called. Default: icpc.",
)


def chosen(
    tolerance: float | None,
    exact: bool,
    checker: Path | None,
    style: CheckerStyle | None,
) -> Comparison | Checker | None:
    """What these options ask for, or None to keep the problem's own."""
    if (tolerance is not None) + exact + (checker is not None) > 1:
        raise UsageError("give only one of --tolerance, --exact and --checker")
    if checker:
        return Checker(checker, style or "icpc")
    if style:
        raise UsageError("--checker-style needs --checker")
    if exact or tolerance is not None:
        return Comparison(True, exact, tolerance, tolerance)
    return None
