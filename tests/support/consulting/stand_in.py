"""A script that plays the team's model. It chooses its calls by key words, and only repeats what it was sent.

So it shows that the services carry the right things to a model and back, and nothing of a model's judgement.
"""

import json
import threading

from tests.support.consulting.office import agent_of, context_block
from tests.support.model_requests import joined_text
from tests.support.model_server import Reply

_KNOWN = {"age": 29, "bachelor_university": "浙江大学"}
_WHOLE = _KNOWN | {
    "nationality": "CN",
    "residency": "mainland",
    "bachelor_graduation_year": 2019,
    "work_months_last_5y": 60,
    "criminal_record": "none",
    "previously_granted_ttps": False,
}
# A word in the client's message, the stage that it leads to, and who is given which task (None: the message).
_MOVES = [
    ("记下来", "collecting", {"memory_manager": json.dumps(_KNOWN)}),
    ("评估我", "recommendation", {"assessment_expert": json.dumps(_WHOLE)}),
    ("犹豫", "objections", {"objection_handler": None, "strategist": None}),
    ("案例", "needs", {"policy_expert": None, "case_analyst": None}),
    ("改早", "needs", {"policy_expert": "提供虚假材料有什么后果"}),
]


def consultant(request):
    agent = agent_of(request)
    if agent is None:
        return Reply("The client asked about the schemes, and was answered.")
    message = _last_message(request)
    if agent in ("coordinator", "solo"):
        return _lead(request, agent, message)
    return Reply(_report(request)) if request.tool_results else Reply(calls=[_first_call(agent, message)])


def _lead(request, agent, message):
    if "逐一详细" in message:
        return Reply(["六类计划", "分别是", "……"], hold=threading.Event(), hold_after=2)
    moves = [(stage, tasks) for word, stage, tasks in _MOVES if word in message]
    tasks = {expert: task or message for _, each in moves for expert, task in each.items()}
    if agent == "solo":
        calls = [_first_call(expert, task) for expert, task in tasks.items()]
    else:
        calls = [(f"invoke_{expert}", {"task": task}) for expert, task in tasks.items()]
    calls += [("create_payment_link", {})] * ("付款链接" in message)
    thinking = "Considering." if "sonnet" in request.model else None
    if calls and not request.tool_results:
        return Reply(calls=calls, thinking=thinking)
    recalled = context_block(request, "profile" if message == "你好" or "我的" in message else "knowledge")
    answer = _report(request) if request.tool_results else (recalled or "").partition("\n## ")[0]
    state = json.loads(context_block(request, "state") or '{"collectedFields": {}}')
    state |= {"currentStage": moves[0][0] if moves else "needs", "nextAction": "Go on", "confidenceLevel": "low"}
    state["collectedFields"] |= _KNOWN if "29岁" in message else {}
    state |= {"recommendedPrograms": ["TTPS_B"]} if "评估我" in message and "高才通B类" in answer else {}
    return Reply(f"你好，{answer}<consulting_state>{json.dumps(state)}</consulting_state>", thinking=thinking)


def _first_call(expert, task):
    match expert:
        case "memory_manager":
            facts = [{"key": key, "value": value, "kind": "profile"} for key, value in json.loads(task).items()]
            return "save_user_memory", {"facts": facts}
        case "assessment_expert":
            return "assess_eligibility", json.loads(task)
        case "strategist":
            return "get_user_context", {}
        case "case_analyst":
            return "search_knowledge", {"query": "虚构案例 高才通", "limit": 1}
    return "search_knowledge", {"query": task, "limit": 1}


def _report(request):
    results = [joined_text(each.get("content")) for each in request.tool_results]
    return "\n".join(map(_open_routes, results))


def _open_routes(result):
    if not result.startswith('{"results"'):
        return result
    return "、".join(each["name"] for each in json.loads(result)["results"] if each["verdict"] == "eligible")


def _last_message(request):
    texts = (part.block.get("text") for part in reversed(request.prompt) if part.role == "user")
    return next(text for text in texts if text and not text.startswith("<context"))


def answering_only_once_both_have_asked():
    waiting, both = {"policy_expert", "case_analyst"}, threading.Event()

    def script(request):
        reply = consultant(request)
        if agent_of(request) in waiting:
            waiting.remove(agent_of(request))
            reply.hold = both
        if not waiting:
            both.set()
        return reply

    return script
