"""A review on a real worker that is starved of the processor."""

import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from engine_service.jobs.contract import MAX_SEARCH_SECONDS
from harness.records import session
from harness.servers import eventually, running_server
from rollwright import Client


def test_a_review_has_the_same_figures_when_its_worker_stalls_past_the_time_limit():
    with running_server() as server, Client(server.address, timeout=240) as client:
        record = client.read_record(session(6).encode()).record
        client.choose_move(client.new_game(backgammon={}).game.state)  # It waits for the AI.
        children = psutil.Process(server.process.pid).children(recursive=True)

        def review():
            return list(client.review_record(record, level=8))

        def seconds(process):
            return process.cpu_times().user

        before = {child: seconds(child) for child in children}
        usual = review()
        worker = max(children, key=lambda child: seconds(child) - before[child])
        needed, begun = seconds(worker) - before[worker], seconds(worker)
        with ThreadPoolExecutor(1) as pool:
            stalled = pool.submit(review)
            eventually(lambda: stalled.done() or seconds(worker) > begun + needed / 8)
            worker.suspend()
            midway = not stalled.done()
            time.sleep(MAX_SEARCH_SECONDS + 0.2)
            worker.resume()
            assert midway
            assert stalled.result() == usual
