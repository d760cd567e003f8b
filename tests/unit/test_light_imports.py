import subprocess
import sys

import pytest

PROGRAM = """
import sys
import moot_agents.models.wires.messages
import anthropic

assert "anthropic.resources" not in sys.modules
from anthropic import *
assert AsyncAnthropic is moot_agents.models.wires.messages.AsyncAnthropic
assert anthropic.types.TextBlock(type="text", text="Hello.").text == "Hello."
assert not hasattr(anthropic, "missing")
assert "anthropic.resources" in sys.modules

import openai

openai.api_key, openai.base_url = "a plug-in's own", "http://127.0.0.1:1/v1/"
client = openai.chat.completions._client
assert (client.api_key, client.base_url) == ("a plug-in's own", "http://127.0.0.1:1/v1/")
"""


@pytest.mark.cold
def test_a_wire_imports_little_of_its_sdk_and_other_code_can_still_use_all_of_it():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)


@pytest.mark.cold
def test_the_launcher_imports_neither_pydantic_nor_a_nats_client():
    program = "import sys, moot_cli.main, moot_cli.commands.up, moot_cli.launcher.stack; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"pydantic", "nats"}.isdisjoint(imported)
