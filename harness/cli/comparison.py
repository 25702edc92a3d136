"""The options that say how an output is compared with its answer."""

import click

from harness.cli.options import NON_NEGATIVE, PATH, several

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
