"""What the stand-ins of WhatsApp and WeChat share: people with phones, and ways to make the platform misbehave."""

import asyncio
import secrets
import time
from dataclasses import dataclass, field

import aiohttp

from tests.support.loopback_http import LoopbackServer
from tests.support.stack_waiting import wait_until


@dataclass
class Bubble:
    text: str
    buttons: dict = field(default_factory=dict)
    """Ids, by title."""


class Person:
    def __init__(self, app, id, name):
        self.app, self.id, self.name = app, id, name
        self.bubbles = []
        """What their phone shows of the firm's messages."""
        self.wrote_at, self.replies = 0, 0
        self.blocks_the_firm = False

    @property
    def screen(self):
        return "\n\n".join(each.text for each in self.bubbles)

    def write(self, text, **options):
        return self.app.post(self, self.app.text(text), **options)

    def send_file(self, data, name=None, **options):
        """Without a name it is a photo."""
        self.app.files[file_id := str(secrets.randbits(50))] = data, name
        return self.app.post(self, self.app.file(file_id, name), **options)

    def send_voice(self):
        return self.app.post(self, self.app.voice())

    def press(self, bubble, title):
        return self.app.post(self, self.app.button(bubble.buttons[title], title))

    def sees(self, text, count=1, **options):
        """Wait until the text has come so often, and return the last bubble with it."""
        wait_until(lambda: self.screen.count(text) >= count, lambda: f"{text!r} in {self.bubbles}", **options)
        return [each for each in self.bubbles if text in each.text][-1]


class ChatApp(LoopbackServer):
    def __init__(self):
        self.people, self.files = {}, {}
        self.gateways = []
        """Callbacks go to each in turn."""
        self.refusals = []
        """The requests that broke a rule of the API."""
        self.outages = 0
        """So many sends are turned away for the moment."""
        self.answers_to_lose = 0
        """So many sends are carried out, and never answered."""
        self._calls, self._tasks = 0, set()

    def person(self, name="陳小姐"):
        person = Person(self, self.new_address(), name)
        self.people[person.id] = person
        return person

    def note_message(self, person, ago_s):
        """Returns its time."""
        at = int(time.time() - ago_s)
        person.wrote_at, person.replies = max(at, person.wrote_at), 0
        return at

    def call_back(self, tries, **request):
        """In the background, until it is acknowledged. Returns a future of the last status."""
        return asyncio.run_coroutine_threadsafe(self._call_back(tries, request), self._loop)

    async def _call_back(self, tries, request):
        self._tasks.add(asyncio.current_task())
        status = None
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=5)) as http:
            for _ in range(tries):
                self._calls += 1
                url = f"{self.gateways[self._calls % len(self.gateways)]}/v1/channels/{self.name}"
                try:
                    async with http.post(url, **request) as response:
                        if (status := response.status) == 200:
                            break
                except (aiohttp.ClientError, TimeoutError):
                    status = None
                await asyncio.sleep(0.3)
        return status

    async def perhaps_lose_the_answer(self):
        if self.answers_to_lose:
            self.answers_to_lose -= 1
            await asyncio.sleep(60)

    def __exit__(self, *_):
        async def stop():
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

        self._run(stop())
        super().__exit__()
