"""Messages between the judge and a launcher: plain data, with file descriptors attached."""

from __future__ import annotations

import _socket
import marshal
import os
from struct import iter_unpack, pack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Message = dict[str, Any]

_HEADER = 8
_CLOEXEC = getattr(_socket, "MSG_CMSG_CLOEXEC", 0)
_ANCILLARY = _socket.CMSG_SPACE(12 * 4)


def send(channel: _socket.socket, message: Message, descriptors: tuple[int, ...] = ()) -> None:
    body = marshal.dumps(message)
    packet = len(body).to_bytes(_HEADER) + body
    rights = pack(f"{len(descriptors)}i", *descriptors)
    attached = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, rights)] if descriptors else []
    sent = channel.sendmsg([packet], attached)
    if sent < len(packet):
        channel.sendall(memoryview(packet)[sent:])


def receive(channel: _socket.socket) -> tuple[Message, list[int]]:
    """Return the next message and its descriptors. Raises EOFError once the other side has gone."""
    try:
        header, attached, _, _ = channel.recvmsg(
            _HEADER, _ANCILLARY, _socket.MSG_WAITALL | _CLOEXEC
        )
    except ConnectionError:
        raise EOFError from None
    if len(header) < _HEADER:
        raise EOFError
    descriptors = [number for *_, rights in attached for (number,) in iter_unpack("i", rights)]
    if not _CLOEXEC:
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
    body = channel.recv(int.from_bytes(header), _socket.MSG_WAITALL)
    return marshal.loads(body), descriptors
