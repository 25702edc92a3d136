"""Messages to a launcher, with file descriptors attached."""

from __future__ import annotations

import _socket
from struct import iter_unpack, pack

from . import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .wire import Message

_ANCILLARY = _socket.CMSG_SPACE(12 * 4)


def send(channel: _socket.socket, message: Message, descriptors: tuple[int, ...]) -> None:
    packet = wire.packet_of(message)
    rights = pack(f"{len(descriptors)}i", *descriptors)
    sent = channel.sendmsg([packet], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, rights)])
    if sent < len(packet):
        channel.sendall(memoryview(packet)[sent:])


def receive(channel: _socket.socket) -> tuple[Message, list[int]]:
    """Return the next message and its descriptors. Raises EOFError once the other side has gone."""
    flags = _socket.MSG_WAITALL | _socket.MSG_CMSG_CLOEXEC
    try:
        header, attached, _, _ = channel.recvmsg(wire.HEADER, _ANCILLARY, flags)
    except ConnectionError:
        raise EOFError from None
    if len(header) < wire.HEADER:
        raise EOFError
    descriptors = [number for *_, rights in attached for (number,) in iter_unpack("i", rights)]
    return wire.body_after(channel, header), descriptors
