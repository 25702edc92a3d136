"""Results as one page that loads nothing."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.data.text import capitalised, counted, printable
from harness.reports import summary
from harness.reports.summary import Report


def render(report: Report) -> str:
    return page("report.html", report=report)


def page(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("harness.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(summary=summary, counted=counted)
    environment.filters.update(capitalised=capitalised)
    return environment


def _finalize(value: object) -> object:
    """Spell out controls and stray bytes, which escaping lets through."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
