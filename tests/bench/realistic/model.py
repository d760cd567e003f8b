"""Plays the model for a turn of 12 s, of the consulting team or the fan-out team, in a process of its own.

Every text is new: words drawn at random from the team's knowledge. So it compresses no better than real answers do.
"""

import random
import re
import threading
from dataclasses import replace

from tests.support.consulting.office import TEAM, agent_of
from tests.support.model_server import ModelServer, Reply

DELTAS, DELTA_S, FIRST_TOKEN_S = 500, 0.02, 0.5
ANSWER_S = (DELTAS - 1) * DELTA_S
TURN_S = 4 * FIRST_TOKEN_S + ANSWER_S
"""The lead's first call, a specialist's two, and the answer."""
ALONE, QUICK = "(answer alone)", "(answer quickly)"
"""In a question, these have the lead ask nobody, and the model not wait."""
EXPERTS = ("policy_expert", "assessment_expert", "case_analyst")

_PROSE = "".join(
    re.findall(r"[一-鿿，。]+", "".join(each.read_text() for each in sorted(TEAM.glob("knowledge/zh/*.md"))))
)
# A figure would be marked as unverified, which changes the answer.
_PROSE = re.sub("[零〇一二两三四五六七八九十百千万亿半]", "", _PROSE)


def deltas(seed, count=DELTAS):
    """Of five bytes on average, so that 500 are 2.5 kB."""
    choose = random.Random(seed)
    starts = (choose.randrange(len(_PROSE) - 5) for _ in range(count // 3 + 1))
    return [_PROSE[at + begin : at + end] for at in starts for begin, end in ((0, 2), (2, 4), (4, 5))][:count]


def reply(request):
    texts = (part.block.get("text", "") for part in request.prompt if part.role == "user")
    question = next(found[1] for text in texts if (found := re.search("«(.*?)»", text)))
    paced = _paced_reply(request, question)
    return replace(paced, first_token_s=0, delta_s=0) if QUICK in question else paced


def _paced_reply(request, question):
    agent = agent_of(request)
    offered = [each.removeprefix("invoke_") for each in request.tools if each.startswith("invoke_")]
    if offered and (request.tool_results or ALONE in question):
        return Reply(deltas(question), first_token_s=FIRST_TOKEN_S, delta_s=DELTA_S)
    if offered:
        tasks = {
            each: f"«{question}» {''.join(deltas(each + question, 40))}" for each in (EXPERTS if agent else offered)
        }
        calls = [(f"invoke_{name}", {"task": task}) for name, task in tasks.items()]
    elif request.tool_results or not agent:
        # A specialist of the fan-out team has no tool, and takes as long in one call.
        report = "".join(deltas(request.system[:100] + question, 200))
        return Reply(report, first_token_s=FIRST_TOKEN_S * (1 if agent else 2))
    elif agent == "assessment_expert":
        choose = random.Random(question)
        facts = {"age": choose.randint(24, 55), "annual_income_hkd": choose.randrange(300_000, 3_000_000, 10_000)}
        calls = [("assess_eligibility", facts | {"nationality": "CN", "highest_degree": "bachelor"})]
    else:
        calls = [("search_knowledge", {"query": ("案例 " if agent == "case_analyst" else "") + question.split("#")[0]})]
    return Reply(calls=calls, first_token_s=FIRST_TOKEN_S)


if __name__ == "__main__":
    server = ModelServer(api_key=None, record=False).start()
    server.script = reply
    print(server.url, flush=True)
    threading.Event().wait()
