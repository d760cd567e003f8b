"""infra/deploy/compose.yaml run without Docker: its commands, settings, files and health checks, on loopback."""

import itertools
import os
import re
import signal
import subprocess
from pathlib import Path

import yaml
from dotenv import dotenv_values

from tests.support.nats import nats_program
from tests.support.ports import free_port
from tests.support.stack import MOOT, wait_until

DEPLOY = Path(__file__).parents[2] / "infra/deploy"
NODES = ("nats-1", "nats-2", "nats-3")
SERVICES = ("gateway", "coordinator", "specialists", "context", "memory", "audit")


class Container:
    def __init__(self, name, command, env, health_check, folder):
        self.name, self._env, self._health_check = name, env, health_check
        self.log = folder / f"{name}.log"
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)

    def is_healthy(self):
        assert self.process.poll() is None, f"{self.name} exited:\n{self.log.read_text()[-3000:]}"
        return subprocess.run(self._health_check, shell=True, env=self._env, capture_output=True).returncode == 0

    def until_healthy(self):
        wait_until(self.is_healthy, f"{self.name} to be healthy", timeout=400)
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)


class Deployment:
    def __init__(self, folder, model, postgres_url, settings):
        subprocess.run([DEPLOY / "new-secrets.sh", folder], check=True)
        # Moved aside, or every process would read every secret from its working folder.
        secrets = dotenv_values((folder / ".env").rename(folder / "secrets"))
        given = {**secrets, "ANTHROPIC_API_KEY": model.api_key, "ANTHROPIC_BASE_URL": model.url}
        text = re.sub(
            r"\$\$|\$\{(\w+)(?::([-?])([^}]*))?\}",
            lambda m: "$" if m[0] == "$$" else given.get(m[1], m[3]) if m[2] == "-" else given[m[1]],
            (DEPLOY / "compose.yaml").read_text(),
        )
        self._ports = {(node, port): free_port() for node in NODES for port in ("4222", "6222", "8222")}
        text = re.sub(r"(nats-\d):(\d222)", lambda m: f"127.0.0.1:{self._ports[m.groups()]}", text)
        self._services = yaml.safe_load(re.sub(r"postgresql://\S+", postgres_url, text))["services"]
        self.folder, self.token, self.port = folder, secrets["MOOT_OPERATOR_TOKEN"], free_port()
        self.url, self._settings = f"http://127.0.0.1:{self.port}", settings
        self._started, self._numbers = [], itertools.count(1)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for container in self._started:
            container.stop(signal.SIGKILL)

    def up(self, env=None):
        """Every container, by name."""
        running = {}
        for names in (NODES, SERVICES):
            running |= {name: self.start(name, env=env) for name in names}
            for name in names:
                running[name].until_healthy()
        return running

    def start(self, name, *args, env=None):
        service, label = self._services[name], f"{name}.{next(self._numbers)}"
        if name in NODES:
            command = [nats_program(), *(word.replace("/etc/moot", str(DEPLOY)) for word in service["command"][1:])]
            own = {
                key: re.sub(r"(?:0\.0\.0\.0|localhost):(\d+)", lambda m: f"127.0.0.1:{self._ports[name, m[1]]}", value)
                for key, value in service["environment"].items()
            }
            env = os.environ | own | {"NATS_STORE": str(self.folder / name), "no_proxy": "127.0.0.1"}
        else:
            command, env = [*MOOT, *service["command"], *args], self._environment(name, label) | (env or {})
        self._started.append(Container(label, command, env, service["healthcheck"]["test"][1], self.folder))
        return self._started[-1]

    def moot(self, *args):
        env = self._environment("moot", "moot") | {"MOOT_URL": self.url}
        result = subprocess.run([*MOOT, *args], cwd=self.folder, env=env, capture_output=True, text=True, timeout=120)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def errors(self):
        """What the services have logged as errors."""
        lines = (line for each in self._started for line in each.log.read_text(errors="replace").splitlines())
        return [line for line in lines if '"level": "error"' in line or "Traceback" in line]

    def _environment(self, name, label):
        """With what the image sets, in a place of this container's own."""
        image = {"MOOT_DATA": str(self.folder / label), "MOOT_HEALTH_FILE": str(self.folder / f"{label}.healthy")}
        return os.environ | image | {"MOOT_PORT": str(self.port)} | self._settings | self._services[name]["environment"]
