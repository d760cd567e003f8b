"""Requests that schemathesis makes up from our OpenAPI, valid and not, sent to a stack of this test's own."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.workshop import script


@pytest.mark.chaos
@pytest.mark.timeout(900)
def test_no_generated_request_gets_a_500_or_an_answer_outside_the_schema(new_stack, model, tmp_path):
    stack = new_stack(model, env={"MOOT_STRIPE_WEBHOOK_SECRET": "whsec_test"})
    script(model)
    chat = stack.chat("workshop")
    chat.ask("Hello")
    # Made-up ids would get no further than a 404. Those have their own test.
    known = {"path.id": chat.id, "path.team": "workshop", "path.tool": "look"}
    (tmp_path / "schemathesis.toml").write_text(
        "[parameters]\n" + "".join(f'"{name}" = "{value}"\n' for name, value in known.items())
    )
    options = {
        "--checks": "not_a_server_error,response_schema_conformance,content_type_conformance",
        "--phases": "coverage,fuzzing",
        "--max-examples": "40",
        "--seed": "1",
        "--request-timeout": "60",
        "--suppress-health-check": "all",
        "--header": f"Authorization: Bearer {stack.token}",
    }
    program = [Path(sys.executable).with_name("schemathesis"), "run", f"{stack.url}/openapi.json", "--no-color"]
    arguments = [f"{name}={value}" for name, value in options.items()]
    result = subprocess.run([*program, *arguments], cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)

    assert result.returncode == 0, result.stdout[-8000:] + result.stderr
    operations = sum(map(len, stack.call("GET", "/openapi.json")["paths"].values()))
    assert f"Tested: {operations}" in result.stdout
    assert "Traceback" not in stack.logs()
