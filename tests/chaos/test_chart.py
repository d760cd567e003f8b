"""What the chart renders, NATS's own chart included, run without Kubernetes. Each pod has a loopback address."""

import contextlib
import itertools
import os
import random
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from dotenv import dotenv_values

from tests.chaos.deployment import DEPLOY
from tests.chaos.load import Load
from tests.support.chart import CHART, container_of, has_nats_chart, render
from tests.support.nats import nats_program
from tests.support.stack import wait_until

pytestmark = [
    pytest.mark.chaos,
    pytest.mark.timeout(900),
    pytest.mark.skipif(not has_nats_chart(), reason=f"run `helm dependency update {CHART}` first"),
    pytest.mark.skipif(sys.platform != "linux", reason="it needs many loopback addresses"),
]

IMAGE = dict(re.findall(r"(MOOT_\w+)=(\S+)", (DEPLOY / "Dockerfile").read_text()))
PATH = os.pathsep.join([str(DEPLOY / "bin"), str(Path(sys.executable).parent), os.defpath])


class Pod:
    """Its command, environment, files and probes are as rendered, but for host names and where volumes are."""

    def __init__(self, name, workload, resources, secret, addresses, folder):
        self.name, self.address, self.container = name, addresses[name], container_of(workload)
        self._folder, self._addresses, self.process = folder / name, addresses, None
        volumes = {each["name"]: each for each in workload["spec"]["template"]["spec"]["volumes"]}
        for mount in self.container["volumeMounts"]:
            (place := Path(self._placed(mount["mountPath"]))).mkdir(parents=True)
            if source := volumes.get(mount["name"], {}).get("configMap"):
                for file, text in resources["ConfigMap", source["name"]]["data"].items():
                    (place / file).write_text(self._placed(text))
        env = {}
        for each in self.container["env"]:
            if "value" in each:
                env[each["name"]] = re.sub(r"\$\$|\$\((\w+)\)", lambda m: env[m[1]] if m[1] else "$", each["value"])
            elif field := each["valueFrom"].get("fieldRef"):
                env[each["name"]] = {"metadata.name": name, "status.podIP": self.address}[field["fieldPath"]]
            elif (source := each["valueFrom"]["secretKeyRef"])["key"] in secret or not source.get("optional"):
                env[each["name"]] = secret[source["key"]]
        image = IMAGE | {"MOOT_HOST": self.address}
        self.env = {key: self._placed(value) for key, value in (image | env).items()} | {"PATH": PATH}

    def _placed(self, text):
        mounts = "|".join(each["mountPath"] for each in self.container["volumeMounts"])
        text = re.sub(rf'(?:^|(?<="))(?={mounts})', str(self._folder), text)
        return re.sub(r"(?<=[/@])[\w.-]+(?=:\d)", lambda host: self._addresses.get(host[0], host[0]), text)

    def start(self):
        command = self.container.get("command") or [nats_program(), *map(self._placed, self.container["args"])]
        with (self._folder / "log").open("ab") as log:
            self.process = subprocess.Popen(command, cwd=self.env["MOOT_DATA"], env=self.env, stdout=log, stderr=log)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    @property
    def log(self):
        return (self._folder / "log").read_text(errors="replace")

    def probe(self, kind):
        """Its status, or None for no answer in time."""
        assert self.process.poll() is None, f"{self.name} exited:\n{self.log[-3000:]}"
        probe = self.container[f"{kind}Probe"]
        port = next(each for each in self.container["ports"] if each["name"] == probe["httpGet"]["port"])
        url = f"http://{self.address}:{port['containerPort']}{probe['httpGet']['path']}"
        with contextlib.suppress(httpx2.TransportError):
            return httpx2.get(url, timeout=probe["timeoutSeconds"], trust_env=False).status_code

    def until(self, kind, status):
        wait_until(lambda: self.probe(kind) == status, f"the {kind} probe of {self.name} to give {status}", timeout=300)

    def run(self, *command):
        return subprocess.check_output(command, cwd=self.env["MOOT_DATA"], env=self.env, text=True, timeout=120)


