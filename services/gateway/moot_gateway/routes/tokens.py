"""Tokens: a customer's, and the named ones."""

import ipaddress
from typing import Annotated

from fastapi import APIRouter, Query, Request

from moot_contracts.base import new_id
from moot_contracts.http import IssuedToken, NewToken
from moot_contracts.http_console import Identity, NamedToken, NamedTokens, NewNamedToken
from moot_gateway.abandoned import reopen_abandoned
from moot_gateway.access import Admin, Anyone, Shared, bearer_token, check_may_write
from moot_gateway.problems import HttpProblem
from moot_gateway.tokens import NAMED

router = APIRouter(prefix="/v1", tags=["tokens"])


@router.post("/tokens", status_code=201)
async def create_token(request: Request, gateway: Shared, body: NewToken | None = None) -> IssuedToken:
    """A new customer. Sent with a customer's token, it renews that user's. An admin may name the user."""
    token = bearer_token(request)
    caller = await gateway.identify(token) if "authorization" in request.headers else None
    if caller is None and not gateway.settings.anonymous:
        raise HttpProblem(401, "unauthorized", "Anonymous visitors are not admitted here: sign in first.")
    if caller:
        check_may_write(caller)
    if token and "." in token and caller and caller.is_customer:
        raise HttpProblem(403, "forbidden", "A JWT is renewed by whoever issued it.")
    own = caller.user_id if caller and caller.is_customer else None
    user_id = (body and body.user_id) or own
    if user_id != own and (caller is None or caller.role != "admin"):
        raise HttpProblem(403, "forbidden", "Only an admin may name the user: leave out `userId`.")
    if user_id and user_id.startswith(NAMED):
        raise HttpProblem(422, "invalid_request", f"userId: must not begin with {NAMED!r}")
    if caller is None or caller.is_customer:
        await gateway.limits.tokens.take(_network(request))
    return await gateway.tokens.issue(user_id or new_id("user"))


@router.post("/tokens/console", status_code=201, response_model_exclude_none=True)
async def create_console_token(gateway: Shared, _: Admin) -> NamedToken:
    """An admin's token named `console`, valid for 12 hours."""
    return await gateway.tokens.for_console()


@router.get("/me", response_model_exclude_none=True)
async def get_identity(caller: Anyone) -> Identity:
    """Whose token this is."""
    return Identity.model_validate(caller.as_json() | {"tokenId": caller.token_id})


@router.get("/named-tokens", response_model_exclude_none=True)
async def list_named_tokens(gateway: Shared, _: Admin) -> NamedTokens:
    return NamedTokens(tokens=await gateway.tokens.named())


@router.post("/named-tokens", status_code=201, response_model_exclude_none=True)
async def create_named_token(body: NewNamedToken, gateway: Shared, _: Admin) -> NamedToken:
    """The answer is the only place where the token is ever shown."""
    return await gateway.tokens.create(body)


@router.delete("/named-tokens/{name}", status_code=204)
async def revoke_named_token(
    name: str, gateway: Shared, _: Admin, token_id: Annotated[str | None, Query(alias="tokenId")] = None
) -> None:
    """All of that name, or the one with `tokenId`. The conversations that its owner held wait for a person again."""
    await gateway.tokens.revoke(name, token_id)
    await reopen_abandoned(gateway)


def _network(request: Request) -> str:
    host = request.client.host if request.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    # One subscriber has a whole /64.
    return str(address.ipv4_mapped or ipaddress.IPv6Network((address, 64), strict=False))
