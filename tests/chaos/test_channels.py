"""On each channel a client asks, and a person takes over and replies, while every process is killed in turn."""

import itertools
import threading

import httpx2
import pytest

from tests.support.channels import chat_of, reply, settle, stack_with_channels, take_over
from tests.support.model_server import Reply
from tests.support.stack import wait_until
from tests.support.workshop import calls, script

pytestmark = pytest.mark.chaos

PROCESSES = ("gateway", "nats", "coordinator", "specialists", "context", "memory", "audit", "followup")


def persistently(work, *arguments, **options):
    def attempt():
        try:
            work(*arguments, **options)
        except (AssertionError, httpx2.TransportError):
            return False
        return True

    wait_until(attempt, work.__name__, timeout=90)


def test_the_client_has_each_message_in_order_though_every_process_is_killed(tmp_path):
    with stack_with_channels(tmp_path, MOOT_ACK_WAIT="1", MOOT_HOST_FOLLOWUP="off") as stack:
        senders = [stack.serve("followup") for _ in range(2)]

        def kill(process):
            if process == "followup":
                for each in senders:
                    each.kill()
                senders[:] = [stack.serve("followup") for _ in range(2)]
            else:
                stack.kill(process)

        answer = Reply(["The whole ", "answer."], hold=(hold := threading.Event()), hold_after=1)
        script(stack.model, lead=[calls("invoke_alpha look it up"), answer])
        people = [app.person() for app in stack.apps.values()]
        for person in people:
            person.write("How do I apply?")
        pairs = [(person, chat_of(stack, person)) for person in people]
        for _, chat in pairs:
            chat.wait_for("text")
        for process in PROCESSES:
            kill(process)
        for _, chat in pairs:
            chat.wait_for("text_retracted", timeout=120)
        hold.set()
        for person, chat in pairs:
            person.sees("The whole answer.", timeout=120)
            persistently(take_over, chat)

        for process in PROCESSES:
            for person, chat in pairs:
                # The first is in flight at the kill, and the second waits behind it.
                person.app.answers_to_lose = int(process == "followup")
                persistently(reply, chat, f"Before {process}", messageId=f"before-{process}")
                persistently(reply, chat, f"Also before {process}", messageId=f"also-{process}")
                if process == "followup":
                    person.sees("Before followup")
            kill(process)
            for person, chat in pairs:
                person.write(f"After {process}", wait=False)
                chat.wait_for("user_message", content=f"After {process}", timeout=120)
                person.sees(f"Also before {process}", timeout=120)

        replies = [f"{start} {process}" for process in PROCESSES for start in ("Before", "Also before")]
        for person, chat in pairs:
            settle(chat)
            written = [each["content"] for each in chat.events("user_message")]
            assert written == ["How do I apply?", *(f"After {process}" for process in PROCESSES)]
            notice, *shown = person.screen.split("\n\n")
            once = [text for text, _ in itertools.groupby(shown)]
            assert "AI assistant" in notice
            assert once == ["[AI]\nThe whole answer.", *replies]
            # Only WhatsApp may show one twice, and only after a try whose outcome was lost.
            second_tries = sum("text" not in each for each in chat.events("delivery_started"))
            assert len(shown) - len(once) <= (second_tries if person.app.name == "whatsapp" else 0)
            assert (chat.events("delivery_failed"), person.app.refusals) == ([], [])
            print(f"{person.app.name}: {len(once)} replies, {second_tries} tried again, {len(shown) - len(once)} twice")


def test_an_import_sends_nothing_again_and_the_conversation_goes_on(tmp_path, new_stack):
    with stack_with_channels(tmp_path) as stack:
        script(stack.model, lead=[lambda request: f"Re: {request.last_user_text.splitlines()[-1]}"])
        people = [app.person() for app in stack.apps.values()]
        for person in people:
            person.write("Before the backup")
            person.sees("Re: Before")
            settle(chat_of(stack, person))
        stack.moot("export", "-o", backup := tmp_path / "backup.jsonl")
        stack.stop()

        copy = new_stack(stack.model, env=stack.env)
        copy.moot("import", backup)
        for person in people:
            person.app.gateways = [copy.url]
            person.write("After the import")
            person.sees("Re: After")
            assert person.screen.split("\n\n")[1:] == ["[AI]\nRe: Before the backup", "[AI]\nRe: After the import"]
        assert stack.apps["wechat"].pulls[-1]["cursor"] == "at1"
