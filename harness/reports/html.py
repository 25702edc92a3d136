"""Results as one page that loads nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.core.text import counted, printable
from harness.reports import summary
from harness.reports.summary import Report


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
        summary=summary,
        counted=counted,
    )


def _finalize(value: object) -> object:
    """Escaping keeps markup out, but lets controls and stray bytes through."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
