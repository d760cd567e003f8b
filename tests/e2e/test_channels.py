"""WhatsApp and WeChat, through the real services and stand-ins of the two platforms."""

import io
import re
import threading

import pytest
from PIL import Image

from moot_channels.checks import check_channels
from tests.support.channels import CHANNELS, chat_of, reply, settle, stack_with_channels, take_over
from tests.support.gateway import another_gateway, problem
from tests.support.model_server import Reply
from tests.support.record import files_holding
from tests.support.stack import Chat, wait_until
from tests.support.workshop import calls, labels, last_request, script

pytestmark = pytest.mark.xdist_group("channels")

DAY_S = 24 * 3600


@pytest.fixture(scope="module")
def _stack(tmp_path_factory):
    with stack_with_channels(tmp_path_factory.mktemp("channels"), MOOT_ACK_WAIT="1", MOOT_LOG_PARTITIONS="4") as stack:
        yield stack


@pytest.fixture
def stack(_stack):
    _stack.model.reset()
    script(_stack.model, lead=[lambda request: f"**Re:** {request.last_user_text.splitlines()[-1]}"])
    already = len(_stack.logs())
    yield _stack
    _stack.stop_extras()
    for each in _stack.apps.values():
        each.gateways = [_stack.url]
    print(logs := _stack.logs()[already:][-10_000:])
    assert 'File \\"' not in logs, "a service logged a traceback"
    assert [_stack.model.refusals, *(each.refusals for each in _stack.apps.values())] == [[], [], []]


@pytest.fixture(params=CHANNELS)
def app(stack, request):
    return stack.apps[request.param]


@pytest.fixture
def whatsapp(stack):
    return stack.apps["whatsapp"]


@pytest.fixture
def wechat(stack):
    return stack.apps["wechat"]


def greeted(stack, app, words="Hello out there", **options):
    """Somebody who has had the notice and an answer, and their conversation."""
    (person := app.person()).write(words, **options)
    person.sees(words)
    settle(chat := chat_of(stack, person))
    person.bubbles.clear()
    return person, chat


def picture(format):
    Image.effect_noise((40, 30), 50).save(file := io.BytesIO(), format)
    return file.getvalue()


def test_only_the_platform_can_verify_the_address_or_post_to_it(stack, whatsapp, wechat):
    def verify(name, **params):
        return stack.request("GET", f"/v1/channels/{name}", token=None, params=params)

    hub = {"hub.mode": "subscribe", "hub.challenge": "1158201444"}
    assert verify("whatsapp", **hub, **{"hub.verify_token": whatsapp.verify_token}).text == "1158201444"
    assert problem(verify("whatsapp", **hub, **{"hub.verify_token": "別的"})) == (403, "forbidden")
    echo, signed = wechat.seal("4431")
    assert verify("wechat", echostr=echo, **signed).text == "4431"
    assert problem(verify("wechat", echostr=echo)) == (403, "forbidden")
    assert problem(verify("telegram")) == (404, "not_found")

    before = stack.call("GET", "/v1/conversations")
    value = whatsapp.value(whatsapp.person(), whatsapp.text("Hi"))
    assert whatsapp.call_back(1, **whatsapp.webhook(value, secret="another")).result() == 403
    assert whatsapp.call_back(1, data=whatsapp.webhook(value)["data"]).result() == 403
    assert whatsapp.call_back(1, **whatsapp.webhook(value, phone_id="999")).result() == 200
    for forged in ({"token": "another"}, {"corp_id": "another"}):
        assert wechat.call_back(1, **wechat.callback(**forged)).result() == 403
    assert wechat.call_back(1, **wechat.callback() | {"data": b"<xml"}).result() == 422
    assert stack.call("GET", "/v1/conversations") == before


def test_a_client_gets_the_notice_then_a_labelled_answer_and_accepts_by_writing_again(stack, app):
    (person := app.person("陳小姐")).write("請問高才通幾時續簽？")
    person.sees("幾時續簽")
    styled = "*Re:*" if app.name == "whatsapp" else "Re:"
    assert re.fullmatch(
        f"與您對話的是 AI .*同意以上內容。\n\n【AI 生成】\n{re.escape(styled)} 請問.*", person.screen, re.S
    )
    assert len(person.bubbles) == {"whatsapp": 2, "wechat": 1}[app.name]
    settle(chat := chat_of(stack, person))
    contact = {"phone": f"+{person.id}"} if app.name == "whatsapp" else {"wechat": person.id}
    assert chat.events()[0]["metadata"] == {"channel": app.name, "name": "陳小姐", **contact}
    assert chat.events("notice_accepted") == []

    person.write("ok")
    assert person.sees(" ok").text.startswith("【AI 生成】")
    assert chat.events("notice_accepted")[0]["notice"].startswith("與您對話的是")
    assert person.screen.count("與您對話的是") == 1


