"""How often an answer is stored, and how a terminal reveals its pieces."""

import asyncio
import itertools
import sys
from unittest import mock

import pytest

from moot_agents.runs import guarding, streaming
from moot_agents.runs.hidden_text import Hidden
from moot_agents.runs.streaming import pause_s
from moot_cli.chat import views
from moot_cli.chat.reveal import Reveal
from moot_client import Answer

FAMILY, FLAG, ACCENTED = "👨\u200d👩\u200d👧", "🇭🇰", "e\u0301"


def writes_in(seconds, round_trip_s=0.001, streams=1):
    moments = itertools.accumulate(pause_s(writes, round_trip_s, streams) for writes in itertools.count(1))
    return 1 + len([*itertools.takewhile(lambda moment: moment < seconds, moments)])


def test_an_answer_begins_in_short_pieces_and_takes_few_writes_in_all():
    assert (writes_in(0.4), writes_in(10)) == (4, 24)
    assert writes_in(10, streams=300) == writes_in(10, streams=3000) == 10
    assert writes_in(10, round_trip_s=1) == 4


async def test_the_first_words_a_new_start_and_the_guards_of_a_whole_reply_wait_for_no_pause(monkeypatch):
    monkeypatch.setattr(streaming, "pause_s", lambda *_: 3600)
    monkeypatch.setattr(guarding.Judgement, "of_text", mock.AsyncMock(side_effect=lambda _, text: text.upper()))
    run, stored = mock.Mock(), asyncio.Queue()
    run.workplace.log.bus.spawn = asyncio.create_task
    run.team.guards_of.return_value = [mock.Mock(holds="sentence")]
    run.write = lambda _: stored.put(streamer.text())
    streamer = streaming.ReplyStreamer(run, Hidden(), 1)
    async with asyncio.timeout(60):
        streamer.hear("Hm. Let")
        assert await stored.get() == "HM. "
        streamer.start_again()
        streamer.hear("One. Two")
        assert await stored.get() == "ONE. "
        streamer.hear(". Three")
        assert (await streamer.guarded()).text == "ONE. TWO. THREE"


def test_a_piece_is_revealed_evenly_and_in_whole_characters():
    characters = [FAMILY, "港", FLAG, ACCENTED, "𠮷", "."]
    reveal = Reveal()
    reveal.add("First words", 10)
    assert reveal.due(10) == "First words"
    reveal.add("".join(characters), 10.4)
    assert [reveal.due(10.45 + step / 10) for step in range(7)] == [*characters, ""]


def test_a_long_silence_does_not_slow_the_next_piece():
    reveal = Reveal()
    reveal.add("a", 0)
    reveal.due(0)
    reveal.add("bcdef", 60)
    assert reveal.due(61.25) == "bcdef"


@pytest.fixture
def screen(capsys, monkeypatch):
    """Gives a function that shows events, half a second apart, and returns what they printed."""

    def make(is_terminal=True, term="xterm"):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
        monkeypatch.setenv("TERM", term)
        monkeypatch.setattr(views, "time", type("Clock", (), {"monotonic": lambda: answer_seq[0] / 2}))
        view, answer, answer_seq = views.TextView(), Answer(), [0]

        def show(*events):
            for event in events:
                answer_seq[0] += 1
                event = {"type": "text", "content": event} if isinstance(event, str) else event
                answer.add(event := {"seq": answer_seq[0], "runId": "r", "turnId": "r", **event})
                view.show(event, answer)
            return capsys.readouterr().out

        show.view = view
        return show

    return make


@pytest.mark.parametrize("plain", [{"is_terminal": False}, {"term": "dumb"}])
def test_a_pipe_and_a_plain_terminal_get_each_piece_at_once(screen, plain):
    assert screen(**plain)("One ", "two") == "One two"


def test_nothing_lags_behind_a_remark_or_the_end(screen):
    show = screen()
    assert show("One ", "two ") == "One "
    assert show({"type": "tool_status", "message": "Looking"}) == "two "
    assert show("three") == ""
    show.view.close()
    assert show() == "three\n"


def test_what_was_withdrawn_before_it_was_revealed_is_never_printed(screen):
    show = screen()
    assert show("One ", "wrong", {"type": "text_retracted", "fromSeq": 2}, "two") == "One "
    show.view.close()
    assert show() == "two\n"
