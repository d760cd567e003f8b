"""How often the canary's judge is wrong, and how soon it is right: `python -m tests.bench.canary [RUNS]`.

It runs the real judge on simulated traffic. Usual traffic is a conversation of about three related turns every 30 s,
with errors in 1% of turns, tool failures in 2%, and 15% of users rating. With 200 runs a row (a quarter of an hour):

    A release as good as the incumbent: Wrongly rolled back
    Usual traffic: 1.0%
    Ten turns a conversation; in 5% of conversations every turn fails: 2.5%
    Cost and latency with a heavy tail (Pareto, 1.1): 1.5%
    A provider's outage for a tenth of the time: 1.5%
    300 clients whose conversations never end, with --conversations 100: 0.5%
    One client has a tenth of the conversations, and rates down only the canary: 0%
    Failing conversations, the tail and outages, with --tolerance 0 --steps 5,50,90 --conversations 600: 3.0%

    A worse release, under usual traffic: Wrongly promoted / Its turns until the rollback: median, 95th percentile
    A broken tool in every turn: 0% / 3, 9
    In 1 turn of 5; of 20; of 100: 0%; 0%; 13% / 24, 44; 76, 182; 603, 1,329
    A tool that breaks at a last step of 50%; of 90%: 0%; 0% / 29, 39; 226, 265
    1 turn of 5 hangs: 0% / 25, 48
    Errors in 10% of turns: 0% / 81, 196
    Errors in 3%: 39.5% / 592, 1,465
    60% of raters say down, not 20%: 18.5% / 514, 1,226
    Twice the cost: 0% / 168, 437
    1 turn of 10 costs 20 times as much: 0.5% / 242, 661
    Three times as slow: 0% / 51, 111

With `--conversations 1000`, neither the 3% of errors nor the worse ratings was promoted.
"""

import statistics
import sys

from moot_contracts.canaries import CanaryPlan
from tests.support.canary_simulation import ALIKE, Release, Traffic, simulate

USUAL, LONG_STEPS = Traffic(), CanaryPlan(conversations=1000)
ALIKE_CASES = {
    "usual traffic": (USUAL, ALIKE, None),
    "ten turns a conversation, 5% of which always fail": (Traffic(turns=10, cursed=0.05), ALIKE, None),
    "heavy tails": (Traffic(tail=1.1), ALIKE, None),
    "outages": (Traffic(outages=True), ALIKE, None),
    "300 clients who never leave": (Traffic(clients=300), ALIKE, CanaryPlan(conversations=100)),
    "an angry client has a tenth of the conversations": (Traffic(angry=0.1), ALIKE, None),
    "no tolerance, long steps up to 90%": (
        Traffic(tail=1.1, cursed=0.05, outages=True),
        ALIKE,
        CanaryPlan(steps=[5, 50, 90], conversations=600, tolerance=0),
    ),
}
WORSE_CASES = {
    "a broken tool, in every turn": (USUAL, Release(broken_tool=1), None),
    "in 1 turn of 5": (USUAL, Release(broken_tool=0.2), None),
    "in 1 turn of 20": (USUAL, Release(broken_tool=0.05), None),
    "in 1 turn of 100": (USUAL, Release(broken_tool=0.01), None),
    "from the last step, at 50%": (USUAL, Release(broken_tool=1, from_step=2), None),
    "from a last step at 90%": (USUAL, Release(broken_tool=1, from_step=2), CanaryPlan(steps=[10, 50, 90])),
    "1 turn of 5 hangs": (USUAL, Release(hangs=0.2), None),
    "errors in 10% of turns, not 1%": (USUAL, Release(errors=0.09), None),
    "errors in 3%": (USUAL, Release(errors=0.02), None),
    "errors in 3%, long steps": (USUAL, Release(errors=0.02), LONG_STEPS),
    "60% of raters say down, not 20%": (USUAL, Release(down=0.4), None),
    "the same, long steps": (USUAL, Release(down=0.4), LONG_STEPS),
    "twice the cost": (USUAL, Release(cost=2), None),
    "1 turn of 10 costs 20 times as much": (USUAL, Release(spikes=0.1), None),
    "three times as slow": (USUAL, Release(latency=3), None),
}


def main(runs):
    for name, case in (ALIKE_CASES | WORSE_CASES).items():
        endings = [simulate(f"{name} {seed}", *case) for seed in range(runs)]
        caught = sorted(each.turns for each in endings if each.status == "rolled_back")
        promoted = sum(each.status == "promoted" for each in endings)
        line = f"{name}: rolled back {len(caught) / runs:.1%}, promoted {promoted / runs:.1%}"
        if name in WORSE_CASES and caught:
            line += f"; after {statistics.median(caught):.0f} of its turns, 95% by {caught[int(0.95 * len(caught))]}"
        print(line, flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 25)
