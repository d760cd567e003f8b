"""What `moot doctor` checks of each channel: its settings, its team and its credentials. Nothing is sent."""

from collections.abc import Sequence

from moot_agents.teams.team import Team
from moot_bus.errors import MootError
from moot_channels.settings import CHANNELS, open_channel
from moot_cli.doctor.checks import Check, Section, guarded


async def check_channels(teams: Sequence[Team], timeout_s: float) -> Section:
    checks = [
        await guarded(
            name, _check(name, teams), timeout_s, f"check that this machine can reach {_setting(name, 'BASE_URL')}"
        )
        for name in CHANNELS
    ]
    return Section("Channels", checks)


async def _check(name: str, teams: Sequence[Team]) -> Check:
    if (channel := open_channel(name)) is None:
        return Check(name, "not_set_up", f"nobody is answered there without {_setting(name, '*')}")
    try:
        account = await channel.check()
    except MootError as error:
        return Check(name, "failed", str(error), f"correct {_setting(name, '*')}: see docs/channels.md")
    if teams and all(team.name != channel.team for team in teams):
        return Check(name, "failed", f"there is no team {channel.team!r}", f"set {_setting(name, 'TEAM')}")
    return Check(name, "ok", f"{channel.team} answers as {account}; only a callback can prove the callback's secrets")


def _setting(channel: str, name: str) -> str:
    return f"MOOT_{channel.upper()}_{name}"
