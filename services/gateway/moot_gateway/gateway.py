"""What every route shares: the bus, the log, and access checks for conversations."""

import asyncio
import contextlib
import contextvars
import hmac
from collections.abc import AsyncIterator, Callable

from moot_bus.bus import Bus
from moot_bus.roster import Roster
from moot_bus.service import Options
from moot_bus.team_catalogue import Teams
from moot_contracts.base import now
from moot_contracts.events import ClaimsChanged, Event
from moot_contracts.subjects import is_name, is_sandbox
from moot_contracts.workers import TeamInfo
from moot_gateway.attachments import Attachments
from moot_gateway.directory import Directory
from moot_gateway.jwts import Jwts
from moot_gateway.limits import Limits, Streams
from moot_gateway.problems import HttpProblem
from moot_gateway.settings import GatewaySettings
from moot_gateway.site import read_presentation
from moot_gateway.spending import Spending
from moot_gateway.tokens import OPERATOR, Caller, Tokens
from moot_log.conversation import Conversation
from moot_log.decisions.authors import attribute
from moot_log.decisions.releases import keep_releases
from moot_log.draft import Draft
from moot_log.log import Log
from moot_log.state import State
from moot_log.waiting import Waiting

Rule = Callable[[Draft, str], object]
"""A function of `moot_log.decisions`, given the draft and the release that a new turn would go to."""

_acting: contextvars.ContextVar[Caller | None] = contextvars.ContextVar("acting", default=None)
"""Who has the conversation open, so that no route can forget to say who wrote."""


class Gateway:
    def __init__(self, bus: Bus, options: Options) -> None:
        self.bus, self.options, self.settings = bus, options, GatewaySettings.read()
        self.log, self.roster, self.tokens, self.limits = Log(bus), Roster(bus), Tokens(bus), Limits(bus)
        self.teams, self.directory = Teams(bus, self.roster), Directory(bus)
        self.spending, self.streams = Spending(self.log), Streams(self.limits.streams)
        self.attachments, self.presentation = Attachments(self.log), read_presentation()
        self.waiting, self._jwts = Waiting(self.log), Jwts()
        self._operator_token = options.data.operator_token().encode()
        self._writes = 0

    async def identify(self, token: str | None) -> Caller:
        if not token:
            raise HttpProblem(401, "unauthorized", "Send `Authorization: Bearer TOKEN`. POST /v1/tokens gives one.")
        if hmac.compare_digest(token.encode(), self._operator_token):
            return OPERATOR
        caller = await (self._jwts.find(token) if "." in token else self.tokens.find(token))
        if caller is None:
            raise HttpProblem(401, "unauthorized", "This token is unknown or was revoked: get a new one.")
        if caller.expires_at and caller.expires_at <= now():
            raise HttpProblem(401, "token_expired", "This token has expired: get a new one.")
        return caller

    def check_room(self) -> None:
        """Take no new work while the disk of a local stack is full. A NATS elsewhere refuses by its own limit."""
        if not self.settings.nats_url and self.options.data.is_nearly_full():
            raise HttpProblem(503, "storage_full", "The server's disk is full, so this was not stored.", 30)

    async def team(self, caller: Caller, name: str, sticky: str = "") -> TeamInfo:
        """A team that the caller may use. Any other is unknown to them."""
        # Where the operator chooses the bundled teams, one that ran earlier is left out rather than restarting.
        live = self.roster.workers("coordinator") if self.settings.bundled_teams else []
        is_left_out = live and not any(name in worker.teams for worker in live)
        if not is_left_out and (team := await self.teams.find(name, sticky)) and caller.may_use(team):
            return team
        if not (offered := await self.teams.offered()):
            raise HttpProblem(503, "not_ready", "No coordinator has started yet. Try again.")
        names = ", ".join(each.name for each in offered if caller.may_use(each)) or "none"
        raise HttpProblem(404, "unknown_team", f"There is no team {name!r}. This token may use: {names}.")

    async def check(self, caller: Caller, conversation_id: str) -> None:
        """Raise 404 unless the caller may read this conversation. Reads at most its first and its last event."""
        _check_id(caller, conversation_id)
        # Its events stay until the audit service has removed them.
        if (await self.log.last_event(conversation_id)).get("type") == "conversation_erased":
            raise _not_found()
        state = self.log.last_known(conversation_id)
        if state and caller.may_reach(state.user_id, state.team, state.created_by):
            return
        first = await self.log.first_event(conversation_id)
        if first.get("type") == "conversation_created" and caller.may_reach(
            first["userId"], first["team"], first.get("createdBy")
        ):
            return
        raise _not_found()

    @contextlib.asynccontextmanager
    async def open(self, caller: Caller, conversation_id: str) -> AsyncIterator[Conversation]:
        """A conversation that the caller may reach, as it is now, or else 404. What is written meanwhile is theirs."""
        _check_id(caller, conversation_id)
        async with self.log.open(conversation_id) as conversation:
            state = conversation.state
            if not state.user_id or not caller.may_reach(state.user_id, state.team, state.created_by):
                raise _not_found()
            outer = _acting.set(caller)
            try:
                yield conversation
            finally:
                _acting.reset(outer)

    async def write(self, conversation: Conversation, rule: Rule, by: Caller | None = None) -> list[Event]:
        """Store what a rule adds to the draft, or answer 503. For input, `by` keeps the user's claims up to date."""
        author = _acting.get()

        def routed(draft: Draft) -> None:
            if by and has_new_claims(by, draft.state):
                draft.add(ClaimsChanged(claims=by.claims or {}))
            rule(draft, self.bus.routes.release("coordinator", conversation.id, draft.state.team))
            keep_releases(draft, self.bus.routes)
            if author and author.user_id != conversation.state.user_id:
                attribute(draft, author.name)

        if self._writes >= self.limits.writes:
            raise HttpProblem(503, "overloaded", "The gateway has too much to store just now. Try again.")
        self._writes += 1
        try:
            async with asyncio.timeout(self.settings.write_timeout):
                return await conversation.write(routed)
        except TimeoutError:
            detail = "The log did not answer, so this may or may not be stored. Send the same request again."
            raise HttpProblem(503, "unavailable", detail) from None
        finally:
            self._writes -= 1


def has_new_claims(caller: Caller, state: State) -> bool:
    return caller.user_id == state.user_id and (caller.claims or {}) != state.context.claims


def _check_id(caller: Caller, conversation_id: str) -> None:
    if not is_name(conversation_id) or (is_sandbox(conversation_id) and not caller.is_staff):
        raise _not_found()


def _not_found() -> HttpProblem:
    return HttpProblem(404, "not_found", "There is no such conversation.")
