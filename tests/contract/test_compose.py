"""compose.yaml and the Dockerfile agree with the services, and each setting reaches the container that reads it."""

import importlib
import inspect
import re
import subprocess
from importlib.util import find_spec

import pytest
import yaml

from moot_bus.service_settings import ServiceSettings, Settings
from tests.chaos.deployment import DEPLOY, SERVICES, passed_on

ROOT = DEPLOY.parents[1]
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
SET_BY_THE_IMAGE = set(re.findall(r"(MOOT_\w+)=", DOCKERFILE))
# Compose brings its own NATS, has no launcher and no workspace service, and has a container for followup.
NOT_FOR_COMPOSE = re.compile(
    r"MOOT_(NATS_\w+|TOKEN|HOST_FOLLOWUP|REPO|WORKSPACE\w*|SANDBOX\w*|FETCH_ALLOW|BRAVE_API_KEY|SILENCE_LIMIT)"
)
PLUG_IN_SETTINGS = {
    "coordinator": ["StripeSettings"],
    "specialists": ["StripeSettings"],
    "gateway": ["StripeSettings", "NotificationSettings"],
    "followup": ["NotificationSettings"],
}


def reaching(service):
    return passed_on(COMPOSE[service]) | COMPOSE[service]["environment"].keys() | SET_BY_THE_IMAGE


def missing(names, *services):
    reached = {name for service in services for name in reaching(service)}
    return sorted(name for name in set(names) - reached if not NOT_FOR_COMPOSE.fullmatch(name))


def settings_classes(service):
    yield ServiceSettings
    for name in PLUG_IN_SETTINGS.get(service, ()):
        yield getattr(importlib.import_module("moot_business.settings"), name)
    for module in filter(find_spec, (f"moot_{service}.service", f"moot_{service}.settings")):
        found = inspect.getmembers(importlib.import_module(module), inspect.isclass)
        yield from (each for _, each in found if issubclass(each, Settings))


@pytest.mark.parametrize("service", SERVICES)
def test_every_setting_of_a_service_reaches_its_container(service):
    fields = [field for kind in settings_classes(service) for field in kind.model_fields.items()]
    assert missing([field.alias or f"MOOT_{name.upper()}" for name, field in fields], service) == []


def test_every_setting_of_the_example_file_reaches_a_container():
    names = re.findall(r"^(?:# )?([A-Z_]+)=", (ROOT / ".env.example").read_text(), re.MULTILINE)
    assert missing(names, *SERVICES, "moot") == []


@pytest.mark.parametrize("service", ["coordinator", "specialists", "moot"])
def test_every_providers_key_and_address_reach_the_containers_that_call_models(service):
    names = []
    for name, provider in yaml.safe_load(next(ROOT.glob("libs/agents/**/providers.yaml")).read_text()).items():
        key = provider.get("key_setting", f"{name.upper()}_API_KEY" if provider.get("needs_key", True) else [])
        for each in (key, provider.get("url_setting", f"{name.upper()}_BASE_URL")):
            names += [each] if isinstance(each, str) else each
    assert missing(names, service) == []


def test_a_service_that_needs_no_secret_from_the_lists_gets_none():
    names = set(passed_on(COMPOSE["context"])) - {"MOOT_FIRM_BOOKING_URL"}  # Every client is given that.
    assert [name for name in names if re.search("KEY|SECRET|PASSWORD|_URL", name)] == []


def test_every_service_has_an_image_and_its_container_uses_it():
    targets = dict(re.findall(r'^FROM base AS (\w+)\n(?:.+\n)*CMD \["serve", "(\w+)"\]', DOCKERFILE, re.MULTILINE))
    assert targets == {file.parent.name: file.parent.name for file in ROOT.glob("services/*/pyproject.toml")}
    used = {name: service["build"]["target"] for name, service in COMPOSE.items() if "build" in service}
    assert used == {name: name for name in SERVICES} | {"moot": "cli"}


def test_the_nodes_have_every_password_that_their_configuration_names():
    text = (DEPLOY / "nats.conf").read_text() + (DEPLOY / "nats-accounts.conf").read_text()
    assert set(re.findall(r"\$(NATS_\w+)", text)) == COMPOSE["nats-1"]["environment"].keys()


def test_the_secrets_go_to_a_new_folder_that_only_its_owner_can_open(tmp_path):
    subprocess.run([DEPLOY / "new-secrets.sh", folder := tmp_path / "new secrets"], check=True)
    assert "MOOT_OPERATOR_TOKEN=moot_" in (folder / ".env").read_text()
    assert folder.stat().st_mode & 0o777 == 0o700
