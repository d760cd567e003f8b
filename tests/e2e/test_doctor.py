"""`moot doctor`, against real servers and strict stand-ins on loopback."""

import json
import os
import socket
import ssl
import subprocess

import asyncpg
import nats
import pytest

from moot_agents.models.providers import providers
from tests.support.certificates import self_signed
from tests.support.firm_inbox import FirmInbox
from tests.support.model_environment import bedrock_environment, vertex_environment
from tests.support.model_server import Fault, Reply
from tests.support.nats import READY, nats_program
from tests.support.ports import free_port
from tests.support.stack import Stack, wait_until
from tests.support.stripe_server import StripeServer
from tests.support.team_files import write_team

ALL_WELL = {"text": "ok", "tools": "ok", "json": "ok"}
STOPPED = {"text": "failed", "tools": "skipped", "json": "skipped"}
SELLING = {"MOOT_FIRM_PRODUCT": "Review", "MOOT_FIRM_PRICE": "100", "MOOT_PUBLIC_URL": "http://127.0.0.1"}


class Report:
    def __init__(self, result):
        self.json, self.output = json.loads(result.stdout), result.stdout + result.stderr
        self.sections = {each["name"].removeprefix("Model "): each for each in self.json["sections"]}
        self.ok = self.json["ok"]
        assert result.returncode == (0 if self.ok else 1)
        assert result.stderr == "Checking...\n"

    def check(self, section, name):
        return [each for each in self.sections[section]["checks"] if each["name"] == name][-1]

    def statuses(self, section):
        return {each["name"]: each["status"] for each in self.sections[section]["checks"]}

    def probes(self, model):
        return {name: status for name, status in self.statuses(model).items() if name in ALL_WELL}

    def facts(self, model):
        return self.sections[model]["model"]


class Doctor(Stack):
    """No stack runs. Until a test says otherwise, there is no key, and every address is a port that is closed."""

    def __init__(self, folder):
        super().__init__(folder)
        self.closed = f"127.0.0.1:{free_port()}"
        self.env["MOOT_STRIPE_BASE_URL"] = f"http://{self.closed}"
        for each in providers().values():
            self.env |= dict.fromkeys([*each.key_setting, *each.url_setting])
            self.env[each.url_setting[0]] = f"http://{self.closed}/v1"

    def __call__(self, *args, **env):
        return Report(self.moot("doctor", "--json", *args, env=env, check=False))


@pytest.fixture
def doctor(tmp_path):
    return Doctor(tmp_path)


def able(request):
    """A model that does what it is asked, and thinks first."""
    if request.tool_results:
        return Reply(f"The code is {json.dumps(request.tool_results[0]['content'])}.", thinking="I have it.")
    if request.tools:
        return Reply(calls=[(request.tools[0], {"parcel": 42})], thinking="I need the tool.")
    return Reply('{"city": "Lisbon", "nights": 3}' if "JSON" in request.last_user_text else "Hello.", thinking="Easy.")


@pytest.fixture
def model(model):
    model.script = able
    return model


