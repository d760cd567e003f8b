"""Having the office's model call one tool, and repeat its result."""

import json


def order(tool, **given):
    return "Call " + json.dumps([tool, given])


def result_of(chat, tool, **given):
    turn = chat.ask(order(tool, **given))
    assert turn.of("tool_error") == []
    return json.loads(turn.text)


def error_of(chat, tool, **given):
    turn = chat.ask(order(tool, **given))
    assert turn.of("tool_error"), turn.text
    return turn.text
