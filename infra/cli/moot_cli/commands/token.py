"""`moot token` and `moot credentials`: access to the gateway and to NATS."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import click

from moot_bus.errors import MootError
from moot_bus.options import T, data_option
from moot_bus.settings import DataFolder, NatsAccess, setting
from moot_cli import console
from moot_cli.options import json_option, on_stack

if TYPE_CHECKING:
    from moot_gateway.tokens import Tokens


@click.group("token", invoke_without_command=True)
@json_option
@data_option
@click.pass_context
def command(ctx: click.Context, as_json: bool, data: DataFolder) -> None:
    """Print the operator's token, or manage named ones."""
    if ctx.invoked_subcommand:
        return
    if setting("MOOT_NATS_URL") and not (setting("MOOT_OPERATOR_TOKEN") or (data.path / "operator.token").exists()):
        raise MootError("the operator's token is with the gateway: make one of your own with `moot token create`")
    token = data.operator_token()
    console.say_result(as_json, {"token": token}, token)


@command.command("create")
@click.argument("name")
@click.option("--role", type=click.Choice(["admin", "auditor", "staff", "service"]), default="staff", show_default=True)
@click.option("--team", "teams", multiple=True, metavar="TEAM", help="A team that a service or staff are limited to.")
@click.option("--days", type=float, help="How long it is valid.  [default: until it is revoked]")
@json_option
@data_option
def create(name: str, role: str, teams: tuple[str, ...], days: float | None, as_json: bool, data: DataFolder) -> None:
    """Make a named token. It is shown only this once.

    An admin may do everything, and an auditor read everything; a service has its teams; staff have conversations,
    approvals and handovers, of every team unless some are named.
    """
    from pydantic import ValidationError

    from moot_contracts.base import explain
    from moot_contracts.http_console import NewNamedToken

    try:
        wanted = NewNamedToken.model_validate({"name": name, "role": role, "teams": teams, "days": days})
    except ValidationError as error:
        raise MootError(explain(error)) from error
    made = _with_tokens(data, lambda tokens: tokens.create(wanted))
    console.say_result(as_json, made.as_json(), str(made.token))


@command.command("list")
@json_option
@data_option
def list_tokens(as_json: bool, data: DataFolder) -> None:
    """List the named tokens."""
    named = _with_tokens(data, lambda tokens: tokens.named())
    if as_json:
        return console.say_json([each.as_json() for each in named])
    return console.say_table(
        ("NAME", "ROLE", "TEAMS", "EXPIRES (UTC)"),
        (
            (
                t.name,
                "auditor" if t.read_only else t.role,
                ", ".join(t.teams or ()),
                f"{t.expires_at:%Y-%m-%d %H:%M}" if t.expires_at else "never",
            )
            for t in named
        ),
    )


@command.command("revoke")
@click.argument("name")
@data_option
def revoke(name: str, data: DataFolder) -> None:
    """Revoke a named token at once."""
    _with_tokens(data, lambda tokens: tokens.revoke(name))
    console.say(f"Revoked {name}.")


def _with_tokens(data: DataFolder, work: "Callable[[Tokens], Awaitable[T]]") -> T:
    from moot_gateway.tokens import Tokens

    return on_stack(data, lambda bus: work(Tokens(bus)), start=True)


@click.command("credentials")
@json_option
@data_option
def credentials(as_json: bool, data: DataFolder) -> None:
    """Print read-only NATS credentials.

    They can follow and replay every conversation in full, so give them only to a consumer that you trust.
    """
    from moot_cli.nats_accounts import READER

    if setting("MOOT_NATS_URL"):
        raise MootError(f"this NATS is not Moot's own: use its user {READER}, with the password NATS_PASSWORD_READER")
    found = {"url": NatsAccess.find(data).servers[0], "user": READER, "password": data.nats_password(READER)}
    console.say_result(as_json, found, "\n".join(f"NATS_{name.upper()}={value}" for name, value in found.items()))


commands = [command, credentials]
