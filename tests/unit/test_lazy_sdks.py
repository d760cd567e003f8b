import subprocess
import sys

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
"""


def test_a_wire_imports_little_of_its_sdk_and_other_code_can_still_use_all_of_it():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
