"""`moot ask`, `moot chat` and `moot log`."""

import json
import re
import signal
import threading

from tests.support.model_server import Fault, Reply
from tests.support.stack import Chat
from tests.support.stack_terminal import Terminal
from tests.support.workshop import calls, holding, labels, last_request, script

WORKSHOP = ("--team", "workshop")


def test_the_answer_goes_to_standard_output_as_text_and_the_agents_work_to_standard_error(stack):
    script(stack.model, lead=[calls("invoke_alpha a"), "你好 \x1b[2J\x1b]0;title\x07world"])
    result = stack.moot("ask", *WORKSHOP, "-", input="\ufeff第一行\r\nsecond")

    assert result.stdout == "你好 [2J]0;titleworld\n"
    assert re.fullmatch(r"- alpha is working\n- alpha finished after [\d.]+ s\n", result.stderr)
    assert re.search(r"第一行(\\r)?\\nsecond", last_request(stack.model).text)
    assert "\ufeff" not in last_request(stack.model).text


def test_json_is_the_turns_events_and_the_log_shows_the_same_ones(stack):
    script(stack.model, lead=["One.\n[9] user"])
    asked = [json.loads(line) for line in stack.moot("ask", *WORKSHOP, "--json", "two", "words").stdout.splitlines()]
    id = asked[0]["conversationId"]
    logged = [json.loads(line) for line in stack.moot("log", id, "--json").stdout.splitlines()]

    assert (asked[0]["content"], asked[-1]["type"]) == ("two words", "end")
    assert [event for event in logged if event in asked] == asked
    assert [event["seq"] for event in logged] == list(range(1, len(logged) + 1))
    assert re.search(
        r"\] user\n    two words\n\n\[\d+\] assistant\n    One.\n    \[9\] user\n$", stack.moot("log", id).stdout
    )
    assert stack.moot("log", id, "--at", asked[0]["seq"]).stdout.endswith("two words\n")


def test_text_that_was_withdrawn_is_marked_and_left_out_for_scripts(stack):
    def ask(*options):
        tries = iter(
            [Reply(["Wrong ", "start", "!"], delta_s=0.3, fault=Fault("drop", after_deltas=2)), Reply("Right")]
        )
        stack.model.script = lambda _: next(tries)
        return stack.moot("ask", *WORKSHOP, *options, "Go").stdout

    assert re.fullmatch(r"Wrong (start)?\n\[The text above was withdrawn.*\]\nRight\n", ask())
    assert ask("--no-stream") == "Right\n"


def test_a_chat_shows_who_is_working_asks_for_approval_and_survives_ctrl_c(stack):
    script(stack.model, lead=[calls("invoke_alpha a"), calls("subscribe s"), "Done."], alpha=[calls("look l"), "Seen."])
    with Terminal(stack, "chat", *WORKSHOP) as terminal:
        terminal.expect("> ")
        chat = Chat(stack, re.search(r"Conversation (\S+)\.", terminal.shown)[1], stack.token)
        with holding(chat, "l"):
            terminal.type("开始\n")
            terminal.expect("... alpha 1s")
        terminal.expect("alpha finished")
        terminal.expect('Allow subscribe {"label": "s"}? [y/N]')
        terminal.type("y\n")
        terminal.expect("Done.")
        terminal.expect("> ")

        script(stack.model, lead=[Reply(["Half", " never"], hold=threading.Event(), hold_after=1)])
        terminal.type("More\n")
        terminal.expect("Half")
        terminal.process.send_signal(signal.SIGINT)
        terminal.expect("Stopped")
        terminal.expect("> ")
        terminal.type("\x04")
        assert terminal.process.wait(30) == 0

    assert labels(chat) == ["l", "s"]
    said = [(message["content"], message["status"]) for message in chat.transcript()["messages"]]
    assert [said[0], said[-1]] == [("开始", "complete"), ("Half", "cancelled")]


def test_a_piped_chat_answers_each_line_and_goes_on_after_one_that_is_refused(stack):
    stack.model.script = lambda request: Reply(f"Heard {request.last_user_text.split()[-1]}")
    result = stack.moot("chat", *WORKSHOP, input=f"one\r\n\n{'x' * 200_000}\ntwo")

    assert result.stdout == "Heard one\nHeard two\n"
    assert "error: The message is over" in result.stderr
    id = re.search(r"Conversation (\S+)\.", result.stderr)[1]
    assert len(Chat(stack, id, stack.token).events("end")) == 2


def test_a_turn_that_fails_exits_non_zero_with_its_cause(stack):
    stack.model.faults.append(Fault("status", status=401, count=5))
    assert "key" in stack.moot_error("ask", *WORKSHOP, "Go").lower()


def test_bad_input_is_one_line_that_names_the_cause(stack):
    assert "the question is empty" in stack.moot_error("ask", " ")
    assert re.search("no team 'nobody'.*workshop", stack.moot_error("ask", "--team", "nobody", "Hi"))
    assert "no such conversation" in stack.moot_error("ask", "--conversation", "conv_0", "Hi")
    assert "no conversation 'a.>'" in stack.moot_error("log", "a.>")
    assert "See `moot log --help`" in stack.moot_error("log", "x", "--at", "0")
    assert stack.model.calls == []
