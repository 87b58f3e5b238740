"""An online site for Backgammon and Tandem. Start it with `python examples/site`."""

import argparse
import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import clock
from matches import SCHEMA, Refused, Visit, create

from rollwright import Client, GameOverError, InvalidInputError, RollwrightError, TimeControl

HERE = Path(__file__).parent
# A site of your own would take it from the npm package, or from a server's /elements.js.
ELEMENTS = HERE.parents[1] / "engine_service" / "server" / "static" / "elements.js"
MAX_BODY_BYTES = 4096
OUTAGE = "The game's server is away, and the clocks have stopped. Trying again."


def route(
    db: sqlite3.Connection, engine: Client, method: str, path: str, body: Any
) -> tuple[str, bytes]:
    """The type and the bytes of the answer to a request."""
    answer: object
    match method, path.partition("?")[0].split("/")[1:], body:
        case "GET", [""], _:
            return "text/html", (HERE / "page.html").read_bytes()
        case "GET", ["page.js"], _:
            return "text/javascript", (HERE / "page.js").read_bytes()
        case "GET", ["elements.js"], _:
            return "text/javascript", ELEMENTS.read_bytes()
        case "POST", ["matches"], {"game": game, "size": int(size), "seconds": int(seconds)}:
            if isinstance(size, bool) or not (0 < size <= 64 and 0 < seconds <= 86_400):
                raise Refused(400, "the size is 1 to 64, and the time 1 second to a day")
            # Ten minutes come with the usual delay of 12 seconds, and less with less.
            control = TimeControl(reserve_ms=seconds * 1000, delay_ms=min(seconds * 20, 12_000))
            answer = create(db, engine, game, size, control)
        case "GET", ["links", link], _:
            answer = Visit(db, engine, link).view()
        case "POST", ["links", link], {"words": str(words), "name": str(name)}:
            visit = Visit(db, engine, link)
            visit.give_words(words, name)
            answer = visit.view()
        case "POST", ["links", link], {"step": int(step), "move": str(move)} if move.isprintable():
            visit = Visit(db, engine, link)
            visit.move(step, move)
            answer = visit.view()
        case "GET", ["links", link, "match.txt"], _:
            return "text/plain", Visit(db, engine, link).file()
        case "GET", ["links", link, "review"], _:
            answer = Visit(db, engine, link).review()
        case _:
            raise Refused(404 if method == "GET" else 400, "the site does not know this request")
    return "application/json", json.dumps(answer).encode()


def refusal(message: str) -> tuple[str, bytes]:
    return "application/json", json.dumps({"error": message}).encode()


class Handler(BaseHTTPRequestHandler):
    def __init__(self, database: str, engine: Client, *arguments: Any) -> None:
        self.database, self.engine = database, engine
        super().__init__(*arguments)

    def do_GET(self) -> None:
        try:
            with closing(sqlite3.connect(self.database, timeout=30)) as db:
                status = 200
                kind, content = route(db, self.engine, self.command, self.path, self.read_body())
        except Refused as error:
            status, (kind, content) = error.status, refusal(str(error))
        except (InvalidInputError, GameOverError) as error:
            # These sentences are for players to read, and never hold a token.
            status, (kind, content) = 400, refusal(str(error))
        except RollwrightError:
            status, (kind, content) = 503, refusal(OUTAGE)
        self.send_response(status)
        self.send_header("content-type", f"{kind}; charset=utf-8")
        self.send_header("content-length", str(len(content)))
        self.send_header("cache-control", "no-store")
        self.send_header("x-content-type-options", "nosniff")
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def read_body(self) -> Any:
        try:
            size = int(self.headers.get("content-length", 0))
            if 0 <= size <= MAX_BODY_BYTES:
                return json.loads(self.rfile.read(size) or "null")
        except (ValueError, RecursionError):
            pass
        raise Refused(400, f"the body is JSON of {MAX_BODY_BYTES} bytes at most")

    def log_message(self, *_: Any) -> None:
        """Paths hold the players' links, so they stay out of logs."""


@contextmanager
def own_engine() -> Iterator[str]:
    command = [sys.executable, "-m", "rollwright_cli", "serve", "--log-level", "warning"]
    command += ["--grpc-port", "0", "--http-port", "0", "--workers", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            found = re.search(r"gRPC on (\S+),", next(process.stdout or iter(()), ""))
            yield found[1] if found else sys.exit("Rollwright did not start: give --engine")
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--database", default="site.sqlite")
    parser.add_argument(
        "--engine", help="A server's gRPC address; its key is ROLLWRIGHT_API_KEY. Unset, start one."
    )
    flags = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(sqlite3.connect(flags.database)) as db:
        db.executescript(SCHEMA + clock.SCHEMA)
    with (
        suppress(KeyboardInterrupt),
        nullcontext(flags.engine) if flags.engine else own_engine() as address,
        Client(address, api_key=os.environ.get("ROLLWRIGHT_API_KEY"), timeout=120) as engine,
        ThreadingHTTPServer(
            ("127.0.0.1", flags.port), partial(Handler, flags.database, engine)
        ) as server,
    ):
        threading.Thread(target=clock.keep_time, args=(flags.database, engine), daemon=True).start()
        print(f"Open http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()


main()
