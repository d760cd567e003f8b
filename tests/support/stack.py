"""A real `moot up` in a folder of its own, driven as its users drive it: by the command line and over HTTP."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx2

from tests.support.model_server import ModelServer
from tests.support.ports import free_port
from tests.support.stack_chat import Chat
from tests.support.stack_waiting import PATIENCE_S, wait_until

__all__ = ["MOOT", "TEAMS", "Chat", "Stack", "alive", "wait_until"]

MOOT = (sys.executable, "-m", "moot_cli")
TEAMS = Path(__file__).parents[1] / "teams"
OPERATOR = object()


def alive(pid):
    """False for a process that has ended, even if nobody has collected it yet."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state[:1] not in ("", "Z")


class Stack:
    """`model` is a `ModelServer`, or None for no model. In `env`, None removes a variable."""

    def __init__(self, folder, model=None, *, env=None, teams=(TEAMS,), args=()):
        self.folder, self.model, self.teams, self.args = Path(folder), model, teams, args
        self.data = self.folder / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {"MOOT_RATE_LIMIT": "off"}
        if model:
            self.env |= {"ANTHROPIC_API_KEY": model.api_key or "any", "ANTHROPIC_BASE_URL": model.url}
        self.env |= env or {}
        self.process = None
        self._log = self.folder / "output.log"
        self._extras = []
        self._http = httpx2.Client(timeout=PATIENCE_S, trust_env=False, headers={"Connection": "close"})
        self.folder.mkdir(parents=True, exist_ok=True)
        self._log.touch()

    # The whole stack

    def start(self):
        already = len(self.logs())
        self.process = self._background("up", "--port", self.port, *_teams(self.teams), *self.args)

        def ready():
            assert self.process.poll() is None, f"moot up exited:\n{self.logs()[already:]}"
            return self.url in self.logs()[already:]

        wait_until(ready, "moot up to print its URL", timeout=100)
        return self

    def stop(self, how=signal.SIGTERM):
        """The data stays."""
        self.stop_extras()
        if process := self.process:
            self.process = None
            _end(process, how)

    def stop_extras(self):
        """End what `serve` and `popen` started."""
        while self._extras:
            _end(self._extras.pop(), signal.SIGTERM)

    def restart(self):
        self.stop()
        return self.start()

    def logs(self):
        """What the launcher and all services have written."""
        return self._log.read_text(errors="replace")

    # Its processes

    def status(self):
        return self.moot_json("status")

    def pids(self, service, release="stable"):
        processes = self.status()["processes"]
        return [each["pid"] for each in processes if (each["service"], each["release"]) == (service, release)]

    def pid(self, service):
        """The process that `moot up` runs for a service, or for "nats"; None while there is none. This is quick."""
        listing = subprocess.run(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], capture_output=True, errors="replace")
        mark = "nats.conf" if service == "nats" else f" serve {service} "
        rows = (line.split(None, 2) for line in listing.stdout.splitlines() if mark in line)
        return next((int(pid) for pid, parent, _ in rows if int(parent) == self.process.pid), None)

    def kill(self, service, how=signal.SIGKILL):
        """Signal a service of `moot up`, or "nats", and return its pid. The launcher restarts one that dies."""
        pid = wait_until(lambda: self.pid(service), f"a {service} process")
        os.kill(pid, how)
        if how in (signal.SIGKILL, signal.SIGTERM):
            wait_until(lambda: not alive(pid), f"{service} to end")
        return pid

    def wait_until_up(self, service):
        """After `kill`: until its successor has announced itself."""
        wait_until(lambda: self._announced(self.pid(service)), f"{service} to be back", timeout=90)

    def serve(self, service, release="stable", *, teams=None, env=None, args=(), program=MOOT):
        """Start one more worker and wait until it is live. Returns its `Popen`; nobody restarts it."""
        teams = self.teams if teams is None else teams
        arguments = ["serve", service, "--release", release, *_teams(teams), *args]
        process = self._background(*arguments, env={"MOOT_PORT": "0", **(env or {})}, program=program)
        self._extras.append(process)

        def live():
            assert process.poll() is None, f"moot serve {service} exited:\n{self.logs()[-3000:]}"
            return self._announced(process.pid)

        wait_until(live, f"{service} to announce itself", timeout=90)
        return process

    # The command line

    def moot(self, *args, check=True, input=None, env=None, timeout=100):
        """Run a command on this stack's data folder. Returns the `CompletedProcess`, with text."""
        options = self._options(env) | {"capture_output": True, "encoding": "utf-8", "timeout": timeout}
        result = subprocess.run([*MOOT, *map(str, args)], input=input or "", **options)
        assert not check or result.returncode == 0, f"moot {args} failed:\n{result.stdout}\n{result.stderr}"
        return result

    def moot_json(self, *args, **options):
        return json.loads(self.moot(*args, "--json", **options).stdout)

    def moot_error(self, *args, **options):
        """Run a command that must fail with one line, and return that line."""
        result = self.moot(*args, check=False, **options)
        assert result.returncode != 0, result.stdout
        assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr.strip()

    def popen(self, *args, env=None, **options):
        """Start a command with its three streams piped, as text."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | {"encoding": "utf-8"}
        self._extras.append(subprocess.Popen([*MOOT, *map(str, args)], **self._options(env) | pipes | options))
        return self._extras[-1]

    # HTTP

    @property
    def token(self):
        """The operator's."""
        return self.env.get("MOOT_OPERATOR_TOKEN") or (self.data / "operator.token").read_text().strip()

    def request(self, method, path, *, token=OPERATOR, headers=None, **options):
        """As the operator, unless given a token, or None for none. `path` may be a whole URL. Returns the response."""
        token = self.token if token is OPERATOR else token
        headers = ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})
        return self._http.request(method, path if "://" in path else self.url + path, headers=headers, **options)

    def call(self, method, path, **options):
        """A request that must succeed. Returns its JSON."""
        response = self.request(method, path, **options)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None

    def customer(self, user=None):
        """`{"userId", "token"}` of a new customer, or of the one named."""
        return self.call("POST", "/v1/tokens", json={"userId": user} if user else {})

    def chat(self, team="consulting", user=None):
        """A new conversation, as a customer if the team is public and as the operator if it is not."""
        customer = self.customer(user)
        for token in (customer["token"], self.token):
            response = self.request("POST", "/v1/conversations", token=token, json={"team": team})
            if response.is_success:
                return Chat(self, response.json()["conversationId"], token, customer["userId"])
        raise AssertionError(f"no conversation with {team}: {response.text}")

    # NATS

    @contextlib.asynccontextmanager
    async def bus(self):
        from moot_bus.bus import Bus
        from moot_bus.settings import DataFolder, NatsAccess

        async with Bus.connect(NatsAccess.find(DataFolder(self.data)), "test") as bus:
            yield bus

    def _announced(self, pid):
        # The gateway knows it too, and answers a hundred times sooner than a command does.
        if self.process and pid != self.pid("nats"):
            with contextlib.suppress(httpx2.TransportError):
                if (response := self.request("GET", "/v1/workers", timeout=2)).is_success:
                    return any(each["pid"] == pid for each in response.json()["workers"])
        result = self.moot("status", "--json", check=False)
        if result.returncode:
            time.sleep(0.2)
            return False
        return any(each["pid"] == pid for each in json.loads(result.stdout)["processes"])

    def _options(self, env):
        merged = {**os.environ, "MOOT_DATA": self.data, "PYTHONUTF8": "1", **self.env, **(env or {})}
        return {"cwd": self.folder, "env": {name: str(value) for name, value in merged.items() if value is not None}}

    def _background(self, *args, env=None, program=MOOT):
        with self._log.open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return subprocess.Popen([*program, *map(str, args)], **streams, **self._options(env))


def _teams(folders):
    return [f"--teams={folder}" for folder in ([folders] if isinstance(folders, str | Path) else folders)]


def _end(process, how):
    process.send_signal(how)
    process.send_signal(signal.SIGCONT)
    try:
        process.wait(PATIENCE_S)
    finally:
        process.kill()


@contextlib.contextmanager
def running_stack(folder, **options):
    """With a model server of its own."""
    stack = Stack(folder, model := ModelServer().start(), **options)
    try:
        yield stack.start()
    finally:
        stack.stop()
        model.stop()
