"""The chart as users install it. The tests share one release, and the last ones take it apart."""

import json
import shutil

import pytest

from harness.http import fetch, post
from harness.servers import eventually
from tests.support.calls import START, refused
from tests.support.cluster import CHART, REDIS_IMAGE, Release, load_images, run
from tests.support.stack import DEPLOY, IMAGE, build_image
from tests.support.traffic import Traffic

pytestmark = [pytest.mark.kubernetes, pytest.mark.timeout(1200)]

COMPONENTS = ("engine", "worker", "proxy", "redis")
RESTRICTED = {
    "runAsNonRoot": True,
    "runAsUser": 10001,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    # Only the private cluster has this, so the tests never touch one of the developer's own.
    if not shutil.which("load-image"):
        pytest.skip("needs the cluster that .ci/kubernetes starts")
    build_image()
    load_images()
    release = Release(tmp_path_factory.mktemp("release"))
    try:
        release.upgrade()
        yield release
    finally:
        run("kubectl", "delete", "namespace", release.namespace, "--wait=false")


@pytest.fixture(autouse=True)
def logs_on_failure(release, request):
    failures = request.session.testsfailed
    yield
    if request.session.testsfailed > failures:
        print(release.kubectl("get", "pods", "--output=wide"))
        print(release.kubectl("events", "--types=Warning"))
        ours = "--selector=app.kubernetes.io/name=rollwright"
        print(release.kubectl("logs", ours, "--prefix", "--tail=10", "--ignore-errors"))


def ai_health(release):
    return fetch(f"{release.url}/healthz/ai")


def objects(output):
    """kubectl prints one after another, with nothing between."""
    return json.loads("[" + output.replace("}\n{", "},{") + "]")


def start_pod(release, name, image, *flags, **container):
    container |= {"name": name, "image": image, "imagePullPolicy": "Never"}
    spec = {"spec": {"containers": [container | {"securityContext": RESTRICTED}]}}
    release.kubectl("run", name, f"--image={image}", f"--overrides={json.dumps(spec)}", *flags)


def test_every_pod_comes_up_at_its_first_try(release):
    run("helm", "lint", "--strict", CHART)
    for component in COMPONENTS:
        release.settle(component)
        for pod in release.pods(component).values():
            assert pod["containerStatuses"][0]["restartCount"] == 0
    eventually(lambda: release.metric("rollwright_workers") == [2, 2], 60)


def test_a_large_number_reaches_a_pod_as_it_was_written(release):
    pod = min(release.pods("engine"))
    assert release.kubectl("exec", pod, "--", "printenv", "A_LARGE_NUMBER") == "2000000\n"


def test_the_load_job_passes(release):
    release.helm("test")
    log = release.kubectl("logs", "job/rollwright-load")
    report = json.loads(log[log.index("{") :])  # Lines of progress come first.
    assert report["passed"]
    assert report["stages"][0]["calls"]["ChooseMove level 5"]["count"] > 0


def test_one_grpc_connection_is_balanced_by_call(release):
    before = release.metric("rollwright_calls_total", method="GetGame")
    with release.client(retries=0) as client:
        for _ in range(20):
            client.get_game(START)
    after = release.metric("rollwright_calls_total", method="GetGame")
    assert [now - then for now, then in zip(after, before, strict=True)] == [10, 10]


def test_keys_are_needed_and_tokens_are_sealed(release):
    assert post(release, "EngineService/NewGame", {"tandem": {}}).status == 401
    assert fetch(f"{release.url}/").status == 200
    with release.client() as client:
        assert client.new_game(tandem={}).game.state.startswith("rw3_")
    assert sum(release.metric("rollwright_key_calls_total", key="acme")) > 0


def test_a_key_added_to_the_secret_works_with_no_restart(release):
    keys = f"{release.api_key} name=acme\nanother-key name=other\n"
    release.kubectl("patch", "secret/keys", "-p", json.dumps({"stringData": {"api-keys": keys}}))
    # A change to a pod makes the kubelet refresh its volumes now, and not within the minute.
    release.kubectl("annotate", "pods", *release.pods("engine"), "refresh=now")

    def every_engine_has_seen_it():
        post(release, "EngineService/ListGames", {}, {"authorization": "Bearer another-key"})
        return all(release.metric("rollwright_key_calls_total", key="other"))

    eventually(every_engine_has_seen_it)


def test_a_budget_lets_one_pod_of_two_be_evicted(release):
    def statuses():
        budgets = release.get("poddisruptionbudgets")["items"]
        return [(b["status"]["expectedPods"], b["status"]["disruptionsAllowed"]) for b in budgets]

    eventually(lambda: statuses() == [(2, 1)] * 3, 60)


def test_no_game_is_lost_when_a_pod_of_each_kind_is_deleted(release):
    with Traffic(release.address, api_key=release.api_key) as traffic:
        for component in COMPONENTS:
            release.kubectl("delete", "pod", min(release.pods(component)))
            traffic.flows()
        # The client's one connection may have been to the other.
        release.settle("proxy")
        release.kubectl("delete", "pods", *release.pods("proxy"))
        traffic.flows()


def test_no_game_is_lost_in_an_upgrade_that_replaces_every_pod(release):
    before = {name for component in COMPONENTS for name in release.pods(component)}
    made = ("secret/rollwright-redis", "secret/rollwright-token-key")
    secrets = [release.get(name)["data"] for name in made]
    with Traffic(release.address, api_key=release.api_key) as traffic:
        changes = [f"--set={component}.podAnnotations.version=next" for component in COMPONENTS]
        release.upgrade("--wait", *changes)
        for component in COMPONENTS:
            eventually(lambda component=component: before.isdisjoint(release.pods(component)))
        traffic.flows()
    assert [release.get(name)["data"] for name in made] == secrets


def test_the_api_server_accepts_what_this_cluster_cannot_run(release):
    settings = "worker.autoscaling.enabled=true,worker.concurrency=2,ingress.className=any"
    for port in ("http", "grpc"):
        settings += f",ingress.{port}.host={port}.example.org,ingress.{port}.tlsSecret=tls"
    manifests = run("helm", "template", "rollwright", CHART, "--set", settings)
    check = ["create", "--dry-run=server", "--validate=strict", "--output=json", "--filename=-"]
    accepted = objects(run("kubectl", *check, stdin=manifests))
    specs = {(item["kind"], item["metadata"]["name"]): item.get("spec") for item in accepted}

    scaler = specs["HorizontalPodAutoscaler", "rollwright-worker"]
    assert ("Deployment", scaler["scaleTargetRef"]["name"]) in specs
    assert scaler["metrics"][0]["external"]["target"]["averageValue"] == "1400m"
    for port in ("http", "grpc"):
        (rule,) = specs["Ingress", f"rollwright-{port}"]["rules"]
        backend = rule["http"]["paths"][0]["backend"]["service"]
        assert backend == {"name": "rollwright", "port": {"name": port}}
    assert [port["name"] for port in specs["Service", "rollwright"]["ports"]] == ["grpc", "http"]


def test_the_pod_monitor_selects_the_engines_and_the_rule_holds_the_alerts(release):
    """The cluster has no Prometheus Operator, and so no schema for these."""
    flags = ["--set=metrics.podMonitor=true,metrics.labels.team=games"]
    flags += [f"--set-file=metrics.rules={DEPLOY}/prometheus/alerts.yml"]
    manifests = release.helm("template", CHART, "--show-only=templates/monitoring.yaml", *flags)
    as_json = ["patch", "--local", "--type=merge", "--patch={}", "--output=json", "--filename=-"]
    monitor, rule = objects(release.kubectl(*as_json, stdin=manifests))
    labels = ",".join(map("=".join, monitor["spec"]["selector"]["matchLabels"].items()))
    selected = release.get("pods", f"--selector={labels}")["items"]
    assert {pod["metadata"]["name"] for pod in selected} == release.pods("engine").keys()
    assert rule["spec"]["groups"][0]["rules"][0]["alert"] == "RollwrightDown"
    assert monitor["metadata"]["labels"]["team"] == rule["metadata"]["labels"]["team"] == "games"


def test_demand_shows_when_there_are_no_workers(release):
    release.upgrade("--reuse-values", "--set=worker.replicas=0")
    eventually(lambda: release.metric("rollwright_workers") == [0, 0])
    before = sum(release.metric("rollwright_ai_demand_seconds_total"))
    with release.client(retries=0) as client, refused("NO_WORKERS", code="UNAVAILABLE"):
        client.choose_move(START, dice=(3, 1))
    assert sum(release.metric("rollwright_ai_demand_seconds_total")) > before


def test_the_rules_are_served_before_the_users_own_redis_exists(release):
    release.put_secret("own-redis", {"url": "redis://:its-password@own-redis:6379"})
    release.put_secret("own-key", {"token-keys": "ab" * 32})
    settings = "secrets.redisUrl=own-redis,secrets.tokenKeys=own-key"
    settings += ",engine.replicas=1,worker.replicas=1"
    before = release.pods("engine").keys()
    release.upgrade("--reuse-values", f"--set={settings}")
    eventually(lambda: before.isdisjoint(release.pods("engine")) and not release.pods("redis"))
    assert release.get("secret/rollwright-token-key")["data"]  # It is never thrown away.
    with release.client() as client:
        assert len(client.legal_moves(START, dice=(3, 1)).moves) == 16
        assert ai_health(release).status == 503
        command = ["redis-server", "--save", "", "--requirepass", "its-password"]
        start_pod(release, "own-redis", REDIS_IMAGE, "--expose", "--port=6379", command=command)
        eventually(lambda: ai_health(release).status == 200)
        assert client.choose_move(START, dice=(3, 1)).move.notation == "8/5 6/5"
    for pod in (release.pods("engine") | release.pods("worker")).values():
        assert pod["containerStatuses"][0]["restartCount"] == 0


def test_an_engine_survives_the_variables_that_services_inject(release):
    """The chart turns them off, but a pod of the user's own making has them."""
    for name in ("metrics", "grpc", "http"):
        release.kubectl("create", "service", "clusterip", f"rollwright-{name}", "--tcp=80")
    arguments = ["serve", "--redis-url=redis://own-redis", "--start-without-redis", "--no-seal"]
    probe = {"httpGet": {"path": "/healthz", "port": 8080}, "periodSeconds": 1}
    start_pod(release, "plain", IMAGE, args=arguments, readinessProbe=probe)
    release.kubectl("wait", "pod/plain", "--for=condition=Ready", "--timeout=3m")
    assert "ROLLWRIGHT_METRICS_PORT=tcp://" in release.kubectl("exec", "plain", "--", "env")
