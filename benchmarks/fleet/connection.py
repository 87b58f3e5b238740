"""Unary gRPC calls straight on HTTP/2, for a sender that shares its cores with the fleet.

grpcio's client spends more CPU on a refused call than the engine does, and takes it from the
workers.
"""

import asyncio
from contextlib import asynccontextmanager

import grpc
import ngh2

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


class Connection(asyncio.Protocol):
    def __init__(self, address):
        self._address = address
        self._session = ngh2.Connection(ngh2.Role.CLIENT)
        self._open = {}

    def method(self, path, deadline, key=None):
        """A function from a request's bytes to the call's outcome and its reply's bytes."""
        fields = {
            ":method": "POST",
            ":scheme": "http",
            ":path": path,
            ":authority": self._address,
            "te": "trailers",
            "content-type": "application/grpc",
            "grpc-timeout": f"{round(deadline * 1000)}m",
        } | ({"authorization": f"Bearer {key}"} if key else {})
        headers = [(name.encode(), value.encode()) for name, value in fields.items()]

        async def call(body):
            stream, loop = self._session.send_request(headers), asyncio.get_running_loop()
            ended, reply = self._open[stream] = loop.create_future(), bytearray()
            timer = loop.call_later(deadline, self._end, stream, "DEADLINE_EXCEEDED")
            self._session.send_data(stream, len(body).to_bytes(5) + body, end_stream=True)
            self._flush()
            try:
                return await ended, bytes(reply[5:])
            finally:
                timer.cancel()
                del self._open[stream]
                if ended.cancelled() or ended.result() == "DEADLINE_EXCEEDED":
                    self._session.reset_stream(stream)
                    self._flush()

        return call

    def connection_made(self, transport):
        self._transport = transport
        self._session.initiate_connection()

    def connection_lost(self, error):
        for stream in self._open:
            self._end(stream, "UNAVAILABLE")

    def data_received(self, data):
        self._session.receive_data(data)
        for event in self._session.events():
            match event:
                case ngh2.DataReceived(stream, data) if stream in self._open:
                    self._open[stream][1].extend(data)
                case ngh2.TrailersReceived(stream, said) | ngh2.ResponseReceived(
                    stream, said, True
                ):
                    said = dict(said)
                    reason = said.get(b"rollwright-reason", b"").removeprefix(b"ERROR_REASON_")
                    self._end(stream, reason.decode() or _CODES[said[b"grpc-status"]])
                case ngh2.StreamReset(stream):
                    self._end(stream, "CANCELLED")
        self._flush()

    def _flush(self):
        self._transport.write(self._session.data_to_send())

    def _end(self, stream, outcome):
        if stream in self._open and not (ended := self._open[stream][0]).done():
            ended.set_result(outcome)
