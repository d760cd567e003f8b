"""`moot status`."""

from typing import Any

import click

from moot_bus.options import data_option, run
from moot_bus.settings import DataFolder, setting
from moot_cli import console
from moot_cli.options import connect, json_option


@click.command("status")
@json_option
@data_option
def command(as_json: bool, data: DataFolder) -> None:
    """List the stack's live processes, the log's partitions, and any trouble with models.

    --json prints {url, partitions, processes, models}. A process is {service, release, pid, host, teams}, once for each
    release that it serves. A model that fails, has a queue or has a guessed price is {model, kind, detail}.
    """
    status = run(_status(data))
    if as_json:
        return console.say_json(status)
    console.say(f"Gateway: {status['url'] or 'none is running'}")
    console.say(f"Log partitions: {status['partitions']}")
    console.say_table(
        ("SERVICE", "RELEASE", "PID", "HOST", "TEAMS"),
        (
            (each["service"], each["release"], each["pid"], each["host"], ", ".join(each["teams"]))
            for each in status["processes"]
        ),
    )
    for each in status["models"]:
        when = f" at {each['at'][:16].replace('T', ' ')} UTC" if "at" in each else ""
        what = "" if each["kind"] == "price" else f"{each['model']} ({each['kind']}{when}): "
        console.say(console.one_line(f"Model: {what}{each['detail']}"))
    return None


async def _status(data: DataFolder) -> dict[str, Any]:
    import socket

    from moot_bus.roster import roll_call
    from moot_contracts.subjects import DEFAULT_RELEASE
    from moot_log.waiting import deadlines_are_watched

    async with connect(data) as bus:
        workers = (await roll_call(bus)).workers()
        if not await deadlines_are_watched(bus):
            console.note("warning: no follow-up service runs, so nothing expires or is notified: `moot serve followup`")
    workers.sort(key=lambda worker: (worker.service, worker.release != DEFAULT_RELEASE, worker.release, worker.pid))
    processes = [
        {"service": each.service, "release": each.release, "pid": each.pid, "host": each.host, "teams": [*each.teams]}
        for each in workers
    ]
    local = {} if setting("MOOT_NATS_URL") else data.stack()
    if pid := local.get("natsPid"):
        nats = {"service": "nats", "release": DEFAULT_RELEASE, "pid": pid, "host": socket.gethostname(), "teams": []}
        processes.insert(0, nats)
    problems = {
        (one.model, one.kind, one.detail): one.as_json() for each in workers for one in each.model_problems or ()
    }
    url = local.get("url") or next((each.url for each in workers if each.url), None)
    return {"url": url, "partitions": bus.partitions.count, "processes": processes, "models": [*problems.values()]}
