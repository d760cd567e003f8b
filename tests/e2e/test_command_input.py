"""What commands say when they cannot do what their arguments ask."""

import os

from tests.support.stack import TEAMS
from tests.support.workshop import script


def test_teams_that_a_running_stack_lacks_are_not_passed_over_in_silence(stack, tmp_path):
    script(stack.model, lead=["Hello."])
    done = stack.moot("ask", "--team", "workshop", "--teams", TEAMS / "workshop", "--teams", tmp_path, "Hi")

    [warning] = done.stderr.splitlines()
    assert f"was started without --teams {tmp_path.resolve()}: " in warning


def test_an_argument_that_is_not_utf_8_is_named_in_one_line(stack):
    sale = ("--product", os.fsdecode("咨询".encode("gbk")), "--amount", 1, "--currency", "usd")
    assert "is not UTF-8" in stack.moot_error("payments", "record", stack.chat().id, *sale)
