"""A review on a real worker that is starved of the processor."""

import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from engine_service.jobs.contract import MAX_SEARCH_SECONDS
from harness.metrics import sample
from harness.records import session
from harness.servers import running_server
from rollwright import Client


def test_a_review_has_the_same_figures_when_its_worker_stalls_past_the_time_limit():
    with (
        running_server("--metrics-port", 0, "--max-queue-seconds", 60) as server,
        Client(server.address, timeout=240) as client,
        ThreadPoolExecutor(1) as pool,
    ):
        record = client.read_record(session(8).encode()).record

        def review():
            return list(client.review_record(record, level=8))

        def searches_cut_short():
            return sample(server, "rollwright_ai_questions_total", outcome="cut_short")

        usual = review()
        children = psutil.Process(server.process.pid).children(recursive=True)
        (worker,) = [child for child in children if "ai_worker.local" in child.cmdline()]
        before, stalled = searches_cut_short(), pool.submit(review)
        while not stalled.done() and searches_cut_short() < before + 2:
            time.sleep(0.02)
            worker.suspend()
            time.sleep(MAX_SEARCH_SECONDS + 0.1)
            worker.resume()
        assert stalled.result() == usual
        assert searches_cut_short() > before
