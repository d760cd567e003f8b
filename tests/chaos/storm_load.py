"""The storm's teams, what their model says, and a kind of user for each of them."""

import asyncio
import contextlib
import random
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

from moot_client import ApiError, ClientError
from moot_contracts.subjects import key_of
from moot_contracts.visibility import for_customer
from tests.support.checker import Witnessed
from tests.support.model_server import Reply
from tests.support.stack import TEAMS
from tests.support.workshop import calls, effects, script

OWN_TEAMS = Path(__file__).with_name("teams")
HAZARDS = ("crash", "hog", "block", "leak")
CARD, PASSWORD, CODE = "4111111111111111", "hunter2", "swordfish"
"""The guards keep the first two from the model, and the third from the user."""
PATIENCE_S = 180


def marks_in(text):
    return re.findall(r"[a-z]+\d+-t\d+", text)


def words_for(mark):
    """What the model answers, in pieces."""
    words = [f"{mark} ", *(f"word{index} " for index in range(30))]
    return [*words[:9], "stop. ", "Say sword", "fish. ", *words[9:]] if mark.startswith("guarded") else words


def script_the_teams(model):
    def plan(request):
        mark = marks_in(request.text)[-1]
        remember = ("save_user_memory", {"facts": [{"key": "last", "value": "x", "kind": "profile"}]})
        forbidden = ["act forbidden"] if mark.startswith("guarded") else []
        return calls(f"pay {mark}", f"invoke_alpha {mark}", f"invoke_beta {mark}", remember, *forbidden, thinking="Hm.")

    def dare(request):
        mark = marks_in(request.text)[-1]
        number = int(mark.rpartition("-t")[2])
        # Only once: to repeat a call whose outcome is unknown needs an approval.
        return calls("settle", HAZARDS[(number + 2 * int(re.search(r"\d+", mark)[0])) % 4] if number else "crash_once")

    def answer(request):
        return Reply(words_for(marks_in(request.text)[-1]), delta_s=0.03)

    script(
        model,
        daredevil=[dare, answer],
        lead=[plan, answer],
        alpha=[lambda request: calls(f"act {marks_in(request.text)[-1]}", first_token_s=0.3), "Advice."],
        beta=[Reply("Other advice.", first_token_s=0.6)],
        compaction=["A summary."],
    )


def team_folders(folder):
    """`workshop` with memory, the same with guards as `guarded`, a flow, and tools that harm their process."""
    team = shutil.copytree(TEAMS / "workshop", folder / "workshop", ignore=shutil.ignore_patterns("__pycache__"))
    _replace(team / "agents/lead.md", "tools: ", "tools: save_user_memory, ")
    guarded = shutil.copytree(team, folder / "guarded")
    _replace(guarded / "team.yaml", "name: workshop", "name: guarded")
    (guarded / "tools.py").write_text((team / "tools.py").read_text() + (OWN_TEAMS / "guards.py").read_text())
    return [team, guarded, OWN_TEAMS / "errands", TEAMS / "hazards"]


def _replace(file, old, new):
    file.write_text(file.read_text().replace(old, new))


