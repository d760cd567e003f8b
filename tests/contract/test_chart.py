"""The Helm chart passes its lint and Kubernetes's schemas, and agrees with the images, Compose and the NATS users."""

import re
import tomllib

import kubernetes_validate
import pytest
import yaml

from moot_bus.command import SERVICES, command
from tests.chaos.deployment import DEPLOY, passed_on
from tests.support.chart import CHART, HelmError, container_of, has_nats_chart, helm, render, without_nats_chart

pytestmark = pytest.mark.xdist_group("chart")

COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
OLDEST = re.search(r"1\.\d+", yaml.safe_load((CHART / "Chart.yaml").read_text())["kubeVersion"])[0]
EVERYTHING = {
    "image": {"prefix": "registry.example.com/moot", "tag": "7", "pullSecrets": ["registry"]},
    "partitions": 4,
    "settings": {
        "MOOT_TRUSTED_PROXIES": "10.0.0.0/8",
        "MOOT_FIRM_NAME": '陳 & Co: "$(HOME)" {{ 1 }}\n#2',
        "MOOT_CONTEXT_TOKENS": 2_000_000,
        "MOOT_ANONYMOUS": False,
        "MOOT_STOP_GRACE": 60,
    },
    "teams": {"persistentVolumeClaim": {"claimName": "teams"}},
    "defaults": {"nodeSelector": {"pool": "moot"}, "tolerations": [{"operator": "Exists"}], "podLabels": {"a": "b"}},
    "services": {
        "coordinator": {"autoscaling": {"enabled": True}, "slots": 50},
        "memory": {"maxUnavailable": "50%", "env": [{"name": "MOOT_LOG_LEVEL", "value": "debug"}]},
        "workspace": {"enabled": True, "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "work"}}]},
    },
    "releases": {
        "2": {
            "tag": "8",
            "teams": {"persistentVolumeClaim": {"claimName": "teams-2"}},
            "settings": {"MOOT_MODEL_SONNET": "openai:other"},
            "services": {"coordinator": {}, "specialists": {"replicas": 0}},
        }
    },
    "ingress": {"enabled": True, "host": "chat.example.com", "className": "public", "tlsSecretName": "chat"},
}


@pytest.fixture(scope="module")
def own_chart(tmp_path_factory):
    return without_nats_chart(tmp_path_factory.mktemp("chart"))


@pytest.fixture(scope="module")
def chart(own_chart):
    return CHART if has_nats_chart() else own_chart


@pytest.fixture(scope="module")
def plain(chart):
    return render(chart, {})


@pytest.fixture(scope="module")
def full(chart):
    return render(chart, EVERYTHING)


def of_kind(resources, kind):
    return {name: each for (its_kind, name), each in resources.items() if its_kind == kind}


def environment(resources, name):
    entries = container_of(resources["Deployment", f"moot-{name}"])["env"]
    assert len({each["name"] for each in entries}) == len(entries)
    return {each["name"]: each.get("value", each.get("valueFrom")) for each in entries}


def test_it_passes_the_lint(chart):
    assert "0 chart(s) failed" in helm("lint", "--strict", chart, values=EVERYTHING)


@pytest.mark.parametrize("version", [OLDEST, kubernetes_validate.utils.latest_version()], ids=["oldest", "latest"])
def test_every_resource_fits_the_schemas_of_kubernetes(full, version):
    for resource in full.values():
        kubernetes_validate.validate(resource, version, strict=True)
    misspelt = full["Service", "moot-gateway"] | {"spec": {"selectors": {}}}
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, version, strict=True)


def test_its_images_are_never_older_than_the_code():
    version = tomllib.loads((DEPLOY.parents[1] / "pyproject.toml").read_text())["project"]["version"]
    of_chart = yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"]
    assert [*map(int, of_chart.split("."))] >= [*map(int, version.split("."))]


