"""What works on every provider, or degrades and says so."""

import json

import pytest

from tests.e2e.gateway.test_attachments import image, pdf, upload
from tests.e2e.providers.conftest import MODELS
from tests.support.consulting.stand_in import consultant
from tests.support.model_requests import joined_text
from tests.support.model_server import Fault, Reply
from tests.support.model_thinking import ThinkingSigner
from tests.support.workshop import calls, calls_of, last_request, script

each_provider = pytest.mark.parametrize("provider", MODELS)
TEXT_ONLY = ("deepseek", "glm")
READ_PDFS = ("anthropic", "openai", "bedrock", "vertex", "openrouter")


@each_provider
def test_a_turn_with_reasoning_and_parallel_calls_is_streamed_counted_and_costed(everywhere, provider):
    chat, model = everywhere.chat(provider), everywhere.model
    script(model, lead=[calls("look a", "look b", thinking="SECRET one"), Reply("好的，Done.", thinking="SECRET two")])
    turns = [chat.ask("Go"), chat.ask("Again")]

    assert [turn.text for turn in turns] == ["好的，Done."] * 2
    assert [joined_text(each["content"]) for each in last_request(model).tool_results] == ["saw a", "saw b"]
    assert "SECRET" not in json.dumps(chat.customer_events())
    assert all(call.request.body["stream"] for call in model.calls)
    replies = chat.events("model_complete")
    assert {each.get("provider", "anthropic") for each in replies} == {provider}
    for reply, call in zip(replies, model.calls, strict=True):
        counted, billed = reply["usage"], call.usage
        assert (sum(counted.values()), counted["outputTokens"]) == (sum(billed.values()), billed["output_tokens"])
        assert counted["cacheReadTokens"] == billed["cache_read_input_tokens"]
    assert (
        bool(replies[-1]["usage"]["cacheReadTokens"]) == bool(turns[-1].end["totalCostUsd"]) == (provider != "ollama")
    )


@each_provider
def test_turns_after_a_compaction_keep_the_rule_for_reasoning(everywhere, provider):
    chat, model = everywhere.chat(provider), everywhere.model
    script(model, lead=[calls("look a", thinking="Hm."), Reply("Done.", thinking="So.")], compaction=["A summary."])
    chat.ask("A long story. " * 450)
    chat.ask("Short.")
    compacting, after = chat.ask("Another long one. " * 100), chat.ask("And?")

    assert [len(compacting.of("compacted")), compacting.text, after.text] == [1, "Done.", "Done."]
    assert {each["status"] for each in chat.events("model_complete")} == {"completed"}
    if provider in ("deepseek", "kimi"):
        sent = calls_of(model, "lead")[4].request.raw["messages"]
        assert [each["reasoning_content"] for each in sent if each["role"] == "assistant"] == ["Hm.", "So."]


@each_provider
def test_files_are_read_or_left_out_with_a_word_to_the_user(everywhere, provider):
    chat, model = everywhere.chat(provider), everywhere.model
    script(model)
    files = [upload(chat, data, name).json() for name, data in {"a.png": image("png"), "b.pdf": pdf(1)}.items()]
    turn = chat.ask("Look", attachments=[each["attachmentId"] for each in files])

    sent = {block["type"] for block in last_request(model).messages[-1]["content"]}
    assert ("image" in sent, "document" in sent) == (provider not in TEXT_ONLY, provider in READ_PDFS)
    assert ("a.png" in turn.text, "b.pdf" in turn.text) == ("image" not in sent, "document" not in sent)
    assert (turn.text.endswith("lead done"), chat.ask("And?").text) == (True, "lead done")


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_parameters_that_providers_refuse_are_renamed_for_the_model_alone(everywhere, provider):
    def order(request):
        schema = request.body["tools"][1]["input_schema"]
        number = next(key for key, each in schema["properties"].items() if each.get("description") == "订单号")
        name, parts = schema["$defs"]["Part"]["properties"]
        return Reply(calls=[("order", {number: "A7", "part": {name: "轮", parts: [{name: "轴"}]}})], thinking="Hm.")

    script(everywhere.model, lead=[order, "Done."])
    turn = everywhere.chat(provider).ask("Go")

    assert turn.of("tool_start")[0]["input"] == {"订单号": "A7", "part": {"名称": "轮", "零件": [{"名称": "轴"}]}}
    assert (turn.of("tool_complete")[0]["output"], turn.text) == ("A7 轴", "Done.")