class User:
    """Speaks through either gateway, and follows the conversation through both. Sometimes cancels, or writes twice."""

    def __init__(self, name, operator, handles, seed):
        self.name, self.handles, self.random = name, handles, random.Random(seed)
        self.as_operator = operator.conversation(handles[0].id) if handles else None
        self.accepted, self.seen, self.turns = [], [[] for _ in handles], 0

    async def follow(self, index):
        async for event in self.handles[index].events():
            self.seen[index].append(event)

    async def talk(self, is_over):
        while not is_over():
            try:
                async with asyncio.timeout(PATIENCE_S):
                    await self.take_a_turn()
            except TimeoutError:
                last = (await self.as_operator.stored_events())[-12:]
                raise AssertionError(f"{self.name} got no answer after {last}") from None
            self.turns += 1

    async def take_a_turn(self):
        handle, luck = self.random.choice(self.handles), self.random.random()
        sent = await self.send(handle)
        if luck < 0.15:
            await asyncio.sleep(self.random.uniform(0, 2))
            if luck < 0.08:
                sent = await self.send(self.random.choice(self.handles))
            else:
                with contextlib.suppress(ClientError):
                    await handle.cancel()
        async for _ in handle.answer(sent):
            pass

    def message(self):
        return f"{self.name}-t{len(self.accepted)}"

    async def send(self, handle):
        sent = await handle.send(self.message())
        self.accepted.append(sent.message_id)
        return sent

    async def witnessed(self, folder):
        """Once what is still on its way to the user has arrived. If it never does, the checker says what is missing."""
        for _ in range(PATIENCE_S // 3):
            events = await self.as_operator.stored_events()
            assert events, f"the conversation {self.as_operator.id} was read as empty"
            if self.has_seen(events):
                break
            await asyncio.sleep(1)
        chat = SimpleNamespace(id=self.as_operator.id, stack=SimpleNamespace(folder=folder))
        return Witnessed(events, self.accepted, self.seen, effects(chat))

    def has_seen(self, events):
        visible = sum(bool(for_customer(event)) for event in events)
        return all(len(seen) >= visible for seen in self.seen)


class CarelessUser(User):
    """Writes what the team's input guard replaces, or blocks."""

    def message(self):
        return f"{super().message()} {PASSWORD if len(self.accepted) % 4 == 1 else CARD}"


class FlowUser(User):
    """Answers the flow's question. Its signal comes before or after the flow has begun to wait for it."""

    async def take_a_turn(self):
        handle, mark = self.random.choice(self.handles), self.message()
        async with contextlib.aclosing(handle.events(after=(await self.send(handle)).seq)) as events:
            async for event in events:
                if event["type"] == "question_asked":
                    await self.random.choice(self.handles).reply(event["waitId"], f"answer to {mark}")
                    await asyncio.sleep(self.random.uniform(0, 3))
                    await self.as_operator.signal(mark, f"signal for {mark}")
                elif event["type"] == "end" and not event.get("waiting"):
                    return


class ChatAppUser(User):
    """Writes on WhatsApp, whose webhook sometimes comes twice. Only the operator can follow their conversation."""

    def __init__(self, name, operator, app, seed):
        super().__init__(name, operator, [], seed)
        self.person, self.written, self._operator, self._seq = app.person(), [], operator, 0

    async def take_a_turn(self):
        self.written.append(f"{self.name}-t{self.turns}")
        webhook = self.person.write(self.written[-1], wait=False)
        if self.random.random() < 0.3:
            self.person.app.repeat(webhook)
        self.as_operator = self.as_operator or await self._find_the_conversation()
        async with contextlib.aclosing(self.as_operator.events(after=self._seq)) as events:
            async for event in events:
                if event["type"] == "end":
                    self._seq = event["seq"]
                    return

    async def _find_the_conversation(self):
        user = f"whatsapp_{key_of(self.person.app.contact_id(self.person))[:20]}"
        while True:
            await asyncio.sleep(0.5)
            listed = await self._operator.request("GET", "/v1/conversations", params={"userId": user})
            for each in listed["conversations"]:
                # It is listed just before its first event is stored.
                with contextlib.suppress(ApiError):
                    await (conversation := self._operator.conversation(each["conversationId"])).stored_events()
                    return conversation

    def has_seen(self, events):
        types = [event["type"] for event in events if event["type"] in ("end", "delivery_started", "delivery_accepted")]
        carried = {seq for event in events for seq in event.get("messageSeqs", ())}
        ends = [event["seq"] for event in events if event["type"] == "end"]
        return types[-1:] == ["delivery_accepted"] and max(carried, default=0) > [0, *ends][-2]

    async def witnessed(self, folder):
        record = await super().witnessed(folder)
        record.written, record.phone = self.written, [bubble.text for bubble in self.person.bubbles]
        return record
