"""Names, providers, prices and their settings."""

import re

import pytest

from moot_agents.authoring.documents import check_team
from moot_agents.models import catalogue
from moot_agents.models.admission.limits import Limits, set_limits
from moot_agents.models.catalogue import find_model, why_no_model, with_fallback
from moot_agents.models.client import ModelClient
from moot_agents.models.failures import ModelFailed
from moot_agents.models.providers import Provider, providers
from moot_agents.models.stream import Reply
from moot_agents.models.wires import open_wire
from moot_bus.errors import MootError
from moot_contracts.events import TokenUsage
from tests.support.manual import DOCS, read
from tests.support.ports import free_port
from tests.support.team_files import write_team


@pytest.fixture
def given(monkeypatch):
    return lambda **settings: [monkeypatch.setenv(name, str(value)) for name, value in settings.items()]


@pytest.mark.parametrize(
    ("written", "provider", "name"),
    [
        ("ollama:qwen3:8b", "ollama", "qwen3:8b"),
        ("OpenAI： gpt-5", "openai", "gpt-5"),
        ("anthropic:claude-haiku-4-5", "anthropic", "claude-haiku-4-5"),
        ("qwen:7b", "anthropic", "qwen:7b"),
        ("anthropic.claude-v2:1", "anthropic", "anthropic.claude-v2:1"),
    ],
)
def test_a_name_has_a_provider_or_is_bare(given, written, provider, name):
    given(MOOT_MODEL_SONNET=written)
    assert (find_model("sonnet").provider.name, find_model("sonnet").name) == (provider, name)


def test_one_name_serves_both_aliases_unless_the_other_has_a_key(given):
    given(MOOT_MODEL_SONNET="ollama:big")
    assert [each.id for each in with_fallback("sonnet")] == ["ollama:big"]
    given(MOOT_MODEL_SONNET="qwen:unheard-of")
    assert find_model("haiku") == find_model("sonnet")
    given(MOOT_MODEL_SONNET="ollama:big")
    given(ANTHROPIC_BASE_URL="http://127.0.0.1:9", ANTHROPIC_API_KEY="key")
    assert [each.id for each in with_fallback("sonnet")] == ["ollama:big", "claude-haiku-5-5"]


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"MOOT_MODEL_SONNET": "kimi:kimi-k3"}, "MOONSHOT_API_KEY"),
        ({"MOOT_MODEL_SONNET": "opnai:big"}, "did you mean openai:big"),
        ({"OPENAI_BASE_URL": "http://127.0.0.1:9", "OPENAI_API_KEY": "k", "MOOT_MODEL_SONNET": "big"}, "=openai:big"),
    ],
)
def test_half_a_set_up_is_told_what_it_lacks(given, settings, advice):
    given(**settings)
    assert advice in why_no_model()


def test_the_library_gives_prices_tiers_and_windows():
    plain, tiered = find_model("openai:gpt-4o-mini"), find_model("vertex:claude-haiku-5-5")
    assert (plain.price.input, plain.price.cache_read, plain.window, plain.price_warning) == (
        0.15,
        0.075,
        128_000,
        None,
    )
    assert tiered.price.cost(TokenUsage(input_tokens=1_000_000)) == 5 * tiered.price.input


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"ANTHROPIC_BASE_URL": "https://api.deepseek.com/anthropic"}, "sonnet"),
        ({"OPENAI_BASE_URL": "http://127.0.0.1:9/v1"}, "openai:claude-haiku-4-5"),
        ({}, "deepseek:claude-sonnet-5-6"),
        ({}, "qwen:unheard-of"),
    ],
)
def test_a_price_that_is_a_guess_has_a_warning_until_it_is_set(given, settings, name):
    given(**settings)
    assert "MOOT_MODEL_PRICES" in find_model(name).price_warning
    given(MOOT_MODEL_PRICES=f"{find_model(name).id}=1/2")
    assert (find_model(name).price_warning, find_model(name).price.output) == (None, 2)


def test_claude_at_anthropic_has_no_warning():
    assert find_model("sonnet").price_warning is None


def test_a_presets_host_brings_its_rules_to_the_plain_providers(given):
    given(OPENAI_BASE_URL="https://api.deepseek.com/v1", ANTHROPIC_BASE_URL="https://api.moonshot.cn/anthropic")
    chat, messages = find_model("openai:deepseek-v4-pro"), find_model("sonnet")
    assert (chat.dialect.json_mode, chat.price_warning, messages.dialect.effort_field) == (
        "object",
        None,
        "output_config.effort",
    )
    assert {chat.dialect.reasoning, messages.dialect.reasoning} == {"required"}


