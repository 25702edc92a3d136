"""Messages between the judge and a worker: plain data, after its length."""

from __future__ import annotations

import _socket
import marshal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Message = dict[str, Any]

HEADER = 8


def packet_of(message: Message) -> bytes:
    body = marshal.dumps(message)
    return len(body).to_bytes(HEADER) + body


def send(channel: _socket.socket, message: Message) -> None:
    channel.sendall(packet_of(message))


def receive(channel: _socket.socket) -> Message:
    """Raises EOFError once the other side has gone."""
    return body_after(channel, exactly(channel, HEADER))


def body_after(channel: _socket.socket, header: bytes) -> Message:
    message: Message = marshal.loads(exactly(channel, int.from_bytes(header)))
    return message


def exactly(channel: _socket.socket, size: int) -> bytes:
    pieces = []
    while size:
        try:
            pieces.append(channel.recv(size))
        except ConnectionError:
            raise EOFError from None
        if not pieces[-1]:
            raise EOFError
        size -= len(pieces[-1])
    return b"".join(pieces)
