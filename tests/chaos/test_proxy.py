"""The deployment's files, read by the programs that they are for. Each test is skipped without its program."""

import json
import os
import shutil
import ssl
import subprocess
import threading

import httpx2
import pytest

from tests.chaos.deployment import DEPLOY, SERVICES
from tests.support.model_server import Reply
from tests.support.ports import free_port
from tests.support.stack import wait_until

pytestmark = pytest.mark.chaos

# So that Caddy stays on loopback, and leaves the machine's trust store alone.
LOCAL = "{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n"


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="needs docker-compose, but no engine")
def test_compose_accepts_the_file_and_one_tag_changes_one_service(tmp_path):
    (tmp_path / ".env").write_text("COORDINATOR_TAG=next")
    subprocess.run([DEPLOY / "new-secrets.sh", tmp_path], check=True)
    command = ["docker-compose", f"--env-file={tmp_path / '.env'}", "config", "--format=json"]
    services = json.loads(subprocess.check_output(command, cwd=DEPLOY))["services"]

    assert [name for name in SERVICES if services[name]["image"].endswith(":next")] == ["coordinator"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == []
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]


@pytest.mark.skipif(not shutil.which("caddy"), reason="needs caddy")
def test_behind_the_proxy_answers_stream_over_https_and_each_visitor_has_their_own_limit(new_stack, model, tmp_path):
    stack, port = new_stack(model, env={"MOOT_TRUSTED_PROXIES": "127.0.0.1", "MOOT_TOKENS_PER_HOUR": "1"}), free_port()
    (tmp_path / "Caddyfile").write_text(f"{LOCAL}import {DEPLOY / 'Caddyfile'}\n")
    env = {"MOOT_DOMAIN": f"localhost:{port}", "MOOT_GATEWAY": f"127.0.0.1:{stack.port}", "HOME": str(tmp_path)}
    with subprocess.Popen(["caddy", "run"], cwd=tmp_path, env={"PATH": os.environ["PATH"], **env}) as caddy:
        try:
            wait_until(lambda: [*tmp_path.rglob("localhost.json")], "Caddy's certificate")
            trust = ssl.create_default_context(cafile=next(tmp_path.rglob("root.crt")))

            def visitor(address):
                transport = httpx2.HTTPTransport(verify=trust, local_address=address, retries=5)
                return httpx2.Client(base_url=f"https://localhost:{port}", transport=transport, timeout=45)

            with visitor("127.0.0.2") as first, visitor("127.0.0.3") as second:
                claimed = {"X-Forwarded-For": "203.0.113.9"}
                tries = [(first, {}), (first, claimed), (second, {})]
                assert [each.post("/v1/tokens", headers=said).status_code for each, said in tries] == [201, 429, 201]
                assert first.get("/metrics").status_code == 404

                model.script = lambda _: Reply(["Half", " never"], hold=threading.Event(), hold_after=1)
                chat = stack.chat("workshop")
                headers = {"Authorization": f"Bearer {chat.token}", "Accept": "text/event-stream"}
                with first.stream("GET", f"{chat.path}/events", headers=headers) as stream:
                    chat.send("Go")
                    assert any('"Half"' in line for line in stream.iter_lines())
                chat.cancel()
        finally:
            caddy.kill()
