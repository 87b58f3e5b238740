"""Unary gRPC calls as bare HTTP/2 frames, for a sender that shares its cores with the fleet.

grpcio's client spends nearly as much CPU on a refused call as the engine does, and takes it from
the workers. This one is only for our engine: it counts on the wide windows that gRPC's core opens,
and on its writing text headers without Huffman coding.
"""

import asyncio
import itertools
import re
import struct
from contextlib import asynccontextmanager

import grpc

_DATA, _HEADERS, _RESET, _SETTINGS, _PING, _WINDOW = 0, 1, 3, 4, 6, 8
_END_STREAM = _ACK = 1
_END_HEADERS = 4
_TABLE_SIZE, _STREAM_WINDOW = 1, 4
_CANCEL = 8
_WIDE = 2**30
_FRAME = struct.Struct(">3sBBI")
_MESSAGE = struct.Struct(">BI")
_STATUS = re.compile(rb"grpc-status[\x01\x02](\d+)")
_REASON = re.compile(rb"rollwright-reason.ERROR_REASON_([A-Z_]+)", re.DOTALL)
_CODES = {b"%d" % code.value[0]: code.name for code in grpc.StatusCode}


@asynccontextmanager
async def connected(address):
    host, _, port = address.rpartition(":")
    transport, connection = await asyncio.get_running_loop().create_connection(
        lambda: Connection(address), host, int(port)
    )
    try:
        yield connection
    finally:
        transport.close()


def _frame(kind, flags, stream, payload=b""):
    return _FRAME.pack(len(payload).to_bytes(3), kind, flags, stream) + payload


class Connection(asyncio.Protocol):
    def __init__(self, address):
        self._address = address
        self._streams = itertools.count(1, 2)
        self._open = {}
        self._unread = b""

    def method(self, path, deadline, key=None):
        """A function from a request's bytes to the call's outcome and its reply's bytes."""
        headers = {
            ":method": "POST",
            ":scheme": "http",
            ":path": path,
            ":authority": self._address,
            "te": "trailers",
            "content-type": "application/grpc",
            "grpc-timeout": f"{round(deadline * 1000)}m",
        } | ({"authorization": f"Bearer {key}"} if key else {})
        block = "".join(
            f"\0{len(name):c}{name}{len(value):c}{value}" for name, value in headers.items()
        ).encode("ascii")

        async def call(body):
            stream, loop = next(self._streams), asyncio.get_running_loop()
            ended, reply = self._open[stream] = loop.create_future(), bytearray()
            timer = loop.call_later(deadline, self._end, stream, "DEADLINE_EXCEEDED")
            self._transport.write(
                _frame(_HEADERS, _END_HEADERS, stream, block)
                + _frame(_DATA, _END_STREAM, stream, _MESSAGE.pack(0, len(body)) + body)
            )
            try:
                return await ended, bytes(reply[_MESSAGE.size :])
            finally:
                timer.cancel()
                del self._open[stream]
                if ended.cancelled():
                    self._transport.write(_frame(_RESET, 0, stream, _CANCEL.to_bytes(4)))

        return call

    def connection_made(self, transport):
        self._transport = transport
        # With no table of past headers, each reply spells its own out.
        settings = struct.pack(">HIHI", _TABLE_SIZE, 0, _STREAM_WINDOW, _WIDE)
        transport.write(
            b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
            + _frame(_SETTINGS, 0, 0, settings)
            + _frame(_WINDOW, 0, 0, _WIDE.to_bytes(4))
        )

    def connection_lost(self, error):
        for stream in self._open:
            self._end(stream, "UNAVAILABLE")

    def data_received(self, data):
        data, at = self._unread + data, 0
        while (start := at + _FRAME.size) <= len(data):
            length, kind, flags, stream = _FRAME.unpack_from(data, at)
            if (stop := start + int.from_bytes(length)) > len(data):
                break
            self._take(kind, flags, stream, data[start:stop])
            at = stop
        self._unread = data[at:]

    def _take(self, kind, flags, stream, payload):
        if kind == _DATA and stream in self._open:
            self._open[stream][1].extend(payload)
        elif kind == _HEADERS and flags & _END_STREAM:
            reason = _REASON.search(payload)
            self._end(stream, reason[1].decode() if reason else _CODES[_STATUS.search(payload)[1]])
        elif kind == _RESET:
            self._end(stream, "CANCELLED")
        elif kind in (_SETTINGS, _PING) and not flags & _ACK:
            self._transport.write(_frame(kind, _ACK, 0, payload if kind == _PING else b""))

    def _end(self, stream, outcome):
        if stream in self._open and not (ended := self._open[stream][0]).done():
            ended.set_result(outcome)
