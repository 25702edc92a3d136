import os
from pathlib import Path
from typing import Any

import click

from harness.cli import options, session
from harness.cli.files import label, read_file
from harness.cli.given import Options
from harness.data.blob import File, on_disk
from harness.errors import Exit, UsageError
from harness.model.spec import RuleAsRead
from harness.reports.console import Console, paint
from harness.workflows.bundled import require_meant
from harness.workflows.spec import SAMPLES_FOR_THE_LAYOUT, SpecRequest
from harness.workflows.spec_answers import require_sound, rules_as_read
from harness.workflows.testset.single import validate_input


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@options.problem
@options.spec
@options.where
def validate(files: tuple[str, ...], **values: Any) -> Exit:
    """Say whether inputs obey the constraints and the exact format. - is standard input.

    With no input, print each rule of the spec as it was read.

    \b
    Examples:
      harness validate mine.in
      harness validate --spec input.spec tests/*.in
      harness validate --spec input.spec
    """
    given = Options(**values)
    console = Console()
    worst = Exit.PASSED
    spec = SpecRequest(
        given.spec_file,
        rules=given.where,
        may_search=True,
        alone=given.spec_file is not None,
        inputs=_samples(files),
    )
    with session.open_judge(console, given, spec=spec) as judge:
        require_meant(judge.problem)
        judge.perform(require_sound, will_generate=False)
        if not files:
            _show(console, judge.perform(rules_as_read))
        for name in files:
            try:
                data = read_file(name)
            except UsageError as error:
                Console(stderr=True).line(f"harness: {error}")
                worst = Exit.UNUSABLE
                continue
            complaint = judge.perform(validate_input, label(name), data)
            if complaint:
                console.line(label(name), paint(str(complaint), "red"))
                worst = max(worst, Exit.FAILED)
            else:
                console.line(label(name), ": ", paint("valid", "green"))
    return worst


def _samples(files: tuple[str, ...]) -> tuple[File, ...]:
    """Return the first few inputs, which stand in for the samples."""
    paths = map(Path, files[:SAMPLES_FOR_THE_LAYOUT])
    return tuple(on_disk(path) for path in paths if path.is_file() and os.access(path, os.R_OK))


def _show(console: Console, rules: list[RuleAsRead]) -> None:
    for rule in rules:
        console.line(f"{rule.place}: {rule.text}")
        for condition in rule.conditions:
            console.line("    ", paint(condition, "green"))
