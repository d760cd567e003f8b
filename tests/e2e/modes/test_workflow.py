import base64
import threading

from tests.support.mode_script import calls, failing, stalled, verdict
from tests.support.model_server import Reply
from tests.support.stack import wait_until

STAFF = {"scout": "the facts", "author": ["draft one", "draft two", "draft three"], "editor": "The report."}
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


def test_outputs_flow_into_later_inputs_and_only_the_last_is_shown(stack, script):
    said = script(**STAFF | {"scout": "{text} and {braces}"}, critic={"score": 7})
    turn = stack.chat("flow").ask("Report on {facts}")
    assert (said.order, turn.text) == (["scout", "author", "critic", "editor"], "The report.")
    assert said.tasks("scout")[0].endswith("Report on {facts}")
    assert said.tasks("author") == ["Write up {text} and {braces}"]
    assert all(text in said.tasks("editor")[0] for text in ("{braces}", "draft one", '"score": 7'))
    schema = said.sent("critic")[0].body["output_config"]["format"]["schema"]
    assert (schema["properties"]["score"], schema["additionalProperties"]) == ({"type": "number"}, False)


def test_a_failed_gate_sends_the_work_back_with_the_feedback(stack, script):
    said = script(**STAFF, critic=[{"score": 6.9, "feedback": "Too vague."}, '```json\n{"score": 9}\n```'])
    turn = stack.chat("flow").ask("Report")
    assert said.order == ["scout", "author", "critic", "author", "critic", "editor"]
    assert all(text in said.tasks("author")[1] for text in ("Too vague.", "draft one", "the facts"))
    assert ("draft two" in said.tasks("editor")[0], turn.end["reason"]) == (True, "completed")


def test_a_gate_that_keeps_failing_hands_in_the_last_draft_and_runs_no_later_stage(stack, script):
    said = script(**STAFF, critic={"score": 1})
    turn = stack.chat("flow").ask("Write me a report")
    assert (said.order.count("author"), "editor" in said.order, turn.end["reason"]) == (3, False, "max_turns")
    assert turn.text.startswith("draft three\n\n(This did not pass the check of the stage assess")


def test_a_model_judges_a_prose_gate_and_the_work_may_go_on_regardless(stack, script):
    said = script(**STAFF, critic="I object.", judge=verdict(False, "It objects."))
    turn = stack.chat("flow-lenient").ask("Write me a report")
    assert all(text in said.tasks("author")[1] for text in ("I object.", "It objects."))
    assert (said.order.count("judge"), turn.end["reason"]) == (3, "completed")
    assert turn.text.startswith("The report.\n\n(This did not pass")


def test_work_that_passes_a_gate_in_the_end_is_not_said_to_have_failed_it(stack, script):
    script(author=["brief", "at length"], critic=[{"score": 1}, {"score": 9}])
    assert stack.chat("flow-two-gates").ask("Write me a report").text == "at length"


def test_a_score_that_is_missing_or_no_number_is_asked_for_again_and_never_passes(stack, script):
    said = script(**STAFF, critic=["Looks fine!", {"score": "nine"}])
    turn = stack.chat("flow").ask("Report")
    assert "could not be used: it is not a JSON object" in said.tasks("critic")[1]
    assert ([each["code"] for each in turn.of("error")], turn.text) == (["bad_output"], "draft one")


def test_parallel_stages_run_together_and_only_the_one_sent_back_runs_again(stack, script):
    both = threading.Event()
    author = [Reply("brief", hold=both), "at length"]
    said = script(scout=Reply("left side", hold=both), author=author, editor="Merged.", critic={"score": 8})
    sent = (chat := stack.chat("flow-forked")).send("Go")
    wait_until(lambda: len(said.order) == 2, "both stages to be at work")
    both.set()
    assert chat.answer(sent).text == "Merged.", "a last stage that only scores is not the answer"
    assert said.order[2:] == ["author", "editor", "critic"]
    assert all(text in said.tasks("editor")[0] for text in ("left side", "at length"))


def test_the_work_so_far_is_that_of_every_parallel_stage(stack, script):
    script(scout="left side", author="right side", editor=failing(401))
    assert stack.chat("flow-forked").ask("Go").text == "left side\n\nright side"


def test_a_stage_that_times_out_is_retried_and_its_first_words_are_retracted(stack, script):
    said = script(**STAFF | {"editor": [stalled(), "The report."]}, critic={"score": 9})
    turn = stack.chat("flow-hasty").ask("Report")
    assert (turn.text, turn.end["reason"], said.order.count("editor")) == ("The report.", "completed", 2)
    assert turn.of("text_retracted")


def test_a_stage_that_fails_again_ends_the_turn_with_the_work_so_far(stack, script):
    script(**STAFF, critic=failing())
    turn = stack.chat("flow").ask("Report")
    assert [each["agentName"] for each in turn.of("agent_start")].count("critic") == 2
    assert (turn.text, [each["code"] for each in turn.of("error")]) == ("draft one", ["model_unavailable"])


def test_the_pipeline_timeout_hands_in_the_work_so_far(stack, script):
    script(scout="the facts", author=stalled())
    turn = stack.chat("flow-short").ask("Write me a report")
    assert turn.end["reason"] == "timeout"
    assert turn.text.startswith("the facts\n\n(This answer is unfinished")


def test_the_users_files_reach_the_stages_that_read_their_query(stack, script):
    said, chat = script(**STAFF, critic={"score": 9}), stack.chat("flow")
    file = stack.call("POST", f"{chat.path}/attachments", params={"name": "a.png"}, content=base64.b64decode(PIXEL))
    chat.ask("Report on this", attachments=[file["attachmentId"]])
    assert [name for name, request in said.requests if '"type": "image"' in request.text] == ["scout"]


def test_an_approval_that_outlives_its_turn_is_carried_out_without_running_the_stages_again(stack, script):
    said, chat = script(**STAFF | {"scout": [calls("publish"), "the facts"]}, critic={"score": 9}), stack.chat("flow")
    chat.send("Report")
    asked = chat.wait_for("approval_requested")
    chat.wait_for("run_suspended", runId=asked["turnId"])
    last = chat.ask("Never mind, just write it").end
    before = len(said.order)
    stack.call("POST", f"{chat.path}/decisions/{asked['decisionId']}", json={"approved": True})
    chat.wait_for("end", after=last["seq"])
    assert (stack.effects(chat), said.order[before:]) == (["publish"], ["editor"])
    assert "published" in said.sent("editor")[-1].text