@pytest.mark.parametrize("provider", ["anthropic", "deepseek", "own"])
def test_thinking_that_uses_up_the_room_is_tried_again_with_more(everywhere, provider):
    script(everywhere.model, lead=[Reply("The answer.", thinking="Long.", thinking_tokens=5000)])
    turn = everywhere.chat(provider).ask("Go")

    assert (turn.text, turn.end["reason"]) == ("The answer.", "completed")
    assert [each["maxTokens"] for each in turn.of("model_start")] == [4096, 16384]
    wasted, used = turn.of("model_complete")
    assert (wasted["failure"], wasted["usage"]["outputTokens"]) == ("no_room", 4096)
    assert turn.end["totalCostUsd"] == pytest.approx(wasted["costUsd"] + used["costUsd"])


def test_more_room_for_thinking_stays_within_the_budget(everywhere):
    script(everywhere.model, lead=[Reply("Never reached.", thinking="Long.", thinking_tokens=90_000)])
    turn = everywhere.chat("anthropic").ask("Go")

    assert (turn.end["reason"], len(turn.of("model_start"))) == ("budget", 3)
    assert turn.end["totalCostUsd"] <= 0.5


def test_reasoning_whose_opening_tag_was_in_the_template_is_withdrawn_once_and_then_never_shown(everywhere):
    chat, model = everywhere.chat("distilled"), everywhere.model
    script(model, lead=[Reply(["SECRET ", "thoughts\n</th", "ink>\n\n", "The answer."], delta_s=0.05)])
    first, second = chat.ask("One"), chat.ask("Two")

    assert (first.text, second.text) == ("The answer.", "The answer.")
    assert "SECRET" not in json.dumps([second.of("text"), chat.transcript(), last_request(model).raw])

    script(model, lead=["No tags."])
    assert chat.ask("Three").text == "No tags."
    script(model, lead=[Reply("Shown at once, and cut off", stop_reason="max_tokens")])
    assert chat.ask("Four").text.startswith("Shown at once")


@pytest.mark.parametrize("provider", ["anthropic", "glm"])
@pytest.mark.parametrize("how", ["stop_reason", "filter"])
def test_a_refused_turn_is_left_out_from_then_on(everywhere, provider, how):
    filtered = Fault("status", 400, message="Input data may contain inappropriate content.")

    def lead(request):
        if "FORBIDDEN" not in request.text:
            return Reply("Fine.", thinking="Hm.")
        if not request.tool_results:
            return calls("look a", thinking="Hm.")
        return Reply("I", stop_reason="refusal") if how == "stop_reason" else Reply(fault=filtered)

    chat = everywhere.chat(provider)
    script(everywhere.model, lead=[lead])
    turns = [chat.ask(text) for text in ("My name is Marker.", "FORBIDDEN", "Something else", "And more")]

    assert [[each["code"] for each in turn.of("error")] for turn in turns] == [[], ["refusal"], [], []]
    sent = last_request(everywhere.model).text
    assert ("Marker" in sent, "these tools had been called: look" in sent) == (True, True)
    assert "FORBIDDEN" in [each["content"] for each in chat.transcript()["messages"]]


@pytest.mark.parametrize(
    ("status", "words", "models"),
    [(400, "Could not process image", 1), (413, "Too large", 1), (400, "No", 2), (500, "No", 2)],
)
def test_a_file_that_the_provider_rejects_is_left_out_and_earlier_ones_stay(everywhere, status, words, models):
    chat, model = everywhere.chat("anthropic"), everywhere.model

    def lead(request):
        return Reply(fault=Fault("status", status, message=words)) if "image/gif" in request.text else Reply("Fine.")

    script(model, lead=[lead])
    chat.ask("One", attachments=[upload(chat, image("png"), "good.png").json()["attachmentId"]])
    turn = chat.ask("请看这张图片", attachments=[upload(chat, image("gif"), "[bad](x).gif").json()["attachmentId"]])

    assert turn.text.startswith("（AI 模型无法读取 `[bad](x).gif`")
    assert (turn.text.endswith("Fine."), chat.ask("Three").text) == (True, "Fine.")
    assert "image/png" in last_request(model).text
    assert len({call.request.model for call in model.calls}) == models


