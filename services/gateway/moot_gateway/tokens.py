"""Who is asking: bearer tokens, of which only hashes are stored, and what each role may reach."""

import hashlib
import secrets
import time
import unicodedata
from datetime import UTC, datetime, timedelta

from moot_bus.bus import Bus
from moot_bus.errors import Refused
from moot_bus.team_catalogue import team_names
from moot_contracts.audit import StoredToken
from moot_contracts.base import Json, now
from moot_contracts.http import IssuedToken, Role
from moot_contracts.http_console import NamedToken, NewNamedToken
from moot_contracts.subjects import key_of
from moot_contracts.workers import TeamInfo
from moot_gateway.settings import GatewaySettings

NAMED = "token:"
"""Begins the user id of a named token, and no customer's."""

_CONSOLE, _CONSOLE_HOURS = "console", 12
_CUSTOMER_PREFIX, _LIMITED_PREFIX = "moot_c_", "moot_t_"
_CACHE_S = 2
_NEVER = datetime.max.replace(tzinfo=UTC)


class Caller(StoredToken):
    role: Role
    teams: list[str] | None = None
    """Those that a service was given, or that staff are limited to."""
    created_at: datetime | None = None
    claims: Json | None = None
    """The chosen ones of a JWT."""
    read_only: bool | None = None

    @property
    def name(self) -> str:
        """What the log records as `by`."""
        return self.user_id.removeprefix(NAMED)

    @property
    def token_id(self) -> str | None:
        return key_of(f"{self.user_id} {self.created_at.timestamp()}")[:12] if self.created_at else None

    @property
    def is_customer(self) -> bool:
        return self.role == "customer"

    @property
    def is_staff(self) -> bool:
        """An admin is staff too."""
        return self.role in ("staff", "admin")

    @property
    def is_application(self) -> bool:
        """Whether it may vouch for metadata, and name a conversation's user."""
        return self.role in ("service", "admin")

    def has_team(self, team: str) -> bool:
        return self.teams is None or team in self.teams

    def may_use(self, team: TeamInfo) -> bool:
        if self.role == "service":
            return team.name in (self.teams or ())
        return self.has_team(team.name) and (team.public or self.role == "admin")

    def may_inspect(self, team: TeamInfo) -> bool:
        """Whether staff see what a team is made of, such as its knowledge. A private one must be named in the token."""
        return self.may_use(team) or team.name in (self.teams or ())

    def stands_for(self, user_id: str, created_by: str | None) -> bool:
        """Whether it is a conversation's user, or made the conversation for them."""
        return self.user_id in (user_id, created_by)

    def may_reach(self, user_id: str, team: str, created_by: str | None = None) -> bool:
        """Whether a conversation of this user with this team exists, as far as the caller can tell."""
        return self.has_team(team) and (self.is_staff or self.stands_for(user_id, created_by))


OPERATOR = Caller(role="admin", user_id=f"{NAMED}operator")


