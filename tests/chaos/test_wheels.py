"""Each service runs from its own wheels alone, installed as its image installs them. So does all of Moot, from one."""

import asyncio
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from infra.build.packages import ROOT
from infra.build.wheels import build_wheels
from tests.chaos import deployment
from tests.chaos.deployment import DEPLOY, NODES, SERVICES, Deployment
from tests.chaos.load import Load
from tests.support.nats import nats_program
from tests.support.ports import free_port
from tests.support.stack import wait_until

pytestmark = [pytest.mark.chaos, pytest.mark.timeout(1800)]

QUESTION = "高才通B类需要什么条件？"
IMAGES = dict(
    re.findall(r"FROM base AS (\w+)\n(?:.+\n)*?.*install-wheels /dist (.*)", (DEPLOY / "Dockerfile").read_text())
)


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    """Makes an environment with only these requirements in it, and returns its folder of programs."""
    build_wheels(dist := tmp_path_factory.mktemp("dist"))

    def install(*requirements, pinned=True):
        uv, home = Path(sys.executable).with_name("uv"), tmp_path_factory.mktemp("environment")
        subprocess.run([uv, "venv", "--quiet", f"--python={sys.executable}", home], check=True)
        flags = [f"--find-links={dist}", f"--constraint={dist / 'constraints.txt'}"] if pinned else []
        subprocess.run([uv, "pip", "install", "--quiet", f"--python={home}", *flags, *requirements], check=True)
        return home / "bin"

    install.dist = dist
    return install


def packages(programs):
    return {each.name.partition("-")[0] for each in programs.parent.glob("lib/*/site-packages/*.dist-info")}


def output(*command):
    return subprocess.check_output(command, cwd=DEPLOY, text=True)


async def test_services_that_each_have_only_their_own_wheels_answer_turns(
    install, tmp_path, model, postgres_url, monkeypatch
):
    paths = {}
    for name in SERVICES:
        programs = await asyncio.to_thread(install, *shlex.split(IMAGES[name].replace("[$PROVIDER_EXTRAS]", "")))
        assert packages(programs) & {"moot", "moot_cli"} == set()
        paths[name] = {"PATH": os.pathsep.join([str(DEPLOY / "bin"), str(programs), os.defpath])}
    # An image has no entry point: its command is all.
    monkeypatch.setattr(deployment, "MOOT", ())
    with Deployment(tmp_path, model, postgres_url, {"MOOT_RATE_LIMIT": "off"}) as stack:
        for names in (NODES, SERVICES):
            for container in [stack.start(name, env=paths.get(name)) for name in names]:
                container.until_healthy()
        async with Load.running(stack.url, stack.token, model) as load:
            pass
        assert load.of("error", "tool_error") == []
        assert stack.errors() == []


@pytest.mark.parametrize("name", sorted(IMAGES.keys() - {"cli"}))
def test_a_service_needs_no_plug_in_and_no_team_to_load(install, name):
    programs = install(f"moot-{name}")
    output(programs / "python", "-c", f"import moot_{name}.service")
    assert "--release" in output(programs / "python", "-m", f"moot_{name}", "--help")
    assert name != "memory" or len(packages(programs)) <= 45


def test_the_client_installs_alone(install):
    output((programs := install("moot-client")) / "python", "-c", "import moot_client")
    assert len(packages(programs)) <= 20


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_one_install_runs_the_consultant_and_its_page(install, source, tmp_path):
    """As a user installs it, with no lock file. The git URL gives the last commit, and builds the page itself."""
    commit = output("git", "rev-parse", "HEAD").strip()
    wanted = next(install.dist.glob("moot-*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}@{commit}"
    programs = install(wanted, pinned=False)
    assert {name for name in packages(programs) if name.startswith("moot")} == {"moot"}
    assert "leads" in output(programs / "moot", "--help")

    url, log = f"http://127.0.0.1:{(port := free_port())}", tmp_path / "up.log"
    env = {"PATH": os.defpath, "HOME": str(tmp_path), "MOOT_NATS_SERVER": str(nats_program())}
    where = {"cwd": tmp_path, "env": env}
    with log.open("w") as file:
        up = subprocess.Popen([programs / "moot", "up", f"--port={port}"], stdout=file, stderr=file, **where)
    try:
        wait_until(lambda: url in log.read_text() or up.poll() is not None, "moot up to print its URL", timeout=300)
        assert up.poll() is None, log.read_text()
        answer = subprocess.check_output([programs / "moot", "ask", QUESTION], encoding="utf-8", timeout=120, **where)
        # With no model, it quotes its sources: category B needs three years' experience.
        assert re.search(r"[三3] ?年.*immd\.gov\.hk", answer, re.DOTALL), answer
        with httpx2.Client(base_url=url, trust_env=False, timeout=60) as http:
            for path in ("/", "/console"):
                page = http.get(path, follow_redirects=True)
                files = re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', page.text)
                types = {http.get(page.url.join(each)).raise_for_status().headers["content-type"] for each in files}
                assert {each.partition(";")[0] for each in types} == {"text/javascript", "text/css"}, page.text
    finally:
        up.terminate()
        up.wait(60)


def test_the_command_works_from_the_separate_wheels(install):
    programs = install("moot-cli", "moot-business")
    assert "leads" in output(programs / "moot", "--help")
    assert output(programs / "moot", "--version").startswith("moot ")