def test_two_gateways_and_two_senders_take_a_repeat_once_and_keep_the_order(stack):
    second = another_gateway(stack)
    for app in stack.apps.values():
        person, chat = greeted(stack, app)
        app.gateways.append(second)
        take_over(chat)
        sent = person.write("Only once, please", wait=False)
        assert [each.result(60) for each in [app.repeat(sent) for _ in range(4)]] == [200] * 4
        assert [each["content"] for each in chat.events("user_message")][1:] == ["Only once, please"]
        app.outages = 1
        for text in (texts := [f"{number}: 2*1500 or 3*1200" for number in range(5)]):
            reply(chat, text)
        person.sees(texts[-1])
        settle(chat)
        assert person.screen == "\n\n".join(texts)


def test_a_batch_is_stored_whole_whatever_else_is_in_it(stack, whatsapp):
    ann, bob = whatsapp.person("Ann"), whatsapp.person("Bob")
    whatsapp.hides_number.add(bob.id)
    contents = [{"type": "text"}, {"type": "reaction", "reaction": {"emoji": "👍"}}, whatsapp.text("From Ann \0\ud800")]
    values = [*(whatsapp.value(ann, each) for each in contents), whatsapp.value(bob, whatsapp.text("From Bob"))]
    assert whatsapp.repeat(whatsapp.webhook(*values)).result(60) == 200
    assert [each["content"] for each in chat_of(stack, ann).events("user_message")] == ["From Ann \ufffd\ufffd"]
    assert chat_of(stack, bob).events()[0]["metadata"] == {"channel": "whatsapp", "name": "Bob"}
    bob.sees("From Bob")
    ann.sees("From Ann")


def test_words_that_both_scripts_share_are_answered_in_the_script_of_the_clients_number(stack, whatsapp):
    script(stack.model, lead=["收到"])
    (person := whatsapp.person()).write("高才通")
    person.sees("收到")
    assert "reads Traditional Chinese" in last_request(stack.model).last_user_text
    assert person.id.startswith("852")
    assert person.screen.startswith("與您對話的是")
    assert chat_of(stack, person).events("user_message")[0]["deviceInfo"] == {"app": "WhatsApp", "locale": "zh-Hant"}


def test_photos_and_pdfs_reach_the_model_and_the_client_is_told_what_does_not(stack, app):
    person, chat = greeted(stack, app, "你好，请问怎么申请")
    script(stack.model, lead=["收到"])
    for count, (format, name, block) in enumerate([("JPEG", None, "image"), ("PDF", "护照 副本.pdf", "document")], 1):
        person.send_file(picture(format), name)
        person.sees("收到", count)
        assert block in [each["type"] for each in last_request(stack.model).messages[-1]["content"]]
    files = [(file["name"], file["mediaType"]) for each in chat.events("user_message") for file in each["attachments"]]
    assert files == [("image", "image/jpeg"), ("护照 副本.pdf", "application/pdf")]

    person.send_file(b"PK\3\4", "简历.docx")
    person.sees("无法读取“简历.docx”")
    person.send_file(bytes(10_000_001), "扫描.pdf")
    person.sees("太大")
    person.send_voice()
    person.sees("无法读取语音")
    assert len(chat.events("user_message")) == 3
    take_over(chat)
    person.send_voice()
    assert re.fullmatch(r"\[(audio|voice)\]", chat.events("user_message")[-1]["content"])


def test_an_answer_that_a_person_cuts_short_is_not_sent(stack, whatsapp):
    person, chat = greeted(stack, whatsapp)
    script(stack.model, lead=[Reply(["Half a ", "thought"], hold=(hold := threading.Event()), hold_after=1)])
    person.write("And another thing")
    chat.wait_for("text", content=lambda text: "Half" in text)
    take_over(chat)
    hold.set()
    reply(chat, "This is Amy.")
    person.sees("Amy")
    assert person.screen == "This is Amy."


def test_an_approval_is_decided_by_a_button_or_by_the_very_next_reply(stack, app):
    person, chat = greeted(stack, app)

    def ask(label):
        script(stack.model, lead=[calls(f"subscribe {label}"), f"Settled {label}."])
        person.write("Sign me up, please")
        return person.sees(f'"{label}"')

    first = ask("one")
    person.press(first, "Approve")
    person.sees("Settled one.")
    ask("two")
    person.press(first, "Approve")
    person.sees("no longer open")
    script(stack.model, lead=["Anything else?"])
    person.write("yes")
    person.sees("Anything else?")
    ask("three")
    person.write("Yes!")
    person.sees("Settled three.")
    ask("four")
    person.write("不同意")
    person.sees("Settled four.")
    assert labels(chat) == ["one", "three"]
    assert [each["verdict"] for each in chat.events("approval_decided")] == ["approved", "approved", "denied"]


