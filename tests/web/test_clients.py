"""The TypeScript client, and the examples of docs/examples and the manual."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from infra.build.node import node_environment
from infra.build.packages import CLIENT, EXAMPLES, ROOT, npm, prepare_examples
from moot_gateway.site import read_presentation
from tests.support.gateway import until
from tests.support.manual import example
from tests.support.mode_script import Script, calls
from tests.support.model_server import Fault, Reply
from tests.support.workshop import script

QUESTION = 'Is "高才通" a \\ path?'


@pytest.fixture(scope="module", autouse=True)
def _examples():
    prepare_examples()


def start(*command, **env):
    environment = node_environment() | env
    program = shutil.which(command[0], path=environment["PATH"])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([program, *command[1:]], cwd=EXAMPLES, env=environment, process_group=0, **pipes)


def output(*command, **env):
    process = start(*command, **env)
    out, errors = process.communicate()
    assert process.returncode == 0, errors
    return out


def test_the_clients_own_tests_pass():
    assert re.search(r"# pass [1-9]\d*\n# fail 0", npm(CLIENT, "test"))


@pytest.mark.parametrize("file", ["ask.js", "agui.js"])
def test_an_answer_that_the_model_began_twice_is_printed_once(stack, file):
    replies = iter([Reply(["False ", "start ", "x"], delta_s=0.1, fault=Fault("drop", after_deltas=2)), "The answer."])
    script(stack.model, lead=[lambda _: next(replies)])
    assert output("node", file, QUESTION, "workshop", MOOT_URL=stack.url) == "The answer.\n"
    assert QUESTION in stack.model.calls[-1].request.last_user_text


def test_ask_throws_when_the_turn_fails(stack):
    stack.model.faults.append(Fault("status", status=400, count=5))
    process = start("node", "ask.js", "Hello", "workshop", MOOT_URL=stack.url)
    out, errors = process.communicate()
    assert (process.returncode, out) == (1, "")
    assert "MootError" in errors


def test_curl_replays_what_it_followed(stack):
    script(stack.model, lead=["The answer."])
    _, *followed, _, replayed = output("bash", "curl.sh", QUESTION, "workshop", MOOT_URL=stack.url).splitlines()
    events = [json.loads(line) for line in followed]
    assert events == json.loads(replayed)["events"]
    assert events[0]["content"] == QUESTION
    assert "".join(event["content"] for event in events if event["type"] == "text") == "The answer."


def test_a_nats_reader_follows_and_replays_the_whole_log(stack):
    credentials = dict(line.split("=", 1) for line in stack.moot("credentials").stdout.splitlines())
    chat = stack.chat("fanout")
    with start("node", "nats.js", chat.id, "--follow", **credentials) as follower:
        try:
            followed = [json.loads(follower.stdout.readline())]
            last = chat.ask("Hello").end["seq"]
            followed += [json.loads(follower.stdout.readline()) for _ in range(last - 1)]
        finally:
            follower.terminate()
    command = example("record.md", "moot credentials").replace("CONVERSATION_ID --follow", chat.id)
    prelude = f'cd "{ROOT}"; PATH="{Path(sys.executable).parent}:$PATH"\n'
    replayed = output("bash", "-c", prelude + command, MOOT_DATA=str(stack.data)).splitlines()
    assert followed == list(map(json.loads, replayed)) == chat.events()


@pytest.fixture
def on_the_stack(stack):
    """Gives a page's example, aimed at a stack whose model always says the same."""
    stack.model.script = lambda _: Reply("The answer.")
    return lambda page, language: example(page, language).replace("http://127.0.0.1:8000", stack.url)


@pytest.mark.skipif(not shutil.which("jq"), reason="the example needs jq")
def test_the_api_pages_first_example_streams_an_answer(on_the_stack):
    with start("bash", "-c", on_the_stack("api.md", "sh")) as shell:
        try:
            events = until((json.loads(line[5:]) for line in shell.stdout if line.startswith("data:")), "end")
        finally:
            os.killpg(shell.pid, signal.SIGTERM)
    assert "".join(event["content"] for event in events if event["type"] == "text") == "The answer."


def test_the_typescript_example_prints_each_answer(on_the_stack):
    printed = output("node", "--input-type=module", "--eval", on_the_stack("api.md", "ts"))
    assert printed.splitlines().count("The answer.") == 2


def test_the_python_example_prints_an_answer_and_then_the_events_of_another(stack, on_the_stack):
    answer, *types = output(sys.executable, "-c", on_the_stack("api.md", "python"), MOOT_URL=stack.url).splitlines()
    assert (answer, types[0], "text" in types, types[-1]) == ("The answer.", "user_message", True, "end")


def test_the_manuals_site_file_is_read(tmp_path, monkeypatch):
    (tmp_path / "logo.svg").touch()
    (tmp_path / "site.yaml").write_text(example("consulting.md", "logo:"))
    monkeypatch.setenv("MOOT_SITE", str(tmp_path / "site.yaml"))
    site = read_presentation().site
    assert (site.name, site.logo_url) == ("Harbour Immigration", "logo")
    assert site.suggestions == {"en": ["Which scheme fits me?"]}


FLOWS = """
import { Moot } from "@moot/client";
const { MOOT_URL: url, MOOT_TOKEN: token } = process.env;
const chat = await new Moot({ url, token }).start("flows");
const asked = await chat.run("delegated");
const done = await chat.resume(asked.question.waitId, "blue");
const first = await chat.run("patient");
const seqs = [await chat.signal("news", 1, { key: "k" }), await chat.signal("news", 1, { key: "k" })];
await chat.signal("news", { by: "Ann" });
const news = await chat.outcome(first.seq);
const again = await chat.run("greet");
const stopped = await chat.cancel({ onlyTurn: true });
await chat.cancelWait((await chat.waits())[0].waitId);
const cancelled = await chat.outcome(again.seq);
const late = await chat.resume(again.question.waitId, "Ann").catch((error) => error.code);
const results = [asked, done, first, news, cancelled].map((each) => [each.reason, each.waiting, each.output]);
console.log(JSON.stringify([results, seqs[0] === seqs[1], stopped, late]));
"""


def test_typescript_answers_signals_and_cancels(stack):
    Script(stack.model, clerk=[calls(("ask_user", {"question": "Colour?"})), "Done."])
    printed = output("node", "--input-type=module", "--eval", FLOWS, MOOT_URL=stack.url, MOOT_TOKEN=stack.token)
    results = [[None, False, None], ["completed", False, "Done."], ["completed", True, None]]
    results += [["completed", False, [1, {"by": "Ann"}]], ["cancelled", False, None]]
    assert json.loads(printed) == [results, True, False, "not_answered"]


def test_the_typescript_client_follows_the_whole_log_from_a_cursor(stack):
    script(stack.model)
    chat = stack.chat("workshop")
    chat.ask("Before")
    cursor = stack.call("GET", "/v1/events?after=end")["next"]
    turns = [chat.ask("Stored").end["turnId"]]
    process = start("node", "events.js", "workshop", cursor, MOOT_URL=stack.url, MOOT_TOKEN=stack.token)
    try:
        lines = (line.split()[1] for line in process.stdout if line.startswith(chat.id))
        printed = [next(lines)]
        turns.append(chat.ask("Live").end["turnId"])
        assert [*printed, next(lines)] == turns
    finally:
        process.kill()
        process.communicate()
