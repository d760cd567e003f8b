"""FastAPI dependencies that give a route the gateway and its authenticated caller."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from starlette.requests import HTTPConnection

from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem
from moot_gateway.tokens import Caller


def bearer_token(connection: HTTPConnection) -> str | None:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def check_may_write(caller: Caller) -> None:
    if caller.read_only:
        raise HttpProblem(403, "forbidden", "This is an auditor's token, which may only read.")


async def _gateway(connection: HTTPConnection) -> Gateway:
    gateway: Gateway = connection.app.state.gateway
    return gateway


class _Requires(HTTPBearer):
    """A security scheme and the check in one dependency: each further one costs every request some time."""

    def __init__(self, *roles: str) -> None:
        super().__init__(scheme_name="bearer")
        self._roles = roles

    async def __call__(self, request: Request) -> Caller:  # type: ignore[override]
        caller: Caller = await request.app.state.gateway.identify(bearer_token(request))
        if self._roles and caller.role not in self._roles:
            roles = [*self._roles, *(["auditor"] if request.method == "GET" else [])]
            raise HttpProblem(403, "forbidden", f"This needs a token with the role {' or '.join(roles)}.")
        if request.method not in ("GET", "HEAD"):
            check_may_write(caller)
        return caller


Shared = Annotated[Gateway, Depends(_gateway)]
Anyone = Annotated[Caller, Depends(_Requires())]
"""Any valid token."""
Staff = Annotated[Caller, Depends(_Requires("staff", "admin"))]
Admin = Annotated[Caller, Depends(_Requires("admin"))]


async def _of_team(team: str, gateway: Shared, caller: Staff) -> Caller:
    if not caller.has_team(team):
        raise HttpProblem(404, "unknown_team", f"This token is limited to: {', '.join(caller.teams or ())}.")
    if caller.role != "admin" and not ((found := await gateway.teams.find(team)) and caller.may_inspect(found)):
        raise HttpProblem(404, "unknown_team", f"There is no team {team!r} that this token may read.")
    return caller


StaffOfTeam = Annotated[Caller, Depends(_of_team)]
"""For a route with `{team}` in its path: see `may_inspect`. Any other must itself keep to `caller.has_team`."""