class Tokens:
    def __init__(self, bus: Bus) -> None:
        self._bus, self._table = bus, bus.table("tokens")
        self._lifetime = timedelta(days=GatewaySettings.read().token_days)
        self._cache: dict[str, Caller] = {}
        self._cached_at = 0.0

    async def find(self, token: str) -> Caller | None:
        """The token's owner, even if it has expired. Named ones are never cached, so a revocation works at once."""
        if time.monotonic() - self._cached_at > _CACHE_S:
            self._cache, self._cached_at = {}, time.monotonic()
        key = _key(token)
        if caller := self._cache.get(key):
            return caller
        stored = await self._table.get(key)
        # In a cluster, the replica that answered may not have a new token yet.
        if stored is None and await self._table.last_position(key):
            stored = await self._table.get(key)
        caller = Caller.model_validate_json(stored) if stored else None
        if caller and caller.is_customer:
            self._cache[key] = caller
        return caller

    async def issue(self, user_id: str) -> IssuedToken:
        token = _CUSTOMER_PREFIX + secrets.token_hex(24)
        caller = Caller(role="customer", user_id=user_id, expires_at=now() + self._lifetime)
        await self._table.put(_key(token), caller.encode())
        self._cache[_key(token)] = caller
        return IssuedToken(user_id=user_id, token=token, expires_at=caller.expires_at)

    async def create(self, wanted: NewNamedToken) -> NamedToken:
        name, role, teams, days = wanted.name, wanted.role, wanted.teams, wanted.days
        if name in (OPERATOR.name, _CONSOLE):
            raise Refused("conflict", f"the name {name} is Moot's own: choose another")
        if any(each.name == name for each in await self.named()):
            raise Refused("conflict", f"a token named {name} exists: revoke it first, or choose another name")
        if role == "service" and not teams:
            raise Refused("invalid_request", "a service token needs at least one team")
        if role in ("admin", "auditor") and teams:
            raise Refused("invalid_request", f"an {role} reaches every team: use the role staff, or name no team")
        # Before any coordinator has run, there is nothing to check them against.
        if teams and (known := await team_names(self._bus)) and (unknown := [t for t in teams if t not in known]):
            raise Refused("invalid_request", f"there is no team {unknown[0]!r}: choose from {', '.join(sorted(known))}")
        expires_at = now() + timedelta(days=days) if days else None
        if role == "auditor":
            return await self._store(Caller(role="admin", read_only=True, user_id=NAMED + name, expires_at=expires_at))
        return await self._store(Caller(role=role, user_id=NAMED + name, teams=teams or None, expires_at=expires_at))

    async def for_console(self) -> NamedToken:
        """A short-lived admin's, to put in a link. They all have one name, and differ in `token_id`."""
        for key, caller in (await self._stored("named.*")).items():
            if caller.name == _CONSOLE and caller.expires_at and caller.expires_at <= now():
                await self._table.delete(key)
        expires_at = now() + timedelta(hours=_CONSOLE_HOURS)
        return await self._store(Caller(role="admin", user_id=NAMED + _CONSOLE, expires_at=expires_at))

    async def named(self) -> list[NamedToken]:
        return [_described(caller) for caller in (await self._stored("named.*")).values()]

    async def staff(self) -> list[Caller]:
        """Those who can write to a user now."""
        valid = [each for each in (await self._stored("named.*")).values() if (each.expires_at or _NEVER) > now()]
        return [OPERATOR, *(each for each in valid if each.is_staff and not each.read_only)]

    async def revoke(self, name: str, token_id: str | None = None) -> None:
        if name == OPERATOR.name:
            raise Refused("conflict", "to replace the operator's token, delete operator.token and restart")
        name, stored = unicodedata.normalize("NFC", name), await self._stored("named.*")
        keys = [key for key, caller in stored.items() if caller.name == name and token_id in (None, caller.token_id)]
        if not keys:
            raise Refused("not_found", f"no token is named {name}: `moot token list` shows them")
        for key in keys:
            await self._table.delete(key)

    async def _store(self, caller: Caller) -> NamedToken:
        prefix = _LIMITED_PREFIX if caller.read_only or (caller.is_staff and caller.teams) else "moot_"
        token, caller.created_at = prefix + secrets.token_hex(24), now()
        await self._table.put(_key(token), caller.encode())
        return _described(caller, token)

    async def _stored(self, pattern: str) -> dict[str, Caller]:
        return {key: Caller.model_validate_json(value) for key, value in (await self._table.rows(pattern)).items()}


def _key(token: str) -> str:
    kind = "customer" if token.startswith(_CUSTOMER_PREFIX) else "named"
    # A gateway of 0.1.0 would ignore the limits of staff and auditors, so their tokens have a hash that it cannot find.
    digest = hashlib.sha3_256 if token.startswith(_LIMITED_PREFIX) else hashlib.sha256
    return f"{kind}.{digest(token.encode()).hexdigest()}"


def _described(caller: Caller, token: str | None = None) -> NamedToken:
    return NamedToken(name=caller.name, token=token, token_id=caller.token_id, **caller.model_dump(by_alias=False))