def test_the_manuals_settings_and_file_mean_what_it_says(given):
    limits = re.search("MOOT_MODEL_LIMITS=(.*)", read("providers.md"))[1]
    given(MOOT_PROVIDERS=DOCS / "examples/providers.yaml", MOOT_MODEL_LIMITS=limits)

    own, second = find_model("office:Qwen3-32B"), find_model("second-account:deepseek-v4-pro")
    assert (own.provider.is_set_up, own.dialect.think_opened, own.price.output) == (True, True, 0)
    assert (second.dialect.reasoning, second.provider.key_setting) == ("required", ["SECOND_ACCOUNT_API_KEY"])
    assert set_limits() == {
        "claude-sonnet-5-6": Limits(20),
        "openai:gpt-5.2": Limits(None, 500, 400_000),
        "deepseek": Limits(50),
    }


def test_the_page_has_every_provider_and_every_key():
    assert [name for name in providers() if f"`{name}`" not in read("providers.md")] == []
    explained = re.findall(r"^#   (\w+)(?:, (\w+))?", read("examples/providers.yaml"), re.MULTILINE)
    assert Provider.model_fields.keys() - {key for line in explained for key in line} == {"name"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("own:\n  ulr: x\n", r":2: .*did you mean url"),
        ("own:\n  like: deepsek\n", r":2: .*did you mean deepseek"),
        ("own: http://127.0.0.1\n", r":1: .*give its `url`"),
        ("own:\n  models:\n    '(': {}\n", r":3: .*not a regular expression"),
    ],
)
def test_a_mistake_in_the_file_is_named_with_its_line(given, tmp_path, text, cause):
    (file := tmp_path / "providers.yaml").write_text(text)
    given(MOOT_PROVIDERS=file)
    with pytest.raises(MootError, match=cause):
        providers()


@pytest.mark.parametrize("name", ["MOOT_MODEL_PRICES", "MOOT_MODEL_WINDOWS", "MOOT_MODEL_LIMITS"])
def test_a_malformed_list_names_its_setting(given, name):
    given(**{name: "sonnet=lots"})
    with pytest.raises(MootError, match=name):
        set_limits() or find_model("sonnet")


async def test_headers_meant_for_one_provider_do_not_go_to_another(given):
    given(OPENAI_ORG_ID="org-own", OPENAI_CUSTOM_HEADERS="X-Gateway-Key: own\nAuthorization: own")
    given(OPENAI_BASE_URL="http://127.0.0.1:9/v1", DEEPSEEK_BASE_URL="http://127.0.0.1:9/v1")
    given(DEEPSEEK_API_KEY="theirs")
    for name, count, key in (("openai", 3, "own"), ("deepseek", 0, "Bearer theirs")):
        wire = open_wire(providers()[name], 1)
        assert wire._sdk.default_headers["Authorization"] == key
        assert sum(value in ("org-own", "own") for value in wire._sdk.default_headers.values()) == count
        await wire.close()


def test_team_check_warns_of_a_guessed_price_and_refuses_a_misspelt_provider(tmp_path):
    _, findings = check_team(write_team(tmp_path / "a", "", {"one": "model: qwen:unheard-of"}))
    assert [each.level for each in findings.all if "no known price" in each.message] == ["warning"]
    team, findings = check_team(write_team(tmp_path / "b", "", {"one": "model: bedrok:claude-sonnet-5-6"}))
    assert (team, "did you mean bedrock:" in findings.of("error")[0].message) == (None, True)


@pytest.mark.parametrize("name", ["sonnet", "openai:any"])
async def test_a_call_that_never_connected_costs_nothing_and_says_so(given, name):
    url = f"http://127.0.0.1:{free_port()}"
    given(ANTHROPIC_BASE_URL=url, OPENAI_BASE_URL=url, ANTHROPIC_API_KEY="key")
    async with ModelClient.configured() as client:
        with pytest.raises(ModelFailed, match="no connection"):
            await client.ask({"model": name, "max_tokens": 1, "messages": []}, reply := Reply(print, expected_s=1))
    assert not reply.began


def test_a_server_like_openais_does_not_have_its_address(given, tmp_path):
    (file := tmp_path / "providers.yaml").write_text("office: {like: openai}")
    given(MOOT_PROVIDERS=file)
    with pytest.raises(MootError, match="office has no address"):
        providers()["office"].check()


@pytest.mark.parametrize(
    ("name", "said"), [("opnai:big", "did you mean openai:big"), ("moonshot:big", "one of .*kimi")]
)
def test_a_name_with_an_unknown_provider_stops_the_start_unless_another_host_may_have_it(monkeypatch, name, said):
    monkeypatch.setenv("MOOT_MODEL_SONNET", name)
    monkeypatch.delenv("ANTHROPIC_BASE_URL", raising=False)
    with pytest.raises(MootError, match=said):
        catalogue.configured_models()
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
    assert name in [each.id for each in catalogue.configured_models()]
