"""Run the consulting team's scenarios, and one check for each agent, against a real model. It spends real money.

The key and address are ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL, from the environment or .env.
Stripe, the webhook and email are always stand-ins on loopback.
"""

import argparse
import contextlib
import os
import sys
import tempfile
import traceback
from pathlib import Path

from moot_cli.env_file import load_env_file
from tests.live import figures
from tests.live.agent_checks import AGENT_CHECKS
from tests.live.office import open_office
from tests.live.scenarios import SCENARIOS
from tests.live.stand_in import consultant
from tests.support.model_server import ModelServer

_KEPT_SETTINGS = ("MOOT_MODEL_", "MOOT_NATS_SERVER")


def run(office, checks):
    """Print each outcome and then the figures. Returns how many failed."""
    failed, earlier = 0, len(office.chats)
    for check in checks:
        try:
            check(office)
            print("pass ", check.__name__, flush=True)
        except Exception as error:
            failed += 1
            frame = [each for each in traceback.extract_tb(error.__traceback__) if "live" in Path(each.filename).parts][
                -1
            ]
            print(f"FAIL  {check.__name__}\n      {frame.line}\n      {error!r:.600}", flush=True)
    print(f"\n{figures.table([chat.events() for chat in office.chats[earlier:]])}")
    print(f"{len(checks) - failed} of {len(checks)} passed.")
    return failed


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.live", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the checks whose name has one of these")
    parser.add_argument("--stand-in", action="store_true", help="use a scripted model, to check the checks for free")
    options = parser.parse_args()
    checks = [each for each in (*SCENARIOS, *AGENT_CHECKS) if any(w in each.__name__ for w in options.words or [""])]
    if not checks:
        sys.exit(f"error: no check has {' or '.join(options.words)} in its name")
    load_env_file(Path(".env"))
    # A firm's own settings would send its staff these leads, or point the stack at its real data.
    for name in [name for name in os.environ if name.startswith(("MOOT_", "USE_MULTI_AGENT"))]:
        if not name.startswith(_KEPT_SETTINGS):
            del os.environ[name]
    with contextlib.ExitStack() as running:
        url, key = (
            os.environ.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com",
            os.environ.get("ANTHROPIC_API_KEY"),
        )
        if options.stand_in:
            model = ModelServer().start()
            running.callback(model.stop)
            model.script, url, key = consultant, model.url, model.api_key
            print("A scripted model answers, so the figures say nothing of a real one.")
        if not key:
            sys.exit("error: no model is set: put ANTHROPIC_API_KEY in .env, or pass --stand-in")
        folder = running.enter_context(tempfile.TemporaryDirectory(prefix="moot-live-"))
        sys.exit(1 if run(running.enter_context(open_office(folder, url, key)), checks) else 0)


if __name__ == "__main__":
    main()