def pods_of(resources, secret, folder):
    """The NATS servers, and one pod of each Deployment, by name."""
    nats = resources["StatefulSet", "moot-nats"]
    nodes = {f"moot-nats-{index}": nats for index in range(nats["spec"]["replicas"])}
    workloads = nodes | {name: each for (kind, name), each in resources.items() if kind == "Deployment"}
    network, numbers = f"127.{random.randint(1, 254)}.{random.randint(1, 254)}", itertools.count(1)
    addresses = {name: f"{network}.{next(numbers)}" for name in workloads}
    addresses |= {f"{name}.{nats['spec']['serviceName']}": addresses[name] for name in nodes}
    assert ("Service", "moot-nats") in resources
    addresses["moot-nats"] = addresses["moot-nats-0"]
    pods = {name: Pod(name, each, resources, secret, addresses, folder) for name, each in workloads.items()}
    return [pods.pop(name) for name in nodes], pods


@pytest.fixture
def secret(tmp_path, model, postgres_url):
    subprocess.run([DEPLOY / "new-secrets.sh", tmp_path], check=True)
    generated = dotenv_values((tmp_path / ".env").rename(tmp_path / "secret"))
    return generated | {"MOOT_DATABASE_URL": postgres_url, "ANTHROPIC_API_KEY": model.api_key}


async def test_the_rendered_pods_answer_turns_on_two_releases_and_their_probes_tell_the_truth(tmp_path, model, secret):
    own_address = {"host": "<< $POD_IP >>"}
    values = {
        "partitions": 2,
        "settings": {"ANTHROPIC_BASE_URL": model.url, "MOOT_RATE_LIMIT": False},
        "services": {"workspace": {"enabled": True}},
        "releases": {"v2": {"services": {"specialists": {}}}},
        "service": {"port": 8000},
        # Only so that the servers listen on loopback alone, and fit any disk.
        "nats": {
            "config": {
                "merge": own_address,
                "cluster": {"merge": own_address},
                "jetstream": {"fileStore": {"pvc": {"size": "1Gi"}}},
            },
            "container": {"env": {"POD_IP": {"valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}}}},
        },
    }
    nodes, pods = pods_of(render(CHART, values), secret, tmp_path)
    cli, url = pods.pop("moot-cli"), f"http://{pods['moot-gateway'].address}:8000"
    with contextlib.ExitStack() as running:
        for group in (nodes, pods.values()):
            for pod in group:
                running.callback(pod.kill)
                pod.start()
            for pod, kind in itertools.product(group, ("startup", "readiness", "liveness")):
                pod.until(kind, 200)

        cli.run("moot", "route", "set", "consulting/policy_expert", "v2=100")
        async with Load.running(url, secret["MOOT_OPERATOR_TOKEN"], model) as load:
            pass
        assert load.of("error", "tool_error") == []
        assert {each["release"] for each in load.of("run_ordered")} == {"stable", "v2"}
        assert [line for pod in pods.values() for line in pod.log.splitlines() if '"level": "error"' in line] == []
        token = {"Authorization": f"Bearer {secret['MOOT_OPERATOR_TOKEN']}"}
        async with httpx2.AsyncClient(headers=token, trust_env=False, timeout=60) as http:
            metrics = (await http.get(f"{url}/metrics")).text
        assert 'moot_orders_waiting{release="v2",service="specialists",team="consulting"} 0.0' in metrics

        pods["moot-memory"].process.send_signal(signal.SIGSTOP)
        assert pods["moot-memory"].probe("liveness") is None
        pods["moot-memory"].process.send_signal(signal.SIGCONT)
        for node in nodes:
            node.kill()
        for pod in pods.values():
            pod.until("readiness", 503)
            pod.until("liveness", 200)
        for node in nodes:
            node.start()
        for pod in pods.values():
            pod.until("readiness", 200)
        for pod in pods.values():
            pod.process.terminate()
        assert [pod.process.wait(120) for pod in pods.values()] == [0] * len(pods)