def test_a_flows_questions_are_answered_in_words_and_the_limits_hold(stack, whatsapp):
    whatsapp.gateways = [another_gateway(stack, MOOT_WHATSAPP_TEAM="flows", MOOT_MESSAGES_PER_MINUTE="4")]
    (person := whatsapp.person()).write("greet me")
    person.sees("Your name?")
    person.write("Ann")
    person.sees("Hello, Ann.")
    person.write("survey")
    assert "Pets: (Yes / No)\nDays: (Mon / Tue, …)" in person.sees("Tell us more.").text
    person.write("People: 1,200\npets：no\nDays: Mon, tue\nStops: []\nHome City: Leeds\nNote: 10:30")
    chat = chat_of(stack, person)
    answer = {"people": 1200, "pets": False, "days": ["Mon", "Tue"], "stops": [], "home": {"city": "Leeds"}}
    assert chat.events("wait_ended")[-1]["answer"] == answer | {"note": "10:30"}

    for _ in range(2):
        person.write("greet me once more")
    person.sees("Please wait a little")
    assert [each.get("refused") for each in chat.events("channel_received")] == [None] * 4 + ["rate_limited"] * 2
    assert [each["kind"] for each in chat.events("channel_notice")] == ["notice", "rate_limited"]
    assert len(chat.events("user_message")) == 3


def test_a_client_past_the_daily_spend_is_told_and_waits_in_the_inbox(stack, whatsapp):
    def waiting():
        items = stack.call("GET", "/v1/inbox")["unresolved"]
        return {each["seq"]: (each["kind"], each["text"]) for each in items if each["conversationId"] == chat.id}

    person, chat = greeted(stack, whatsapp)
    whatsapp.gateways = [another_gateway(stack, MOOT_DAILY_USD_PER_USER="0.000001")]
    person.write("One more question")
    person.send_file(picture("PDF"), "visa.pdf")
    person.sees("limit for today")
    assert [*waiting().values()] == [("over_limit", "One more question"), ("over_limit", "[visa.pdf]")]
    take_over(chat)
    person.write("Is anybody there")
    assert [each["content"] for each in chat.events("user_message")][1:] == ["Is anybody there"]
    search = {"q": "visa.pdf question"}
    wait_until(lambda: chat.id in str(stack.call("GET", "/v1/conversations", params=search)), "the search to find it")
    stack.call("POST", f"{chat.path}/dealt-with", json={"seqs": [*waiting()]})
    assert waiting() == {}


def test_wechats_sixth_reply_waits_for_the_client_and_staff_are_told(stack, wechat):
    person, chat = greeted(stack, wechat, "请详细介绍")
    sentences = [f"这是第{number}句话，请仔细阅读。" for number in range(330)]
    script(stack.model, lead=["".join(sentences)])
    person.write("请继续")
    assert chat.wait_for("delivery_failed")["code"] == "message_limit"
    assert [each.text.endswith("即可继续接收。）") for each in person.bubbles] == [False] * 4 + [True]
    assert all(len(each.text.encode()) > 1900 and each.text.startswith("【AI 生成】") for each in person.bubbles)
    take_over(chat)
    staffs = reply(chat, "我是顾问。")
    assert chat.wait_for("delivery_failed", messageSeq=staffs["seq"])["excerpt"] == "我是顾问。"
    assert chat.id in str(stack.call("GET", "/v1/inbox"))

    wechat.access_tokens.clear()
    person.write("好")
    assert person.sees("我是顾问").text == "我是顾问。"
    assert re.findall("这是第.*?阅读。", person.screen) == sentences


def test_outside_whatsapps_window_one_template_goes_or_else_staff_are_told(stack, whatsapp):
    (person := whatsapp.person()).write("你好，請問點樣申請？", ago_s=DAY_S + 60)
    person.sees("template zh_HK")
    take_over(chat := chat_of(stack, person))
    reply(chat, "早晨")
    person.write("在")
    person.sees("早晨")
    assert re.fullmatch("template zh_HK\n\n與您對話.*點樣申請？\n\n早晨", person.screen, re.S)
    assert chat.events("delivery_failed") == []

    whatsapp.template_is_paused = True
    (person := whatsapp.person()).write("How do I apply?", ago_s=DAY_S + 60)
    failure = (chat := chat_of(stack, person)).wait_for("delivery_failed")
    whatsapp.template_is_paused = False
    assert (failure["code"], failure["excerpt"]) == ("outside_window", "*Re:* How do I apply?")
    assert "The template is paused (132015)" in failure["reason"]
    take_over(chat)
    assert chat.wait_for("delivery_failed", messageSeq=reply(chat, "Morning")["seq"])["code"] == "outside_window"
    assert person.bubbles == []