@pytest.mark.chaos
def test_a_strict_server_behind_the_plain_openai_settings_teaches_its_rule_once(desk, model):
    stack = desk(OPENAI_BASE_URL=model.chat_url("kimi"), MOOT_MODEL_FALLBACK="openai:unlisted")
    script(model, lead=[calls("look a", thinking="Hm."), Reply("Done.", thinking="So.")])
    for chat in (stack.chat("desk"), stack.chat("desk")):
        chat.ask("Claude answers this")
        model.faults.append(Fault("status", 400, model="claude-sonnet-5-6"))
        assert chat.ask("And the other this").text == "Done."

    assert len(model.refusals) == 1
    model.refusals.clear()


def test_a_messages_server_that_wants_all_its_thinking_back_gets_it_after_a_compaction(everywhere, monkeypatch):
    def lead(request):
        calling = [each["content"] for each in request.messages if "tool_use" in {b["type"] for b in each["content"]}]
        if any(blocks[0]["type"] != "thinking" for blocks in calling):
            lost = "The `content[].thinking` in the thinking mode must be passed back to the API."
            return Reply(fault=Fault("status", 400, message=lost))
        return Reply("Done.", thinking="So.") if request.tool_results else calls("look a", thinking="Hm.")

    monkeypatch.setattr(ThinkingSigner, "verify", lambda *_: None)  # Such a server does not check its signatures.
    chat, model = everywhere.chat("wants-thinking"), everywhere.model
    script(model, lead=[lead], compaction=["A summary."])
    turns = [chat.ask(text) for text in ("A long story. " * 450, "Short.", "Another long one. " * 100, "And?")]

    assert ([turn.text for turn in turns], len(chat.events("compacted"))) == (["Done."] * 4, 1)
    assert [each["failure"] for each in chat.events("model_complete") if "failure" in each] == ["adapted"]


def test_the_openai_settings_and_two_names_are_all_that_a_consultation_needs(new_stack, model):
    stack = new_stack(start=False, teams=())
    lines = [f"OPENAI_BASE_URL={model.chat_url()}", f"OPENAI_API_KEY={model.api_key}"]
    (stack.folder / ".env").write_text(
        "\n".join([*lines, "MOOT_MODEL_SONNET=openai:big", "MOOT_MODEL_HAIKU=openai:small"])
    )
    model.script = consultant
    said = stack.start().moot("ask", "高才通B类需要什么条件？有类似的案例吗？")

    assert (said.stdout.startswith("你好"), "高才通B类" in said.stdout) == (True, True)
    assert said.stderr.count("finished after") == 2
    assert {call.request.model for call in model.calls} == {"big", "small"}
    assert "No model is set" not in stack.logs()
    assert "openai:big has no known price" in stack.moot("status").stdout


def test_refusals_that_keep_coming_leave_out_earlier_turns_until_they_stop(everywhere):
    chat = everywhere.chat("anthropic")
    script(everywhere.model, lead=["Fine."])
    for text in ("My name is Marker.", "POISON", "Harmless"):
        chat.ask(text)
    script(everywhere.model, lead=[lambda r: Reply(stop_reason="refusal") if "POISON" in r.text else "Fine."])

    assert [chat.ask("Hello").text for _ in range(5)] == ["", "", "", "", "Fine."]


def test_a_file_outlives_a_fallback_that_cannot_read_it_and_an_error_that_is_not_about_it(everywhere):
    chat, model = everywhere.chat("deepseek"), everywhere.model
    script(model)
    chat.ask("Look", attachments=[upload(chat, image("png"), "a.png").json()["attachmentId"]])
    model.faults.append(Fault("status", 400))
    chat.ask("And now?")

    assert ["image/png" in call.request.text for call in model.calls] == [False, False, True]
    assert chat.events("history_trimmed") == []


def test_an_error_that_speaks_of_files_is_not_blamed_on_one_that_was_never_sent(everywhere):
    script(everywhere.model)
    everywhere.model.faults.append(Fault("status", 400, message="The config file is broken"))
    turn = everywhere.chat("anthropic").ask("Hello")
    assert [each.get("failure") for each in turn.of("model_complete")] == ["rejected", None]


def test_turns_that_every_model_rejects_in_unknown_words_are_left_out_and_no_earlier_one_with_them(everywhere):
    rejection = Reply(fault=Fault("status", 400, message="Error 77"))
    script(everywhere.model, lead=[lambda request: rejection if "POISON" in request.text else "Fine."])
    chat = everywhere.chat("anthropic")
    answers = [chat.ask(text).text for text in ("My name is Marker.", *["POISON"] * 4, "Something else")]

    assert [each == "Fine." for each in answers] == [True, False, False, False, False, True]
    assert "Marker" in last_request(everywhere.model).text
