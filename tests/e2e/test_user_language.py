"""A user is answered in their own script, and is told what became of their files."""

import io

import pytest
from PIL import Image

from moot_search.language import detect_language, language_of_locale
from tests.support.model_server import Fault, Reply
from tests.support.workshop import last_request, script

TRADITIONAL = {"locale": "zh-Hant"}


def without_model(stack):
    stack.model.script = lambda _: Reply(fault=Fault("status", 401))


@pytest.mark.parametrize(
    ("text", "locale", "language"),
    [
        ("高才通", "zh-HK", "zh-Hant"),
        ("高才通", "zh_TW", "zh-Hant"),
        ("高才通", "zh-Hans-HK", "zh-Hans"),
        ("高才通", "fr", "zh-Hans"),
        ("高才通的条件", "zh-Hant", "zh-Hans"),
        ("TTPS?", "zh-Hant", "zh-Hant"),
        ("", "zh-CN", "zh-Hans"),
        ("WHAT IS TTPS", "zh-Hant", "en"),
        ("fees", "zh-Hant", "en"),
    ],
)
def test_the_locale_settles_only_what_the_message_leaves_open(text, locale, language):
    assert detect_language(text, language_of_locale(locale) or "en") == language


def test_a_model_is_told_the_script_only_when_the_message_does_not_show_it(stack):
    script(stack.model)

    def is_told(chat, text, **fields):
        chat.ask(text, **fields)
        return "Traditional Chinese" in str(last_request(stack.model).messages[-1])

    assert is_told(stack.chat("workshop"), "高才通", deviceInfo=TRADITIONAL)
    chat = stack.chat("workshop")
    told = [is_told(chat, text) for text in ("高才通", "申請條件是甚麼", "高才通", "What are the fees?")]
    assert told == [False, False, True, False]


def test_a_reference_answer_is_in_the_pages_script(stack):
    without_model(stack)
    turn = stack.chat("consulting").ask("高才通", deviceInfo=TRADITIONAL)
    assert (turn.end["source"], detect_language(turn.text)) == ("reference", "zh-Hant")


@pytest.mark.parametrize(("team", "words"), [("consulting", ""), ("consulting", "高才通"), ("workshop", "")])
def test_with_no_model_a_file_is_acknowledged_by_name(stack, team, words):
    without_model(stack)
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
    chat = stack.chat(team)
    path, named = f"{chat.path}/attachments", {"name": "學位.png"}
    file = stack.call("POST", path, token=chat.token, params=named, content=picture.getvalue())
    turn = chat.ask(words, attachments=[file["attachmentId"]], deviceInfo=TRADITIONAL)
    assert turn.text.startswith("已收到並儲存 `學位.png`")
    assert turn.text.count("學位.png") == 1
    assert ("immd.gov.hk" in turn.text) == bool(words)
