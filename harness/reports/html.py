"""Results as one page that loads nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.core.text import counted, printable
from harness.reports import summary
from harness.reports.summary import Report

# Of one solution, so that the page stays small after --all.
_MOST_DRAWINGS = 20


def render(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("harness.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        report=report,
        project=report.project,
        summary=summary,
        counted=counted,
        most_drawings=_MOST_DRAWINGS,
    )


def _finalize(value: object) -> object:
    """Escaping keeps markup out, but lets controls and stray bytes through."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
