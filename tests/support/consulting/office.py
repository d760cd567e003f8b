"""A firm that has set everything up: the real services, a model behind a relay, and stand-ins for the rest."""

import contextlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

import moot_teams
from moot_agents.models.catalogue import find_model
from moot_agents.teams.agent_files import read_agent
from tests.support.consulting.relay import Relay
from tests.support.firm_inbox import FirmInbox
from tests.support.stack import Stack
from tests.support.stripe_server import StripeServer

TEAM = Path(moot_teams.__file__).parent / "consulting"
_AGENTS = {agent.prompt: agent.name for agent, _ in map(read_agent, TEAM.glob("agents/*.md"))}

SETTINGS = {
    "MOOT_FIRM_WECHAT": "example_firm",
    "MOOT_FIRM_HOURS": "周一至周五 9:00-18:00",
    "MOOT_FIRM_PRODUCT": "深度评估",
    "MOOT_FIRM_PRODUCT_DESCRIPTION": "顾问核对材料，并出具书面意见。",
    "MOOT_FIRM_PRICE": "1500",
    "MOOT_FIRM_CURRENCY": "HKD",
    "MOOT_WARM_CACHE": "true",
}


def agent_of(request):
    """The team's agent that sent it, if one did."""
    return next((name for prompt, name in _AGENTS.items() if request.system.startswith(prompt)), None)


def context_block(request, kind):
    """The latest of this kind that the model was given, if any."""
    texts = (part.block.get("text", "") for part in reversed(request.prompt) if part.role == "user")
    found = (re.fullmatch(rf'<context kind="{kind}">\n(.*)\n</context>', text, re.DOTALL) for text in texts)
    return next((each[1] for each in found if each), None)


@dataclass
class Office:
    stack: Stack
    relay: Relay
    stripe: StripeServer
    inbox: FirmInbox
    chats: list = field(default_factory=list)
    _since: int = 0

    def chat(self, user=None):
        self.chats.append(self.stack.chat("consulting", user))
        self._since = len(self.relay.requests)
        return self.chats[-1]

    def sent(self, agent):
        """This agent's requests since the latest conversation began, less any that only warms the cache."""
        requests = self.relay.requests[self._since :]
        return [each for each in requests if agent_of(each) == agent and each.body["max_tokens"]]

    def model_for(self, alias):
        with mock.patch.dict(os.environ, {name: str(value) for name, value in self.stack.env.items() if value}):
            return find_model(alias)

    def memory(self, chat):
        return {fact["key"]: fact for fact in self.stack.call("GET", "/v1/memory", token=chat.token)["facts"]}

    @contextlib.contextmanager
    def routed_to(self, release):
        self.stack.moot("route", "set", "consulting", release)
        try:
            yield
        finally:
            self.stack.moot("route", "rollback", "consulting")


@contextlib.contextmanager
def open_office(folder, model_url, api_key, env=None, teams=(), providers=None):
    """`providers` gives the settings that lead to the relay whose URL it is given. By default, Anthropic's do."""
    with Relay(model_url, api_key) as relay, StripeServer() as stripe, FirmInbox() as inbox:
        env = SETTINGS | stripe.settings | inbox.settings | (env or {}) | (providers(relay.url) if providers else {})
        stack = Stack(folder, None if providers else relay, env=env, teams=teams)
        try:
            yield Office(stack.start(), relay, stripe, inbox)
        finally:
            stack.stop()
