"""The team's reference answers in one process: its real tools, articles and search, with a dict for memory."""

import asyncio
import functools
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import moot_teams
from moot_agents import ToolContext, ToolFailed
from moot_agents.loading import load_team
from moot_agents.tools.context import Runtime
from moot_agents.tools.execution import as_text, execute
from moot_business.firm import Firm
from moot_context.knowledge import as_reply
from moot_contracts import requests
from moot_search.documents import read_aliases, read_document
from moot_search.language import detect_language
from moot_search.passage_index import PassageIndex

FOLDER = Path(moot_teams.__file__).parent / "consulting"


@functools.cache
def bundled_team():
    return load_team(FOLDER)


@functools.cache
def bundled_shelf():
    articles = sorted(FOLDER.glob("knowledge/*/*.md"))
    passages = [passage for path in articles for passage in read_document(path)]
    return PassageIndex(passages, read_aliases(FOLDER / "knowledge" / "aliases.yaml"))


@dataclass
class Visitor:
    """`ask` is a turn. `down` names the tools that fail."""

    profile: dict = field(default_factory=dict)
    firm: Firm = field(default_factory=Firm)
    shelf: PassageIndex = field(default_factory=bundled_shelf)
    team: object = field(default_factory=bundled_team)
    lead: str = "coordinator"
    down: tuple = ()
    state: dict | None = None
    metadata: dict = field(default_factory=dict)
    calls: list = field(default_factory=list)

    def ask(self, message, language=None):
        desk = _Desk(self, message, language or detect_language(message), leads=True)
        return asyncio.run(self._turn(desk))

    async def _turn(self, desk):
        verdicts = [
            await each.judge(desk.tool_context(), desk.task) for each in self.team.guards_of("input", self.lead)
        ]
        answer = await self.team.references[self.lead](desk)
        return "\n\n".join([*(line for verdict in verdicts for line in verdict.said), answer])

    async def request(self, verb, body, _):
        if verb is requests.RECALL_FACTS:
            saved = {"kind": "profile", "origin": "test", "saved_at": datetime.now(UTC)}
            return requests.Facts(facts=[requests.Fact(key=k, value=v, **saved) for k, v in self.profile.items()])
        hits = self.shelf.search(body.query, body.limit, body.language)
        return requests.Passages(passages=[as_reply(hit) for hit in hits])


@dataclass
class _Desk:
    visitor: Visitor
    task: str
    language: str
    leads: bool

    @property
    def firm(self):
        return self.visitor.firm

    @property
    def metadata(self):
        return self.visitor.metadata

    @property
    def context(self):
        blocks = {"profile": self.visitor.profile, "state": self.visitor.state} if self.leads else {}
        return {kind: json.dumps(value) for kind, value in blocks.items() if value}

    async def ask(self, agent, task):
        return await self.visitor.team.references[agent](_Desk(self.visitor, task, self.language, leads=False))

    def tool_context(self):
        async def connect():
            return self.visitor

        async def write(_):
            pass

        today, runtime = datetime(2026, 3, 1, tzinfo=UTC), Runtime(connect, write, print)
        return ToolContext("u", "c", "k", "consulting", "a", self.language, today, self.firm, runtime)

    async def call(self, name, /, **arguments):
        self.visitor.calls.append(name)
        if name in self.visitor.down:
            raise ToolFailed("It is down.")
        tool = self.visitor.team.tools[name]
        result = await execute(tool, tool.arguments(arguments), self.tool_context())
        return result if isinstance(result, str) else json.loads(as_text(result))

    def report(self, state):
        self.visitor.state = state
