"""How answers are formatted and split for a chat app, and how replies to questions are read."""

from datetime import date
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, TypeAdapter

from moot_channels import questions
from moot_channels.formatting import as_chat_text, fitting_start


@pytest.mark.parametrize(
    ("markdown", "styled", "plain"),
    [
        ("## **Fees** due\n\nPay *now*.", "*Fees due*\n\nPay _now_.", "Fees due\n\nPay now."),
        ("请**尽快**申请，**注意：**这很重要", "请 *尽快* 申请，*注意：* 这很重要", "请尽快申请，注意：这很重要"),
        ("2*1500 or 3*1200, a_b_c", None, "2*1500 or 3*1200, a_b_c"),
        ("[Guide](https://a.example/x_y_z?q=1&r=2)", None, "Guide (https://a.example/x_y_z?q=1&r=2)"),
        ("<https://a.example> ![](https://b.example/i.png)", None, "https://a.example https://b.example/i.png"),
        ("3. one\n   - inner\n4. two", None, "3. one\n  • inner\n4. two"),
        ("|Plan|Fee|\n|-|-|\n|A|600|\n|B||", None, "• Plan: A; Fee: 600\n• Plan: B"),
        ("~~230~~ 600", "~230~ 600", "~~230~~ 600"),
        ('<a href="https://a.example">bank</a>', None, '＜a href="https://a.example">bank＜/a>'),
        ("---", None, ""),
    ],
)
def test_markdown_becomes_the_apps_own_text(markdown, styled, plain):
    assert (as_chat_text(markdown, True), as_chat_text(markdown, False)) == (styled or plain, plain)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text("ab 续签。\n😀", min_size=1, max_size=200), st.integers(4, 60))
def test_a_part_is_never_empty_or_too_long(text, room):
    taken = fitting_start(text, room, lambda part: len(part.encode()))
    assert 0 < len(text[:taken].encode()) <= room


def test_a_link_is_not_cut():
    assert fitting_start("付款：https://pay.example/" + "a" * 80, 90, len) == 3


class Pickup(BaseModel):
    day: date
    slot: Literal["am", "pm"] = "am"


@pytest.mark.parametrize(
    ("kind", "text", "answer"),
    [
        (bool, "好的。", True),
        (bool, "No", False),
        (bool, "yes, but why?", ValueError),
        (Literal["red", "green"], "２", "green"),
        (Literal[2, 5], "2", 2),
        (Literal[2, 5], "1", ValueError),
        (int, "１,５００", 1500),
        (int, "1,5", ValueError),
        (float, "nan", ValueError),
        (date, "tomorrow", ValueError),
        (list[int], "1、2", [1, 2]),
        (Pickup, "2031-03-04\nPM", {"day": "2031-03-04", "slot": "pm"}),
        (Pickup, "day：2031-03-04\nSlot:", {"day": "2031-03-04"}),
        (Pickup, "Slot: am", ValueError),
    ],
)
def test_a_reply_is_an_answer_only_if_it_plainly_fits(kind, text, answer):
    schema = TypeAdapter(kind).json_schema()
    try:
        found = questions.answer_in(text, schema)
    except ValueError:
        found = ValueError
    assert found == answer
