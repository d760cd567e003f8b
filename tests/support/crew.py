"""Scripting and watching teams of the mode `team`. A script needs no state: it reads the request alone."""

import re
from collections import Counter
from xml.etree import ElementTree

from moot_bus.folders import BoundFolders
from moot_bus.settings import DataFolder
from moot_contracts.events import parse_event
from moot_log.decisions.ordering import awaits_answer
from moot_log.fold import apply
from moot_log.state import State
from tests.support.model_requests import blocks
from tests.support.model_server import Reply
from tests.support.stack_waiting import wait_until


class Seen:
    """What an agent has in its history."""

    def __init__(self, request):
        self.request = request
        every = [(message["role"], block) for message in request.messages for block in blocks(message["content"])]
        texts = [block["text"] for role, block in every if role == "user" and block["type"] == "text"]
        names = [found[1] for text in texts if (found := re.match('<context kind="team">\nyou: (.+)', text))]
        self.agent = names[0] if names else "leader"
        self.said = [text for text in texts if not text.startswith("<context")]
        letters = [ElementTree.fromstring(text)[0] for text in texts if text.startswith('<context kind="mail">')]
        self.mail = [{**each.attrib, "content": each.findtext("content")} for each in letters]
        self.calls = [block for _, block in every if block["type"] == "tool_use"]
        self.results = [block["content"] for _, block in every if block["type"] == "tool_result"]
        self.replies = sum(message["role"] == "assistant" for message in request.messages)

    def contents(self, type):
        return [mail["content"] for mail in self.mail if mail["type"] == type]

    def has_called(self, name, **given):
        return any(call["name"] == name and given.items() <= call["input"].items() for call in self.calls)

    @property
    def question(self):
        """The id of one that it has read and not answered."""
        answered = {call["input"].get("question_id") for call in self.calls}
        return next((m["id"] for m in self.mail if m["type"] == "question" and m["id"] not in answered), None)


def call(tool, text="", hold=None, **given):
    return Reply(text, calls=[(tool, given)], hold=hold)


def hire(*names, role="hand"):
    return Reply(calls=[("create_agent", {"role": role, "display_name": n, "task": f"Work, {n}."}) for n in names])


def script(model, **plans):
    """Each agent's replies in order, then "Done.". A plan or a reply may be a function of `Seen`."""

    def choose(request):
        seen = Seen(request)
        reply = plans.get(seen.agent, [])
        if isinstance(reply, list):
            reply = reply[seen.replies] if seen.replies < len(reply) else "Done."
        reply = reply(seen) if callable(reply) else reply
        return Reply(reply) if isinstance(reply, str) else reply

    model.script = choose


def views(model, agent):
    """What each of its model calls was sent."""
    return [seen for each in list(model.calls) if (seen := Seen(each.request)).agent == agent]


def crew_chat(stack, folder=None, team="guild"):
    chat = stack.chat(team)
    if folder:
        BoundFolders(DataFolder(stack.data), "workspace").bind(chat.id, folder)
    return chat


def at_rest(chat, timeout=90):
    """The events, once nobody works or has mail to act on."""
    events, state = [], State()

    def look():
        for record in chat.events(after=len(events)):
            events.append(record)
            apply(state, parse_event(record))
        working = state.crew and any(state.crew.status(each) == "working" for each in state.crew.members)
        return not (state.turn or awaits_answer(state) or working)

    wait_until(look, lambda: f"rest, after {[event['type'] for event in events[-30:]]}", timeout)
    return events


def of(events, type, **fields):
    return [event for event in events if event["type"] == type and fields.items() <= event.items()]


def mail_faults(events):
    """Mail that was not read exactly once or bounced. What wakes nobody may still be waiting."""
    mail = of(events, "user_message", visibility="team")
    read = Counter(key for each in of(events, "mail_read") for key in each["messageIds"])
    bounced = {each["inReplyTo"] for each in mail if each["mailType"] == "bounce"}
    stored = Counter(each["messageId"] for each in mail)
    return [
        each
        for each in mail
        if stored[key := each["messageId"]] > 1
        or read[key] > 1
        or (each["startsWork"] and not read[key] and key not in bounced)
    ]


FILES_BEFORE = {"greet.sh": b'echo "Hello, NAME"\n', "notes.txt": "# 说明\r\n状态：草稿\r\n".encode("utf-16")}
FILES_AFTER = {
    "greet.sh": b'echo "Hello, Moot"\n',
    "notes.txt": "# 说明\r\n状态：完成\r\n".encode("utf-16"),
    "greeting.txt": b"Hello, Moot\n",
    "CHANGES.md": b"Greets by name.\n",
}
FIRST, SECOND = "Finish the greeter.", "Add a change log too."


def greeter(model, halfway=None):
    """For the team `crew`, on FILES_BEFORE: FIRST and SECOND lead to FILES_AFTER. Both agents pause at `halfway`."""

    def answer_to(seen, tool):
        result = next(text for each, text in zip(seen.calls, seen.results, strict=True) if each["name"] == tool)
        return ElementTree.fromstring(result).findtext("content")

    def leader(seen):
        if not seen.calls:
            return hire("Ben", "Ada", role="engineer")
        if seen.question:
            return call("answer_agent", question_id=seen.question, answer="完成")
        if SECOND in seen.said and not seen.has_called("send_message"):
            return call("send_message", agent="Ben", message="Write CHANGES.md.")
        return "All done." if len(seen.contents("result")) > 1 else "They are at work."

    def ada(seen):
        if not seen.calls:
            return call("ask_other_agent", "Asking Ben.", agent="ben", question="Whom do we greet?")
        if not seen.has_called("edit_file"):
            return call("edit_file", path="greet.sh", old_text="NAME", new_text=answer_to(seen, "ask_other_agent"))
        if not seen.has_called("run_command"):
            return call("run_command", hold=halfway, command="sh greet.sh | tee -a greeting.txt")
        return f"It says: {seen.results[-1].splitlines()[-1]}"

    def ben(seen):
        if seen.question:
            return call("answer_other_agent", question_id=seen.question, answer="Moot")
        if not seen.has_called("ask_master"):
            return call("ask_master", question="What is the status <now>?")
        if not seen.has_called("edit_file"):
            return call("edit_file", path="notes.txt", old_text="草稿", new_text=answer_to(seen, "ask_master"))
        if seen.contents("message") and not seen.has_called("write_file"):
            return call("write_file", hold=halfway, path="CHANGES.md", content="Greets by name.\n")
        return "The notes are final."

    script(model, leader=leader, ada=ada, ben=ben)
