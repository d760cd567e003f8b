"""Whatever somebody else does in a user's conversation says who, and is not taken for the user's own."""

from tests.support.gateway import named_token
from tests.support.model_server import Reply
from tests.support.stack import Chat
from tests.support.workshop import calls, last_request, outcomes, script


def authors(chat):
    return {each["type"]: each.get("by") for each in chat.events()}


def test_an_admins_message_is_marked_in_the_log_the_transcript_and_the_models_request(stack):
    script(stack.model)
    (chat := stack.chat("workshop")).ask("Mine")
    assert {each.get("by") for each in chat.events()} == {None}
    Chat(stack, chat.id, stack.token).ask("Theirs")
    for token in (stack.token, chat.token):
        messages = stack.call("GET", chat.path, token=token)["messages"]
        assert [(each["content"], each.get("by")) for each in messages if each["role"] == "user"] == [
            ("Mine", None),
            ("Theirs", "operator"),
        ]
    assert [each.get("by") for each in chat.customer_events("user_message")] == [None, "operator"]
    said = [block["text"] for each in last_request(stack.model).messages for block in each["content"]]
    assert "Mine" in said
    assert said[-1].startswith('[Sent by "operator", who is not the user.')


def test_everything_that_an_application_or_staff_does_names_them(stack):
    app, staff = named_token(stack, "service", teams=["workshop"]), named_token(stack, "staff")
    made = stack.call("POST", "/v1/conversations", token=app["token"], json={"team": "workshop", "userId": "relayed"})
    chat = Chat(stack, made["conversationId"], app["token"])
    script(stack.model, lead=[calls("subscribe news"), "Done."])
    chat.send("Sign them up")
    chat.wait_for("run_suspended")
    steps = [
        (app, "cancel", None, "cancel_requested"),
        (app, "notice", {"notice": "Read this."}, "notice_accepted"),
        (app, "actions/look", {"label": "a"}, "action_complete"),
        (app, "signals/paid", {}, "signal_received"),
        (app, "handover", None, "handover_requested"),
        (staff, "handover/take", None, "handover_taken"),
        (staff, "handover/messages", {"content": "Hello."}, "human_message"),
        (staff, "handover/return", None, "handover_ended"),
    ]
    for who, path, body, _ in steps:
        stack.call("POST", f"{chat.path}/{path}", token=who["token"], json=body)
    expected = {type: who["name"] for who, _, _, type in steps}
    expected |= dict.fromkeys(("conversation_created", "user_message", "approval_decided"), app["name"])
    assert {type: authors(chat)[type] for type in expected} == expected


def test_only_the_user_can_agree_to_be_contacted(stack):
    def lead(consent):
        asked = [("record_lead", {"consent": consent, "phone": "5123 4567"})]
        replies = iter([Reply(calls=asked), Reply("Done.")])
        stack.model.script = lambda _: next(replies)

    chat = stack.chat("consulting")
    for speaker, text, consent, outcome in [
        (Chat(stack, chat.id, stack.token), "Yes, call me on 5123 4567", "Yes, call me", "failed"),
        (chat, "What was that?", "yes call me", "failed"),
        (chat, "Fine, ring me.", "Fine, ring me", "complete"),
    ]:
        lead(consent)
        assert outcomes(speaker.ask(text)) == [("record_lead", outcome)]
    assert [each["consent"] for each in chat.events("lead_recorded")] == ["Fine, ring me"]


def test_the_application_that_made_a_conversation_relays_its_users_words_and_consent(stack):
    app = named_token(stack, "service", teams=["consulting"])
    body = {"team": "consulting", "userId": f"of_{app['name']}"}
    made = stack.call("POST", "/v1/conversations", token=app["token"], json=body)
    replies = iter([Reply(calls=[("record_lead", {"consent": "Ring me", "phone": "5123 4567"})]), Reply("Done.")])
    chat, stack.model.script = Chat(stack, made["conversationId"], app["token"]), lambda _: next(replies)
    assert outcomes(chat.ask("Ring me on 5123 4567")) == [("record_lead", "complete")]
    assert "who is not the user" not in str(stack.model.calls[-1].request.messages)
    assert authors(chat)["user_message"] == app["name"]


def test_memory_says_what_an_admin_gave_and_the_log_what_an_admin_deleted(stack):
    chat, stack.model.script = stack.chat("consulting"), lambda _: Reply("Noted.")
    stack.call("POST", f"{chat.path}/actions/assess_eligibility", json={"age": 61})
    assert {each["by"] for each in stack.call("GET", "/v1/memory", token=chat.token)["facts"]} == {"operator"}
    chat.ask("What do you know of me?")
    assert "age (from operator, not from the user): 61" in str(stack.model.calls[-1].request.messages)
    stack.call("DELETE", "/v1/memory", params={"userId": chat.user, "key": "age"})
    [forgotten] = chat.events("facts_forgotten")
    assert (forgotten["by"], "age" in forgotten["keys"]) == ("operator", True)