def claude(model):
    return {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": model.api_key}


def on_chat(model, *names):
    """The settings for these models. The first is the only alias, and the rest are its fallbacks."""
    settings = {"MOOT_MODEL_SONNET": names[0], "MOOT_MODEL_FALLBACK": ",".join(names)}
    for provider in (providers()[name.partition(":")[0]] for name in names):
        settings |= {provider.url_setting[0]: model.chat_url(provider.name), provider.key_setting[0]: model.api_key}
    return settings


def test_with_nothing_set_up_nothing_fails_and_nothing_is_created(doctor):
    report = doctor()

    assert report.ok
    assert "ANTHROPIC_API_KEY" in report.check("Models", "model")["fix"]
    unset = [
        *report.statuses("Models").values(),
        *report.statuses("Stripe").values(),
        *report.statuses("Mail").values(),
    ]
    assert unset == ["not_set_up"] * 3
    assert report.statuses("NATS") == {"server": "ok"}
    assert report.statuses("Databases") == {"audit": "ok", "memory": "ok"}
    assert not doctor.data.exists()


def test_all_is_well_on_messages(doctor, model):
    with StripeServer() as stripe, FirmInbox(("moot@firm.example", "p@ss/word")) as inbox:
        result = doctor.moot("doctor", env=claude(model) | stripe.settings | inbox.settings | SELLING)

    assert result.stdout.count("tools: it called a tool, and used the result") == 2
    for line in ("used as     haiku, fallback", "1,000,000 tokens", "US$2 in, US$10 out", "for 4 calls", "logged in"):
        assert line in result.stdout
    assert "Nothing failed" in result.stdout.splitlines()[-1]
    assert len(model.calls) == 8
    assert {bool(call.request.raw.get("stream")) for call in model.calls} == {True, False}
    assert all("I need the tool." in call.request.text for call in model.calls if call.request.tool_results)
    assert (stripe.requests, inbox.logins, inbox.mails) == (["GET /v1/checkout/sessions"], ["moot@firm.example"], [])


def test_all_is_well_on_every_preset_of_chat_completions_and_on_the_clouds(doctor, model, tmp_path):
    names = [
        "openai:gpt-5",
        "deepseek:deepseek-chat",
        "kimi:kimi-k2",
        "qwen:qwen-plus",
        "glm:glm-4.6",
        "openrouter:a/b",
    ]
    clouds = ["bedrock:anthropic.claude-haiku-5-5", "vertex:claude-haiku-5-5"]
    settings = on_chat(model, *names) | bedrock_environment(model) | vertex_environment(model, tmp_path)
    report = doctor(**settings | {"MOOT_MODEL_FALLBACK": ",".join(names + clouds)})

    assert {name: report.probes(name) for name in names + clouds} == dict.fromkeys(names + clouds, ALL_WELL)
    assert report.ok
    assert report.facts("openai:gpt-5")["aliases"] == ["sonnet", "haiku"]
    assert report.facts("deepseek:deepseek-chat").items() >= {"images": False, "pdfs": False, "calls": 4}.items()
    assert "MOOT_MODEL_PRICES=openrouter:a/b=" in report.check("openrouter:a/b", "price")["detail"]
    assert report.json["costUsd"] > report.facts("openai:gpt-5")["costUsd"] > 0


def test_it_adapts_waits_out_a_short_429_and_gives_room_for_thinking(doctor, model):
    def script(request):
        reply = able(request)
        reply.thinking_tokens = 5000 if request.model == "thinker" else 0
        return reply

    model.script = script
    model.faults.append(Fault("status", 429, model="plain"))
    # It is called as OpenAI's, but has DeepSeek's lack of JSON schemas.
    report = doctor(
        **on_chat(model, "openai:plain", "openai:thinker") | {"OPENAI_BASE_URL": model.chat_url("deepseek")}
    )

    assert report.probes("openai:plain") == report.probes("openai:thinker") == ALL_WELL
    assert report.facts("openai:plain")["learned"] == {"json_mode": "object"}
    assert set(model.refusals) == {"This response_format type is unavailable now"}
    model.refusals.clear()


def test_each_failure_has_the_providers_words_and_its_own_fix(doctor, model):
    cases = {
        "kimi:key": (401, "Invalid Authentication", "a valid key for 127.0.0.1 in MOONSHOT_API_KEY"),
        "openai:region": (403, "Country, region, or territory not supported", "a provider that serves your region"),
        "openai:access": (403, "Your project may not use this", "give the account of OPENAI_API_KEY access to access"),
        "deepseek:credit": (402, "Insufficient Balance", "add credit to the account of DEEPSEEK_API_KEY"),
        "glm:quota": (429, "The daily limit is reached", "quota of the account of ZAI_API_KEY"),
        "qwen:busy": (429, "Slow down", "MOOT_MODEL_LIMITS=qwen:busy="),
        "openai:typo": (404, "The model `typo` does not exist", "correct the name in MOOT_MODEL_FALLBACK"),
        "ollama:absent": (404, "model absent not found", "ollama pull absent"),
        "openai:down": (503, "Service unavailable", "try again later"),
        "openai:tiny": (400, "The prompt is too long", "a larger one"),
        "openai:strict": (400, "Stopped by our content policy", "harmless"),
        "openai:odd": (400, "No such thing", "MOOT_PROVIDERS"),
    }
    for name, (status, words, _) in cases.items():
        model.faults.append(Fault("status", status, 60, message=words, model=name.partition(":")[2], count=99))
    report = doctor(**on_chat(model, *cases))

    for name, (_, words, fix) in cases.items():
        assert report.probes(name) == STOPPED, name
        assert words in report.check(name, "text")["detail"]
        assert fix in report.check(name, "text")["fix"]
    assert [call.request.model for call in model.calls].count("key") == 1


@pytest.mark.chaos
def test_a_wrong_address_is_told_from_a_wrong_model(doctor, model):
    names = ["openai:a", "deepseek:b", "kimi:c", "ollama:d", "glm:e"]
    addresses = {
        "OPENAI_BASE_URL": model.url,
        "ANTHROPIC_BASE_URL": f"{model.url}/v1",
        "DEEPSEEK_BASE_URL": f"http://{doctor.closed}/v1",
        "MOONSHOT_BASE_URL": doctor.closed,
        "OLLAMA_BASE_URL": f"http://{doctor.closed}/v1",
        "ZAI_BASE_URL": model.chat_url("glm").replace("http:", "https:"),
    }
    report = doctor("--timeout=60", **on_chat(model, *names) | claude(model) | addresses)

    assert report.check("openai:a", "text")["fix"] == "add /v1 to the end of OPENAI_BASE_URL"
    assert report.check("claude-haiku-5-5", "text")["fix"] == "take /v1 off the end of ANTHROPIC_BASE_URL"
    assert "cannot be reached: check that its server is up, or correct DEEPSEEK_BASE_URL" in report.output
    assert "MOONSHOT_BASE_URL must start with https://" in report.check("kimi:c", "text")["detail"]
    assert report.check("kimi:c", "text")["fix"] is None
    assert "start Ollama" in report.check("ollama:d", "text")["fix"]
    assert "ZAI_BASE_URL" in report.check("glm:e", "text")["fix"]


def test_a_missing_extra_is_named(doctor, model, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['boto3'] = None\n")
    report = doctor(**bedrock_environment(model), MOOT_MODEL_SONNET="bedrock:claude", PYTHONPATH=tmp_path)

    assert "pip install '.[bedrock]'" in report.check("bedrock:claude", "text")["detail"]
    assert report.check("bedrock:claude", "text")["fix"] is None


def test_a_model_that_ignores_tools_or_json_fails_those_checks(doctor, model):
    def script(request):
        if request.model == "chatty" or (request.model == "forgetful" and request.tool_results):
            return Reply("I would rather chat.")
        if request.model == "sloppy" and not request.tool_results:
            return Reply('{"city": "Lisbon", "nights": "three"}', calls=[(name, {}) for name in request.tools])
        if request.model == "toolless" and request.tools:
            return Reply(fault=Fault("status", 400, message="toolless does not support tools"))
        return Reply(thinking_tokens=10**6) if request.model == "endless" else able(request)

    model.script = script
    report = doctor(
        **on_chat(model, *(f"glm:{name}" for name in ("chatty", "forgetful", "sloppy", "toolless", "endless")))
    )

    assert (
        report.probes("glm:chatty") == report.probes("glm:sloppy") == ALL_WELL | {"tools": "failed", "json": "failed"}
    )
    assert report.probes("glm:forgetful") == report.probes("glm:toolless") == ALL_WELL | {"tools": "failed"}
    assert "I would rather chat." in report.check("glm:chatty", "tools")["detail"]
    assert "can call tools in MOOT_MODEL_SONNET" in report.check("glm:chatty", "tools")["fix"]
    assert "can call tools in MOOT_MODEL_FALLBACK" in report.check("glm:toolless", "tools")["fix"]
    assert "did not use the result" in report.check("glm:forgetful", "tools")["detail"]
    assert "nights" in report.check("glm:sloppy", "json")["detail"]
    assert "16,384 tokens were used up" in report.check("glm:endless", "text")["detail"]


def test_a_teams_own_model_is_checked_and_later_trouble_is_warned_of(doctor, model, tmp_path):
    spec = "orchestration: {type: single_agent}"
    team = write_team(tmp_path / "shop", spec, {"clerk": "model: ollama:small"})
    with (team / "agents/clerk.md").open("a") as prompt:
        prompt.write("Be kind to every customer. " * 1000)
    settings = on_chat(model, "ollama:big") | {
        "MOOT_MODEL_FALLBACK": "kimi:k2",
        "MOOT_MODEL_WINDOWS": "ollama:small=4096",
    }
    report = doctor("--teams", team, **settings)

    assert report.ok
    assert (report.probes("ollama:small"), report.facts("ollama:small")["teams"]) == (ALL_WELL, ["shop"])
    assert "of clerk in the team shop" in report.check("ollama:small", "window")["detail"]
    assert "OLLAMA_CONTEXT_LENGTH" in report.check("ollama:big", "window")["fix"]
    assert "MOOT_MODEL_WINDOWS=ollama:big=" in report.check("ollama:big", "window")["fix"]
    assert report.statuses("kimi:k2") == {"provider": "warning"}
    assert "MOONSHOT_API_KEY" in report.check("kimi:k2", "provider")["fix"]


def test_a_model_that_is_named_without_its_key_fails(doctor, model):
    alone = doctor(MOOT_MODEL_SONNET="deepseek:chat")
    assert (alone.ok, alone.check("Models", "model")["fix"]) == (False, "put DEEPSEEK_API_KEY in .env")

    beside_claude = doctor(MOOT_MODEL_SONNET="deepseek:chat", **claude(model))
    assert beside_claude.statuses("deepseek:chat") == {"provider": "failed"}


def test_malformed_settings_and_teams_fail_and_the_rest_is_still_checked(doctor, model, tmp_path):
    names = ["PRICES", "WINDOWS", "LIMITS", "FALLBACK", "TIMEOUT"]
    malformed = {f"MOOT_MODEL_{name}": "nonsense" for name in names}
    team = write_team(tmp_path / "shop", "orchestration: {type: nonsense}", ["clerk"])
    others = {"MOOT_NATS_URL": "ftp://", "MOOT_DATABASE_URL": "nonsense", "MOOT_NOTIFY_EMAIL": "staff@firm.example"}
    report = doctor("--teams", team, **claude(model), **malformed, **others)

    assert report.statuses("Settings") == dict.fromkeys([*malformed, "teams"], "failed")
    assert "team.yaml:1" in report.check("Settings", "teams")["detail"]
    assert report.probes("claude-sonnet-5-6") == ALL_WELL
    assert "MOOT_NATS_URL must be" in report.check("NATS", "server")["detail"]
    assert "MOOT_DATABASE_URL is not" in report.check("Databases", "audit")["detail"]
    assert "set MOOT_SMTP_URL" in report.check("Mail", "server")["detail"]


def test_no_model_is_called_while_the_file_of_providers_is_malformed(doctor, model, tmp_path):
    (tmp_path / "providers.yaml").write_text("mine: {api: nonsense}")
    report = doctor(**claude(model), MOOT_PROVIDERS="providers.yaml")

    assert "providers.yaml:1" in report.check("Settings", "MOOT_PROVIDERS")["detail"]
    assert (report.ok, model.calls, report.statuses("NATS")) == (False, [], {"server": "ok"})


def test_servers_that_never_answer_time_out(doctor, model):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        at = f"127.0.0.1:{silent.getsockname()[1]}"
        report = doctor(
            "--timeout=3",
            **claude(model) | {"ANTHROPIC_BASE_URL": f"http://{at}"},
            MOOT_NATS_URL=at,
            MOOT_DATABASE_URL=f"postgresql://moot@{at}/moot",
            MOOT_STRIPE_BASE_URL=f"http://{at}",
            MOOT_STRIPE_SECRET_KEY=StripeServer.key,
            MOOT_NOTIFY_EMAIL="staff@firm.example",
            MOOT_SMTP_URL=f"smtp://{at}",
        )

    assert report.probes("claude-sonnet-5-6") == STOPPED
    checks = {"claude-sonnet-5-6": "text", "NATS": "server", "Databases": "audit", "Stripe": "key", "Mail": "server"}
    assert {report.check(*each)["detail"] for each in checks.items()} == {"no answer in 3 s"}


@pytest.mark.chaos
def test_a_running_stack_is_checked_and_a_stopped_one_is_left_as_it_was(doctor):
    doctor.teams = ()
    try:
        running = doctor.start()()
    finally:
        doctor.stop()
    files = {each: each.stat().st_mtime_ns for each in doctor.data.rglob("*")}
    stopped = doctor()

    assert "with JetStream and the log" in running.check("NATS", "server")["detail"]
    assert "no stack runs" in stopped.check("NATS", "server")["detail"]
    for report in (running, stopped):
        assert report.ok
        assert all("with its tables" in each["detail"] for each in report.sections["Databases"]["checks"])
    assert {each: each.stat().st_mtime_ns for each in doctor.data.rglob("*")} == files


async def test_a_nats_and_a_postgresql_of_ones_own_are_left_empty(doctor, nats_server, postgres_url):
    report = doctor(MOOT_NATS_URL=nats_server.url, MOOT_DATABASE_URL=postgres_url)

    assert report.ok
    assert "with JetStream" in report.check("NATS", "server")["detail"]
    assert report.check("Databases", "memory")["detail"].startswith("PostgreSQL 1")
    async with await nats.connect(nats_server.url) as client:
        assert await client.jetstream().streams_info() == []
    connection = await asyncpg.connect(postgres_url)
    assert await connection.fetch("SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []
    await connection.close()


def test_servers_that_are_down_fail_with_the_setting_that_names_them(doctor):
    report = doctor(
        MOOT_NATS_URL=doctor.closed,
        MOOT_MEMORY_DATABASE_URL=f"postgresql://moot@{doctor.closed}/moot",
        MOOT_STRIPE_SECRET_KEY=StripeServer.key,
        MOOT_NOTIFY_EMAIL="staff@firm.example",
        MOOT_SMTP_URL=f"smtp://{doctor.closed}",
    )

    assert "MOOT_NATS_URL" in report.check("NATS", "server")["detail"]
    assert report.statuses("Databases") == {"audit": "ok", "memory": "failed"}
    assert "start PostgreSQL" in report.check("Databases", "memory")["fix"]
    assert "MOOT_MEMORY_DATABASE_URL" in report.check("Databases", "memory")["fix"]
    assert report.statuses("Stripe") == {
        "key": "failed",
        "webhook": "warning",
        "return": "warning",
        "product": "warning",
    }
    assert "MOOT_STRIPE_BASE_URL" in report.check("Stripe", "key")["fix"]
    assert "server is up" in report.check("Mail", "server")["fix"]


def test_servers_that_are_up_but_unfit_fail(doctor, postgres_url, tmp_path):
    port, log = free_port(), tmp_path / "nats.log"
    with (
        subprocess.Popen([nats_program(), "--addr=127.0.0.1", f"--port={port}", f"--log={log}"]) as without_jetstream,
        StripeServer() as stripe,
        FirmInbox() as inbox,
    ):
        try:
            wait_until(lambda: log.exists() and READY in log.read_text(), "nats-server")
            stripe.restricted = True
            report = doctor(
                **stripe.settings | {"MOOT_STRIPE_WEBHOOK_SECRET": "we_123", "MOOT_STRIPE_RETURN_URL": "firm.example"},
                **inbox.settings | {"MOOT_SMTP_URL": inbox.settings["MOOT_SMTP_URL"].replace("smtp:", "smtps:")},
                MOOT_NATS_URL=f"127.0.0.1:{port}",
                MOOT_AUDIT_DATABASE_URL=f"{postgres_url}_absent",
                MOOT_MEMORY_DATABASE_URL=f"{postgres_url}?default_transaction_read_only=on",
            )
        finally:
            without_jetstream.kill()

    assert "JetStream on" in report.check("NATS", "server")["fix"]
    assert "create that database" in report.check("Databases", "audit")["fix"]
    assert "read-only" in report.check("Databases", "memory")["detail"]
    assert "write access to Checkout Sessions" in report.check("Stripe", "key")["fix"]
    assert report.statuses("Stripe").items() >= {"webhook": "failed", "return": "failed"}.items()
    assert "correct the scheme" in report.check("Mail", "server")["fix"]


def test_local_files_that_cannot_work_and_half_of_stripes_settings_fail(doctor, tmp_path):
    (tmp_path / "notes.db").write_text("This is no database. " * 100)
    report = doctor(
        MOOT_NATS_SERVER=tmp_path / "absent",
        MOOT_AUDIT_DATABASE_URL="sqlite:///notes.db",
        MOOT_MEMORY_DATABASE_URL="sqlite:///absent/memory.db",
        MOOT_STRIPE_WEBHOOK_SECRET=StripeServer.webhook_secret,
    )

    assert report.statuses("NATS") == {"server": "failed"}
    assert "not a database" in report.check("Databases", "audit")["detail"]
    assert "absent is not a folder" in report.check("Databases", "memory")["detail"]
    assert "MOOT_STRIPE_SECRET_KEY" in report.check("Stripe", "key")["fix"]


def test_a_mail_servers_certificate_is_verified(doctor, tmp_path):
    self_signed(tmp_path, "mail")
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(tmp_path / "mail.pem", tmp_path / "mail.key")
    with FirmInbox(("moot", "a password"), tls) as inbox:
        settings = inbox.settings | {"MOOT_SMTP_URL": inbox.settings["MOOT_SMTP_URL"].replace("127.0.0.1", "localhost")}
        untrusted, trusted = doctor(**settings), doctor(**settings, SSL_CERT_FILE=tmp_path / "mail.pem")

    assert "SSL_CERT_FILE" in untrusted.check("Mail", "server")["fix"]
    assert trusted.check("Mail", "server")["detail"].endswith("with TLS, and logged in")
    assert inbox.logins == ["moot"]


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_no_secret_is_printed_even_where_a_server_quotes_it(doctor, model, postgres_url, flags):
    model.api_key = key = "hush" + os.urandom(20).hex()
    # The second is cut short in the middle of the key.
    for name, words in {"a": f"Wrong key {key}", "b": f"{'x' * 350} {key}"}.items():
        model.faults.append(Fault("status", 401, message=words, model=name))
    with StripeServer() as stripe, FirmInbox(("moot", "right")) as inbox:
        stripe.key, stripe.refusing = "sk_live_hush123", True
        settings = on_chat(model, "openai:a", "openai:b") | stripe.settings | inbox.settings
        settings |= {
            "MOOT_SMTP_URL": settings["MOOT_SMTP_URL"].replace("right", "hush-mail"),
            "MOOT_NATS_URL": f"nats://moot:hush-nats@{doctor.closed}",
            "MOOT_AUDIT_DATABASE_URL": postgres_url.replace("moot:", "moot:hush"),
            "MOOT_MEMORY_DATABASE_URL": f"postgresql://moot:p@hush@{doctor.closed}/moot",
        }
        result = doctor.moot("doctor", *flags, env=settings, check=False)

    assert result.returncode == 1
    assert "hush" not in result.stdout + result.stderr
    for words in ("Wrong key ***", "Invalid API Key provided: ***", "user and password in MOOT_AUDIT_DATABASE_URL"):
        assert words in result.stdout
    assert "user and password in MOOT_SMTP_URL" in result.stdout
