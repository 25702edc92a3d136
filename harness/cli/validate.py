from pathlib import Path
from typing import Any

import click

from harness.cli import options, session
from harness.cli.files import label, read_file
from harness.errors import Exit, UsageError
from harness.reports.console import Console, paint
from harness.workflows.bundled import require_meant
from harness.workflows.spec import SpecRequest, require_sound
from harness.workflows.testset.single import validate_input


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.problem
@options.spec
@options.where
def validate(
    files: tuple[str, ...], spec_file: Path | None, where: tuple[str, ...], **given: Any
) -> Exit:
    """Say whether inputs obey the constraints and the exact format. - is standard input.

    \b
    Examples:
      harness validate mine.in
      harness validate --spec input.spec tests/*.in
    """
    console = Console()
    worst = Exit.PASSED
    spec = SpecRequest(spec_file, rules=where, may_search=True, alone=spec_file is not None)
    with session.open_judge(console, given | {"spec": spec}) as judge:
        require_meant(judge.problem)
        judge.perform(require_sound, will_generate=False)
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
