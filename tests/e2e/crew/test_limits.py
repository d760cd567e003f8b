from tests.support.crew import at_rest, call, crew_chat, hire, of, script, views
from tests.support.model_server import Reply


def test_the_whole_crew_stays_within_its_budget_and_the_leader_can_still_say_so(stack):
    def leader(seen):
        if not seen.calls:
            return Reply(calls=[*hire("Ann", "Bo", "Cy").calls, ("wait_for_agents", {})])
        return "The money ran out."

    def spender(_):
        return Reply(thinking="Hm.", calls=[("answer_other_agent", {"question_id": "none", "answer": "x" * 3000})])

    script(stack.model, leader=leader, ann=spender, bo=spender, cy=spender)
    turn = (chat := crew_chat(stack, team="thrift")).ask("Go")
    events = at_rest(chat)

    assert [each["status"] for each in of(events, "task_end")] == ["budget"] * 3
    assert 0.08 < chat.transcript()["totalCostUsd"] <= 0.15
    assert (turn.text, turn.end["reason"]) == ("The money ran out.", "completed")


def test_a_sub_agents_history_is_compacted_between_its_tasks(stack):
    def leader(seen):
        if not seen.request.tools:
            return "Ann was told a long story."
        if not seen.calls:
            return hire("Ann")
        if seen.contents("result") and not seen.has_called("send_message"):
            return call("send_message", agent="ann", message="Next.")
        return "Noted."

    story = call("answer_other_agent", question_id="none", answer="story " * 5000)
    script(stack.model, leader=leader, ann=lambda seen: "Done." if seen.calls or seen.contents("message") else story)
    (chat := crew_chat(stack, team="thrift")).send("Go")
    events = at_rest(chat)

    assert of(events, "compacted")[0]["runId"] == of(events, "task_start")[1]["runId"]
    ann = views(stack.model, "ann")[-1]
    assert "Ann was told a long story." in ann.request.text
    assert (ann.calls, ann.contents("message")) == ([], ["Next."])
