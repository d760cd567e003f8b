"""`moot credentials`."""

import click

from moot_bus.errors import MootError
from moot_bus.settings import DataFolder, NatsAccess, setting
from moot_cli import console
from moot_cli.options import data_option, json_option


@click.command("credentials")
@json_option
@data_option
def command(as_json: bool, data: DataFolder) -> None:
    """Print read-only NATS credentials.

    They can follow and replay every conversation in full, so give them only to a consumer that you trust.
    """
    from moot_cli.nats_accounts import READER

    if setting("MOOT_NATS_URL"):
        raise MootError(f"this NATS is not Moot's own: use its user {READER}, with the password NATS_PASSWORD_READER")
    found = {"url": NatsAccess.find(data).servers[0], "user": READER, "password": data.nats_password(READER)}
    if as_json:
        console.say_json(found)
    else:
        for name, value in found.items():
            console.say(f"NATS_{name.upper()}={value}")
