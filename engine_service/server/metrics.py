"""Prometheus metrics. Under `--processes`, each writes to a folder that the first one sums."""

from collections.abc import Sequence
from functools import cache

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

from engine_service.api.routes import ROUTES
from engine_service.jobs.contract import Failure
from engine_service.jobs.scheduler import Carrier
from rollwright_core.questions import Answer, Question

disable_created_metrics()  # type: ignore[no-untyped-call]

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)

_CALLS = Counter("rollwright_calls", "Calls ended.", ["transport", "method", "code"])
_LATENCY = Histogram(
    "rollwright_call_seconds", "How long calls took.", ["method"], buckets=_BUCKETS
)
_LAG = Histogram(
    "rollwright_loop_lag_seconds", "How long calls wait for their turn.", buckets=_BUCKETS
)
_QUESTIONS = Counter(
    "rollwright_ai_questions", "Decisions asked of the AI.", ["game", "level", "outcome"]
)
_WORKER_TIME = Counter(
    "rollwright_worker_cpu_seconds", "CPU that workers spent on answers.", ["game", "level"]
)
_DEMAND = Counter("rollwright_ai_demand_seconds", "Estimated work asked for, even if refused.")
_KEY_CALLS = Counter("rollwright_key_calls", "Calls ended, by named API key.", ["key", "code"])
_KEY_WORKER_TIME = Counter(
    "rollwright_key_worker_seconds", "CPU that workers spent for each named API key.", ["key"]
)


@cache
def _counter(metric: Counter, *labels: object) -> Counter:
    """`labels` takes several times as long as the count itself."""
    return metric.labels(*labels)


@cache
def _latency(method: str) -> Histogram:
    return _LATENCY.labels(method)


def count_call(transport: str, method: str, code: str, seconds: float, key: str | None) -> None:
    _counter(_CALLS, transport, method, code).inc()
    _latency(method).observe(seconds)
    if key:
        _counter(_KEY_CALLS, key, code).inc()


def count_demand(seconds: float) -> None:
    _DEMAND.inc(seconds)


def expect_bugs() -> None:
    """Start these series at 0: one that starts at 1 has no rate, and would raise no alert."""
    for method in ROUTES:
        for transport in ("grpc", "http"):
            _CALLS.labels(transport, method, "INTERNAL")


def count_lag(seconds: float) -> None:
    _LAG.observe(seconds)


def count_answers(
    questions: Sequence[Question[Answer]], answers: Sequence[Answer | Failure]
) -> None:
    for question, answer in zip(questions, answers, strict=True):
        if isinstance(answer, Failure):
            outcome = answer.trouble.value
        else:
            outcome = "cut_short" if answer.cut_short else "answered"
        _counter(_QUESTIONS, question.game, question.level, outcome).inc()


def count_work(key: str | None, question: Question[Answer], answer: Answer) -> None:
    _counter(_WORKER_TIME, question.game, question.level).inc(answer.cpu_seconds)
    if key:
        _counter(_KEY_WORKER_TIME, key).inc(answer.cpu_seconds)


class QueueGauges:
    """The queue as this process sees it."""

    def __init__(self, shared: bool) -> None:
        def gauge(name: str, text: str, adds_up: bool = False) -> Gauge:
            # Processes that share a Redis all see the one queue; otherwise each has its own.
            summed = adds_up and not shared
            return Gauge(name, text, multiprocess_mode="livesum" if summed else "livemax")

        self._up = gauge("rollwright_ai_up", "1 while AI calls can be answered.")
        self._full = gauge("rollwright_redis_full", "1 while Redis is out of memory.")
        self._workers = gauge("rollwright_workers", "Live worker processes.", True)
        self._jobs = gauge("rollwright_queue_jobs", "Jobs that wait for a worker.", True)
        self._work = gauge(
            "rollwright_queue_work_seconds", "Estimated work, waiting or running.", True
        )
        self._age = gauge(
            "rollwright_queue_oldest_seconds", "The longest wait so far of a waiting job."
        )

    def update(self, carrier: Carrier) -> None:
        backlog = carrier.backlog()
        self._up.set(carrier.trouble() is None)
        self._full.set(backlog.redis_full)
        self._workers.set(backlog.workers)
        self._jobs.set(backlog.jobs)
        self._work.set(backlog.work_seconds)
        self._age.set(backlog.oldest_seconds)