@pytest.mark.parametrize("service", SERVICES)
def test_each_service_has_its_image_its_nats_user_probes_and_a_disruption_budget(full, service):
    container, env = container_of(full["Deployment", f"moot-{service}"]), environment(full, service)
    assert container["image"] == f"registry.example.com/moot-{service}:7"
    assert env["MOOT_NATS_USER"] == service
    assert env["MOOT_NATS_PASSWORD"] == {"secretKeyRef": {"name": "moot", "key": f"NATS_PASSWORD_{service.upper()}"}}
    assert env["MOOT_LOG_PARTITIONS"] == "4"

    given = command.make_context("serve", container["command"][1:]).params
    ports = {each["name"]: each["containerPort"] for each in container["ports"]}
    probes = [container[f"{kind}Probe"]["httpGet"] for kind in ("startup", "liveness", "readiness")]
    assert given["service"] == (service,)
    assert [each["path"] for each in probes] == ["/healthz", "/healthz", "/readyz"]
    assert {ports[each["port"]] for each in probes} == {given["probe_port"]}
    assert ("PodDisruptionBudget", f"moot-{service}") in full


@pytest.mark.parametrize("service", [name for name, each in COMPOSE.items() if "build" in each])
def test_a_pod_gets_the_settings_that_its_container_in_compose_gets(full, service):
    wanted = passed_on(COMPOSE[service]) | COMPOSE[service]["environment"].keys()
    assert environment(full, COMPOSE[service]["build"]["target"]).keys() - {"HOME"} == wanted | {"MOOT_LOG_PARTITIONS"}


def test_the_nats_servers_get_every_password_that_their_users_have(plain):
    accounts = plain["ConfigMap", "moot-nats-accounts"]["data"]["nats-accounts.conf"]
    assert accounts == (DEPLOY / "nats-accounts.conf").read_text()
    given = re.search(r'splitList " " "([A-Z ]+)"', (CHART / "templates/_environment.tpl").read_text())[1]
    assert set(given.split()) == {*re.findall(r"\$NATS_PASSWORD_(\w+)", accounts), "CLUSTER"}


def test_settings_arrive_as_they_were_written(full):
    env = environment(full, "gateway")
    assert env["MOOT_FIRM_NAME"] == EVERYTHING["settings"]["MOOT_FIRM_NAME"].replace("$", "$$")
    assert (env["MOOT_CONTEXT_TOKENS"], env["MOOT_ANONYMOUS"]) == ("2000000", "false")
    assert (env["MOOT_PUBLIC_URL"], env["MOOT_TEAMS"]) == ("https://chat.example.com", "/teams")
    assert environment(full, "memory")["MOOT_LOG_LEVEL"] == "debug"
    assert full["Deployment", "moot-audit"]["spec"]["template"]["spec"]["terminationGracePeriodSeconds"] > 2 * 60


def test_a_second_release_runs_beside_the_first_with_its_own_image_teams_and_settings(full):
    def described(name):
        deployment, env = full["Deployment", f"moot-{name}"], environment(full, name)
        teams = next(each for each in deployment["spec"]["template"]["spec"]["volumes"] if each["name"] == "teams")
        tag, claim = container_of(deployment)["image"].rpartition(":")[2], teams["persistentVolumeClaim"]["claimName"]
        return (
            env["MOOT_RELEASE"],
            tag,
            claim,
            env["MOOT_MODEL_SONNET"] == "openai:other",
            deployment["spec"]["replicas"],
        )

    assert described("specialists") == ("stable", "7", "teams", False, 2)
    assert described("specialists-2") == ("2", "8", "teams-2", True, 0)
    assert [name for name in of_kind(full, "Deployment") if name.endswith("-2")] == [
        "moot-coordinator-2",
        "moot-specialists-2",
    ]


def test_every_selector_picks_the_pods_of_its_own_deployment_alone(full):
    pods = {name: each["spec"]["template"]["metadata"]["labels"] for name, each in of_kind(full, "Deployment").items()}
    for (kind, name), resource in full.items():
        if kind in ("Deployment", "PodDisruptionBudget", "Service") and "nats" not in name:
            selector = resource["spec"]["selector"].get("matchLabels", resource["spec"]["selector"])
            assert [each for each, labels in pods.items() if selector.items() <= labels.items()] == [name]


