"""The TypeScript client, and the examples in docs/examples."""

import json
import re
import shutil
import subprocess

import pytest

from infra.build.node import node_environment
from infra.build.packages import CLIENT, EXAMPLES, npm, prepare_examples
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
    return subprocess.Popen([program, *command[1:]], cwd=EXAMPLES, env=environment, **pipes)


def output(*command, **env):
    process = start(*command, **env)
    out, errors = process.communicate()
    assert process.returncode == 0, errors
    return out


def test_the_clients_own_tests_pass():
    assert re.search(r"# pass [1-9]\d*\n# fail 0", npm(CLIENT, "test"))


@pytest.mark.parametrize("example", ["ask.js", "agui.js"])
def test_an_answer_that_the_model_began_twice_is_printed_once(stack, example):
    replies = iter([Reply(["False ", "start ", "x"], delta_s=0.1, fault=Fault("drop", after_deltas=2)), "The answer."])
    script(stack.model, lead=[lambda _: next(replies)])
    assert output("node", example, QUESTION, "workshop", MOOT_URL=stack.url) == "The answer.\n"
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
    replayed = [json.loads(line) for line in output("node", "nats.js", chat.id, **credentials).splitlines()]
    assert followed == replayed == chat.events()
