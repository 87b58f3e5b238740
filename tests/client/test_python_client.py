import math
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from importlib import import_module
from inspect import signature
from pathlib import Path

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass
from google.rpc import error_details_pb2, status_pb2

import rollwright
from rollwright import (
    AsyncClient,
    Client,
    DeadlineError,
    ErrorReason,
    InvalidInputError,
    Phase,
    RollwrightError,
    UnavailableError,
    _calls,
)
from rollwright.v1 import ai_pb2, engine_pb2, record_pb2
from rollwright.v1.ai_pb2 import ReviewRecordResponse
from tests.support.calls import START

DOWN, FULL = grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED
METHODS = [
    method
    for module in (ai_pb2, engine_pb2, record_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
]
FACTS = {"from": "24", "to": "19"}


def snake_case(name):
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in name)[1:]


def sample(field):
    """A value that is not the field's default."""
    plain = {field.TYPE_STRING: "x", field.TYPE_BYTES: b"x", field.TYPE_BOOL: True}
    value = (
        GetMessageClass(field.message_type)() if field.message_type else plain.get(field.type, 2)
    )
    return [value] if field.is_repeated else value


def fail(code, reason="ERROR_REASON_NO_WORKERS", retry_after=None):
    def step(context):
        status = status_pb2.Status()
        status.details.add().Pack(error_details_pb2.ErrorInfo(reason=reason, metadata=FACTS))
        if retry_after is not None:
            delay = timedelta(seconds=retry_after)
            status.details.add().Pack(error_details_pb2.RetryInfo(retry_delay=delay))
        context.set_trailing_metadata([("grpc-status-details-bin", status.SerializeToString())])
        context.abort(code, "not now")

    return step


def succeed(context):
    yield ReviewRecordResponse(total_verdicts=1).SerializeToString()


def break_off(context):
    yield from succeed(context)
    fail(DOWN)(context)


def hang(context):
    while context.is_active():
        time.sleep(0.01)
    return iter(())


@contextmanager
def scripted(*steps):
    """A real gRPC server that meets each try with the next step. Yields its address and tries."""
    tries = []

    class Script(grpc.GenericRpcHandler):
        def service(self, details):
            def answer(request, context):
                tries.append((time.monotonic(), context.time_remaining()))
                return steps[len(tries) - 1](context)

            return grpc.unary_stream_rpc_method_handler(answer)

    server = grpc.server(ThreadPoolExecutor(2), [Script()])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}", tries
    finally:
        server.stop(0).wait()


@pytest.fixture(params=["blocking", "asyncio"])
def call(request):
    """Makes one call, with either client."""

    async def call(address, streams=False, **settings):
        if request.param == "blocking":
            with Client(address, **settings) as client:
                return list(client.review_record({})) if streams else client.list_games()
        async with AsyncClient(address, **settings) as client:
            if streams:
                return [response async for response in client.review_record({})]
            return await client.list_games()

    return call


@pytest.mark.parametrize("streams", [False, True])
async def test_an_unavailable_server_is_tried_again_within_one_deadline(call, streams):
    with scripted(fail(DOWN), fail(grpc.StatusCode.CANCELLED), succeed) as (address, tries):
        await call(address, streams)
    assert len(tries) == 3
    assert max(left for _, left in tries) < (605 if streams else 31)


async def test_a_full_queue_is_tried_again_no_sooner_than_the_server_asks(call):
    with scripted(fail(FULL, retry_after=0.3), succeed) as (address, tries):
        await call(address)
    assert tries[1][0] - tries[0][0] >= 0.3


async def test_a_wait_past_the_deadline_is_left_to_the_caller(call):
    with (
        scripted(fail(FULL, "ERROR_REASON_QUEUE_FULL", 60)) as (address, _),
        pytest.raises(UnavailableError) as caught,
    ):
        await call(address)
    assert (caught.value.reason, caught.value.retry_after) == (
        ErrorReason.ERROR_REASON_QUEUE_FULL,
        60,
    )


