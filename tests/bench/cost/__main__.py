"""What a simulated consultation of eight turns costs, by its log.

python -m tests.bench.cost

The client's messages are in consultation.yaml. Every call thinks for 300 tokens, an answer has 350, and an expert's
report 500. The cache starts empty and does not expire, where a real one lasts minutes. No search is repeated and no
turn needs a second round, which a real model will sometimes do. If the client twice asks for a plan, or the assessment
expert runs on Sonnet, the consultation costs US$0.30. A question about one rule costs US$0.01 to 0.03.
"""

import sys
import tempfile
from collections import defaultdict

from moot_agents.models.catalogue import find_model
from moot_contracts.events import TokenUsage
from tests.bench.cost.script import TURNS
from tests.bench.cost.simulation import (
    RULE_QUESTIONS,
    TARGET_USD,
    WITH_PLANNING,
    calls_by_turn,
    cost,
    metered_stack,
    model_calls,
)

KINDS = {
    "input_tokens": "Input, not cached",
    "cache_write_tokens": "Written to the cache",
    "cache_read_tokens": "Read from the cache",
    "output_tokens": "Output, with thinking",
}


def table(title, groups):
    print(f"\n{title:56}{'calls':>8}{'US$':>8}")
    for name, calls in groups:
        print(f"{name:56}{len(calls):8}{cost(calls):8.3f}")


def by_kind(calls):
    print(f"\n{'Kind of token':56}{'tokens':>8}{'US$':>8}")
    for kind, label in KINDS.items():
        counts = [(call["model"], getattr(TokenUsage.model_validate(call["usage"]), kind)) for call in calls]
        usd = sum(find_model(model).price.cost(TokenUsage(**{kind: count})) for model, count in counts)
        print(f"{label:56}{sum(count for _, count in counts):8,}{usd:8.3f}")


def main():
    with tempfile.TemporaryDirectory() as folder, metered_stack(folder) as converse:
        whole, questions = converse(TURNS), converse(RULE_QUESTIONS.values())
    with tempfile.TemporaryDirectory() as folder, metered_stack(folder) as converse:
        planned = converse(WITH_PLANNING)
    calls, agents = model_calls(whole), defaultdict(list)
    for call in calls:
        agents[f"{call['agentName']} ({call['model']})"].append(call)
    turns = (f"{number}. {turn.get('situation', 'Leaves contact details')}" for number, turn in enumerate(TURNS, 1))
    print(f"{len(TURNS)} turns: US${cost(whole):.3f} in {len(calls)} model calls (target: under US${TARGET_USD})")
    table("Agent", agents.items())
    table("Turn", zip(turns, calls_by_turn(whole), strict=True))
    by_kind(calls)
    table("A rule question, with the lead's prompt cached", zip(RULE_QUESTIONS, calls_by_turn(questions), strict=True))
    print(f"\nWith a plan asked for in turns 5 and 7: US${cost(planned):.3f} in {len(model_calls(planned))} calls")
    sys.exit(cost(whole) >= TARGET_USD)


if __name__ == "__main__":
    main()
