"""The follow-up service: what has to happen in a conversation when nobody is writing to it."""

import contextlib
from collections.abc import AsyncIterator

import nats.errors
from pydantic import Field

from moot_bus.bus import Bus
from moot_bus.errors import MootError
from moot_bus.leaders import keep_spread
from moot_bus.plugins import plugin_names, using_plugin
from moot_bus.roster import Roster
from moot_bus.service import Offer, Options
from moot_bus.service_settings import Positive, ServiceSettings, Switch, Words
from moot_bus.team_catalogue import Teams
from moot_bus.warming import keep_warm
from moot_bus.webhooks import Receiver, SigningKey, WebAddress
from moot_followup.canary.watching import Canaries
from moot_followup.deadlines import watch_deadlines
from moot_followup.scheduler import Scheduler
from moot_followup.sweeper import Sweeper
from moot_followup.turn_webhook import reporting_turns
from moot_log.log import Log


class FollowupSettings(ServiceSettings):
    no_worker_timeout: Positive = 60
    schedules: Switch = True
    turn_webhook_url: WebAddress = Field(None, repr=False)
    turn_webhook_secret: SigningKey = Field(None, repr=False)
    turn_webhook_teams: Words = ()

    def turn_receiver(self) -> Receiver | None:
        if self.turn_webhook_url is None:
            return None
        if not self.turn_webhook_secret:
            raise MootError("webhooks are signed: set MOOT_TURN_WEBHOOK_SECRET to whsec_ and 32 random bytes in base64")
        return Receiver("the webhook for turns", self.turn_webhook_url, self.turn_webhook_secret)


@contextlib.asynccontextmanager
async def service(bus: Bus, options: Options) -> AsyncIterator[Offer]:
    settings, log, roster = FollowupSettings.read(), Log(bus), Roster(bus)
    teams = Teams(bus, roster)
    await roster.start()
    async with contextlib.AsyncExitStack() as running:
        await running.enter_async_context(watch_deadlines(log, teams))
        if receiver := settings.turn_receiver():
            await running.enter_async_context(reporting_turns(log, receiver, settings.turn_webhook_teams))
        for name in plugin_names("jobs"):
            with using_plugin("jobs", name, nats.errors.Error) as job:
                await running.enter_async_context(job(log))
        running.callback(bus.spawn(Sweeper(log, roster, teams, settings.no_worker_timeout).run()).cancel)
        # In half the time, so that a dead canary is rolled back before its waiting turns are given up.
        running.callback(bus.spawn(Canaries(log, roster, settings.no_worker_timeout / 2).run()).cancel)
        running.callback(bus.spawn(keep_spread(bus)).cancel)
        running.callback(bus.spawn(keep_warm(bus)).cancel)
        if settings.schedules:
            running.callback(bus.spawn(Scheduler(log).run(teams)).cancel)
        yield Offer()
