import click

from harness.errors import Exit
from harness.launcher import MAX_TASKS
from harness.model.limits import MAX_FILE_MIB, MAX_SOURCE_MIB, Limits
from harness.process import inherited
from harness.process.sandbox import protections
from harness.programs import places, toolchain
from harness.programs.languages import Language, languages
from harness.reports.console import Console, paint


@click.command()
def doctor() -> Exit:
    """List the languages found and the protections in force.

    \b
    Examples:
      harness doctor
      HARNESS_DISABLE=namespaces harness doctor
    """
    console = Console()
    console.line(paint("Languages", bold=True), f" (change them in {places.languages_file()})")
    console.table(
        [("", row.name, " ".join(row.extensions), _status(row)) for row in languages().values()]
    )
    console.line(f"  Builds are cached in {places.cache_folder()}")

    found = protections(places.cache_folder())
    namespaces = "namespaces" if found.namespaces else "no namespaces"
    landlock = f"Landlock {found.landlock}" if found.landlock else "no Landlock"
    console.line()
    console.line(paint("Containment", bold=True), f" ({namespaces}, {landlock})")
    for action, prevented in found.guarantees.items():
        power = paint("cannot", "green") if prevented else paint("CAN", "red", bold=True)
        console.line("  A program ", power, " ", action)
    console.line("  A program can read every other file that you can, and shares your kernel")

    console.line()
    console.line(paint("Always bounded", bold=True))
    console.line(
        f"  Time, memory, {Limits().output_mib} MiB of output, {MAX_TASKS} processes and threads"
    )
    console.line(f"  {MAX_SOURCE_MIB} MiB of source; {MAX_FILE_MIB} MiB an input or answer")
    for shortfall in inherited.shortfalls(Limits().memory_mib):
        console.line("  ", paint("warning", "yellow"), f": {shortfall}")
    return Exit.PASSED


def _status(language: Language) -> str:
    try:
        tools = toolchain.required(language)
        versions = [toolchain.version(language, tool).partition("\n")[0] for tool in tools[:1]]
    except toolchain.UnsupportedError as error:
        return paint(f"missing: {error.cause}", "yellow")
    return "".join(versions) or "found"
