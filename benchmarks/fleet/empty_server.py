"""A grpc.aio server that does nothing: the yardstick for what a call costs."""

import subprocess
import sys
from contextlib import contextmanager

import grpc
import uvloop


@contextmanager
def empty_server():
    """Its process id and its address."""
    with subprocess.Popen([sys.executable, "-m", __name__], stdout=subprocess.PIPE) as process:
        try:
            yield process.pid, f"127.0.0.1:{int(process.stdout.readline())}"
        finally:
            process.kill()


async def _nothing(_request, _context):
    return b""


async def _serve():
    server = grpc.aio.server()
    handlers = {"Nothing": grpc.unary_unary_rpc_method_handler(_nothing)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Empty", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(_serve())