@pytest.mark.parametrize("code", [FULL, grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.INTERNAL])
async def test_other_failures_are_not_tried_again(call, code):
    with (
        scripted(fail(code, "ERROR_REASON_OF_A_LATER_SERVER"), succeed) as (address, _),
        pytest.raises(RollwrightError, match="not now") as caught,
    ):
        await call(address)
    assert (caught.value.code, caught.value.reason) == (code, ErrorReason.ERROR_REASON_UNSPECIFIED)
    assert caught.value.facts == FACTS


async def test_retries_run_out(call):
    with scripted(*[fail(DOWN)] * 2, succeed) as (address, _), pytest.raises(UnavailableError):
        await call(address, retries=1)


async def test_a_stream_that_has_begun_is_not_started_again(call):
    with scripted(break_off, succeed) as (address, _), pytest.raises(UnavailableError):
        await call(address, streams=True)


async def test_a_silent_server_meets_the_deadline(call):
    with scripted(hang) as (address, _), pytest.raises(DeadlineError):
        await call(address, timeout=0.2)


async def test_an_infinite_timeout_is_no_deadline(call):
    with scripted(fail(DOWN), succeed) as (address, tries):
        await call(address, timeout=math.inf)
    assert len(tries) == 2


def test_a_long_call_gets_ten_minutes_unless_it_asks_for_less():
    with scripted(*[succeed] * 5) as (address, tries), Client(address) as client:
        client.choose_moves([])
        client.apply_moves(START, [])
        list(client.rollout(START))
        client.choose_moves([], timeout=20)
        client.analyse_position(START)
    assert [left for _, left in tries] == pytest.approx([600, 600, 600, 20, 30], abs=5)


@pytest.mark.parametrize("method", ["apply_moves", "analyse_position"])
def test_one_move_in_place_of_a_list_is_refused(client, method):
    with pytest.raises(TypeError, match="moves is a list"):
        getattr(client, method)(START, moves="8/5 6/5")


def test_every_message_and_enum_imports_from_the_package():
    stubs = Path(rollwright.__file__).parent.glob("v1/*_pb2.py")
    modules = [import_module(f"rollwright.v1.{stub.stem}") for stub in stubs]
    types = {
        name: getattr(module, name)
        for module in modules
        for name in (
            *module.DESCRIPTOR.message_types_by_name,
            *module.DESCRIPTOR.enum_types_by_name,
        )
    }
    assert {"Grade", "BackgammonBoard"} <= types.keys() <= {*rollwright.__all__}
    assert {name: getattr(rollwright, name) for name in types} == types


async def test_the_asyncio_client_plays_a_game_and_reads_a_reason(server):
    async with AsyncClient(server.address, timeout=240) as client:
        game = (await client.new_game(backgammon={}, seed=1)).game
        while game.phase != Phase.PHASE_OVER:
            game = (await client.choose_move(game.state, level=5, apply=True)).game
        with pytest.raises(InvalidInputError, match="24/19 is blocked") as caught:
            await client.apply_move(START, "24/19 24/23", dice=(5, 1))
    assert pickle.loads(pickle.dumps(caught.value)).reason == ErrorReason.ERROR_REASON_BLOCKED


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
@pytest.mark.parametrize("kind", [Client, AsyncClient])
def test_each_call_is_a_method_that_takes_every_field_of_its_request(kind, method):
    name = snake_case(method.name)
    fields = set(method.input_type.fields_by_name) - {"notation"}
    assert set(getattr(kind, name).__signature__.parameters) == {"self", "timeout", *fields}


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_every_argument_reaches_the_request(method):
    describe = getattr(_calls, snake_case(method.name))
    samples = {field.name: sample(field) for field in method.input_type.fields}
    samples.pop("notation", None)
    required = [
        name
        for name, parameter in signature(describe).parameters.items()
        if parameter.default is parameter.empty
    ]
    for name, value in samples.items():
        request = describe(**{key: samples[key] for key in {*required, name}}).request
        assert (name, getattr(request, name)) == (name, value)
        assert name in [field.name for field, _ in request.ListFields()]
