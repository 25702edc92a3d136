import errno
import re
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click

from harness.cli import options
from harness.data.blob import MIB
from harness.data.documents import parse_json
from harness.data.outputs import require_folder
from harness.data.text import counted, printable, shell_words
from harness.errors import Exit, UsageError
from harness.formats.cases import companion
from harness.formats.cases.receive import Receipt, receive
from harness.reports.console import Console, paint, warn

MAX_BODY_MIB = 16
_EXTENSIONS = ("chrome-extension://", "moz-extension://", "safari-web-extension://")
_PATIENCE_SECONDS = 10


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=27121, metavar="N", help="Default: 27121."
)
@click.option("--out", type=options.PATH, default=".", metavar="DIR", help="Default: here.")
@click.option("--template", type=options.PATH, metavar="FILE", help="Copied into each folder.")
def listen(port: int, out: Path, template: Path | None) -> Exit:
    """Receive problems from the Competitive Companion browser extension.

    \b
    Examples:
      harness listen
      harness listen --out contests --template main.cpp
    """
    if template and not template.is_file():
        raise UsageError(f"the template {template} is no file")
    require_folder(out)
    try:
        server = _Server(port, out, template)
    except OSError as error:
        cure = "stop what listens there, such as cph, or add another --port to the extension"
        cause = f"it is in use: {cure}" if error.errno == errno.EADDRINUSE else error.strerror
        raise UsageError(f"cannot listen on port {port}: {cause}") from None
    with server:
        where = f"127.0.0.1:{server.server_port}"
        server.console.line(f"Listening on {where}. Press the extension's plus. Ctrl-C stops.")
        server.serve_forever()
    return Exit.PASSED


class _Server(ThreadingHTTPServer):
    """A browser may open a connection and leave it idle, so each gets a thread."""

    def __init__(self, port: int, out: Path, template: Path | None) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.console = Console()
        self._out = out
        self._template = template
        self._lock = threading.Lock()

    def take(self, posted: companion.Posted) -> None:
        with self._lock:
            self._announce(posted, receive(posted, self._out, self._template))

    def _announce(self, posted: companion.Posted, receipt: Receipt) -> None:
        line = self.console.line
        folder = receipt.folder
        facts = f"{counted(len(posted.cases), 'sample')}, {posted.limits}"
        again = "" if receipt.is_new else ", sent again"
        line(paint(posted.name or "A problem", bold=True), f": {facts}{again}")
        for difference in receipt.differences:
            line(f"  {difference}")
        if not posted.cases:
            line("  Copy a sample from the statement into tests/1.in and tests/1.out.")
        if posted.counts_its_tests:
            line("  An input begins with its number of tests, so `stress --gen` takes --multi.")
        if posted.takes_an_output:
            line("  The site takes an output. Here a solution uses the standard streams.")
        if posted.is_interactive:
            line("  It is interactive, so `judge` needs --interactor and inputs for it.")
        if posted.files:
            line(f"  It uses files: {' and '.join(filter(None, posted.files))}")
        solution = self._template.name if self._template else "main.cpp"
        enter = shell_words(["cd", str(folder) if folder.is_absolute() else f"./{folder}"])
        line(f"  {enter} && {shell_words(['harness', 'judge', solution, '--watch'])}")


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = _PATIENCE_SECONDS

    def do_POST(self) -> None:
        origin = self.headers.get("Origin")
        length = self.headers.get("Content-Length", "")
        if origin is not None and not origin.startswith(_EXTENSIONS):
            self._refuse(HTTPStatus.FORBIDDEN, "it comes from a web page, not from an extension")
        elif not re.fullmatch(r"[0-9]{1,18}", length):
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "it does not say how long it is")
        elif int(length) > MAX_BODY_MIB * MIB:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"it is over {MAX_BODY_MIB} MiB")
        else:
            self._take(self.rfile.read(int(length)))

    def _take(self, body: bytes) -> None:
        try:
            self.server.take(companion.parse(parse_json(body)))
        except ValueError as error:
            self._refuse(HTTPStatus.BAD_REQUEST, f"it is no problem that harness can read: {error}")
        except (OSError, UsageError) as error:
            self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, f"it cannot be saved: {error}")
        else:
            self._reply(HTTPStatus.OK, "Saved")

    def _refuse(self, status: HTTPStatus, cause: str) -> None:
        warn(f"refused a request, since {cause}")
        self._reply(status, f"Refused, since {cause}")

    def _reply(self, status: HTTPStatus, text: str) -> None:
        body = f"{printable(text)}\n".encode()
        # The sender need not wait for it.
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The problems are announced in place of the requests."""