def test_workers_scale_on_the_orders_that_wait_for_their_own_release(full, plain):
    scalers = of_kind(full, "HorizontalPodAutoscaler")
    assert (sorted(scalers), of_kind(plain, "HorizontalPodAutoscaler")) == (
        ["moot-coordinator", "moot-coordinator-2"],
        {},
    )
    spec = scalers["moot-coordinator-2"]["spec"]
    metrics = {each["external"]["metric"]["name"]: each["external"] for each in spec["metrics"]}
    assert {name: each["target"]["averageValue"] for name, each in metrics.items()} == {
        "moot_orders_waiting": "10",
        "moot_orders": environment(full, "coordinator-2")["MOOT_WORKER_SLOTS"],
    }
    for each in metrics.values():
        assert each["metric"]["selector"]["matchLabels"] == {"service": "coordinator", "release": "2"}
    # Or each upgrade would undo the scaling.
    assert "replicas" not in full["Deployment", spec["scaleTargetRef"]["name"]]["spec"]


def test_stable_workers_also_scale_on_the_releases_that_teams_declare(full, own_chart):
    def selectors(resources):
        metrics = resources["HorizontalPodAutoscaler", "moot-coordinator"]["spec"]["metrics"]
        return [each["external"]["metric"]["selector"] for each in metrics]

    of_service = {"matchLabels": {"service": "coordinator"}}
    others = {"matchExpressions": [{"key": "release", "operator": "NotIn", "values": ["2"]}]}
    assert selectors(full) == [of_service | others] * 2
    alone = render(own_chart, {"services": {"coordinator": {"autoscaling": {"enabled": True}}}})
    assert selectors(alone) == [of_service] * 2


def test_it_can_use_a_nats_that_runs_elsewhere(chart):
    found = render(chart, {"nats": {"enabled": False}, "externalNats": {"url": "tls://a:4222", "replicas": 1}})
    assert [name for _, name in found if "nats" in name or "workspace" in name] == []
    assert [environment(found, "audit")[f"MOOT_NATS_{each}"] for each in ("URL", "REPLICAS")] == ["tls://a:4222", "1"]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"image": {"prefix": ""}}, "set image.prefix"),
        ({"partitions": 17}, "partitions.*16"),
        ({"partition": 2}, "partition.* not allowed"),
        ({"services": {"coordinater": {}}}, "coordinater.* not allowed"),
        ({"services": {"memory": {"autoscaling": {"enabled": True}}}}, "autoscaling.* not allowed"),
        ({"services": {"specialists": {"autoscaling": {"enabled": True, "minReplicas": 11}}}}, "more than maxReplicas"),
        ({"services": {"workspace": {"enabled": True, "replicas": 2}}}, "workspace.replicas must be 1"),
        ({"settings": {"ANTHROPIC_API_KEY": "k"}}, 'ANTHROPIC_API_KEY is a secret.*the Secret "moot"'),
        ({"settings": {"MOOT_FIRM_NAM": "x"}}, "no service reads the setting MOOT_FIRM_NAM"),
        ({"settings": {"MOOT_LOG_PARTITIONS": 2}}, "use `partitions`"),
        ({"releases": {"stable": {"services": {"memory": {}}}}}, "another name"),
        ({"releases": {"v2": {"services": {"gateway": {}}}}}, "gateway.* not allowed"),
        ({"releases": {"v" * 60: {"services": {"memory": {}}}}}, "more than 63 characters"),
        ({"ingress": {"enabled": True, "host": "a.example.com"}}, "all visitors share one rate limit"),
        ({"nats": {"enabled": False}}, "set externalNats.url"),
    ],
)
def test_a_mistake_in_the_values_is_refused_by_name(own_chart, values, words):
    with pytest.raises(HelmError, match=words):
        render(own_chart, values)
