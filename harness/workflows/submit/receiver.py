"""The server to which the Competitive Companion extension posts problems."""

import errno
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness.data.blob import MIB
from harness.data.documents import parse_json
from harness.data.text import printable
from harness.errors import UsageError
from harness.formats.cases import companion
from harness.formats.cases.receive import Receipt, receive

MAX_BODY_MIB = 16
_EXTENSIONS = ("chrome-extension://", "moz-extension://", "safari-web-extension://")
_PATIENCE_SECONDS = 10


class Receiver(ThreadingHTTPServer):
    """A browser may open a connection and leave it idle, so each gets a thread."""

    def __init__(
        self,
        port: int,
        out: Path,
        template: Path | None,
        announce: Callable[[companion.Posted, Receipt], object],
        warn: Callable[[str], object],
    ) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            cure = "stop what listens there, such as cph, or add another --port to the extension"
            cause = f"it is in use: {cure}" if error.errno == errno.EADDRINUSE else error.strerror
            raise UsageError(f"cannot listen on port {port}: {cause}") from None
        self.warn = warn
        self._announce = announce
        self._out = out
        self._template = template
        self._lock = threading.Lock()

    def take(self, posted: companion.Posted) -> None:
        with self._lock:
            self._announce(posted, receive(posted, self._out, self._template))


class _Handler(BaseHTTPRequestHandler):
    server: Receiver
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
        self.server.warn(f"refused a request, since {cause}")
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