def test_a_failure_that_the_platform_reports_later_is_recorded_and_a_late_reply_is_kept(stack, app):
    person, chat = greeted(stack, app)
    take_over(chat)
    person.blocks_the_firm = True
    blocked = chat.wait_for("delivery_failed", messageSeq=reply(chat, "Blocked")["seq"])
    assert (blocked["channel"], blocked["code"], blocked["excerpt"]) == (app.name, "undeliverable", "Blocked")
    person.blocks_the_firm, person.wrote_at = False, 0
    assert chat.wait_for("delivery_failed", messageSeq=reply(chat, "Late")["seq"])["code"] == "outside_window"
    person.write("Hello again")
    person.sees("Late")
    assert person.screen == "Late"


def test_wechats_old_messages_and_those_of_staff_in_wecom_are_not_answered(stack, wechat):
    old, served = wechat.person(), wechat.person()
    before = len(stack.call("GET", "/v1/conversations")["conversations"])
    wechat.add(old, wechat.text("From before Moot"), ago_s=DAY_S)
    for _ in range(4):
        wechat.add(served, wechat.text("Written in WeCom"), origin=5)
    greeted(stack, wechat)
    assert len(stack.call("GET", "/v1/conversations")["conversations"]) == before + 1
    assert "token" in wechat.pulls[-1]


def test_a_fork_sends_nothing_and_an_erased_client_starts_afresh(stack, whatsapp):
    person, chat = greeted(stack, whatsapp)
    sent = person.write("My secret is quince", ago_s=2)
    person.sees("quince")
    forked = stack.call("POST", f"{chat.path}/fork", json={"at": chat.events()[-1]["seq"]})
    assert "fork" in Chat(stack, forked["conversationId"], stack.token).ask("Said in a fork").text

    assert all(files_holding(secret, stack.data) for secret in ("quince", person.id))
    stack.moot("erase", chat.user, "--yes")
    assert whatsapp.repeat(sent).result(60) == 200
    assert [files_holding(secret, stack.data) for secret in ("quince", person.id)] == [[], []]
    person.write("I am back again")
    person.sees("I am back again")
    assert chat_of(stack, person).id != chat.id
    assert [each.text.split()[-1] for each in person.bubbles] == ["quince", "this.", "again"]


def test_the_client_has_each_message_in_order_though_the_sender_and_the_log_are_killed(stack):
    """The gateway's process hosts the sender. tests/chaos/test_channels.py kills every process."""
    pairs = [greeted(stack, app) for app in stack.apps.values()]
    for person, chat in pairs:
        take_over(chat)
        person.app.answers_to_lose = 1
        reply(chat, "First")
        reply(chat, "Second")
        person.sees("First")
    wait_until(lambda: pairs[0][1].events("delivery_accepted")[2:], "the status of the message whose answer is lost")
    stack.kill("gateway")
    stack.kill("nats")
    whatsapp_user, wechat_user = (person for person, _ in pairs)
    whatsapp_user.write("While you were down", wait=False)
    wechat_user.app.add(wechat_user, wechat_user.app.text("While you were down"))
    for person, chat in pairs:
        chat.wait_for("user_message", content="While you were down", timeout=90)
        reply(chat, "Third")
        person.sees("Third")
        # The kill may come just after WhatsApp took the second, which it then shows twice.
        again = "(Second\n\n)?" if person is whatsapp_user else ""
        assert re.fullmatch(f"First\n\nSecond\n\n{again}Third", person.screen)


async def test_the_doctor_tries_each_channels_credentials(whatsapp, wechat, monkeypatch):
    async def found(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        return [(each.status, each.detail) for each in (await check_channels([], 20)).checks]

    assert [status for status, _ in await found()] == ["not_set_up"] * 2
    assert all(
        status == "ok" and "Stand-in" in text for status, text in await found(**whatsapp.settings, **wechat.settings)
    )
    assert await found(MOOT_WHATSAPP_TOKEN="expired", MOOT_WECHAT_SECRET="wrong") == [
        ("failed", "WhatsApp is unavailable: Invalid OAuth access token (190)"),
        ("failed", "WeChat is unavailable: invalid credential (40001)"),
    ]
    assert await found(MOOT_WHATSAPP_APP_SECRET="", MOOT_WECHAT_AES_KEY="short") == [
        ("failed", "a channel is half set up: set MOOT_WHATSAPP_APP_SECRET"),
        ("failed", "MOOT_WECHAT_AES_KEY must be the EncodingAESKey, of 43 characters"),
    ]
