import asyncio
import json
import os
import pty
import select
import signal
import threading

import pytest

from moot_agents.replay import request_of
from moot_log.store import Store
from tests.support import crew
from tests.support.checker import Witnessed, violations
from tests.support.crew import FILES_AFTER, FILES_BEFORE, FIRST, SECOND, at_rest, call, hire, of, script, views
from tests.support.model_server import Reply
from tests.support.stack import alive, wait_until


@pytest.fixture
def folder(tmp_path):
    for name, data in FILES_BEFORE.items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def kill_everything(stack):
    pids = [stack.process.pid, *{each["pid"] for each in stack.status()["processes"]}]
    for how in (signal.SIGSTOP, signal.SIGKILL):
        for pid in reversed(pids):
            os.kill(pid, how)
    stack.stop()
    wait_until(lambda: not any(map(alive, pids)), "every process to end")
    stack.start()


@pytest.mark.timeout(300)
@pytest.mark.parametrize("killed", [False, True], ids=["undisturbed", "every process killed halfway"])
def test_two_agents_change_files_and_ask_questions_while_the_user_speaks(stack, folder, killed):
    crew.greeter(stack.model, halfway := threading.Event())
    chat = crew.crew_chat(stack, folder, "crew")
    sent = [chat.send(FIRST)]
    wait_until(lambda: any(seen.has_called("edit_file") for seen in views(stack.model, "ada")), "Ada to pause")
    sent.append(chat.send(SECOND))
    assert chat.answer(sent[1]).text.endswith(("They are at work.", "All done."))
    wait_until(lambda: any(s.contents("message") and s.has_called("edit_file") for s in views(stack.model, "ben")))
    assert not (folder / "greeting.txt").exists()
    if killed:
        kill_everything(stack)
    halfway.set()
    events = at_rest(chat)

    assert files_in(folder) == FILES_AFTER
    assert crew.mail_faults(events) == []
    assert (
        violations([Witnessed(events, [each["messageId"] for each in of(events, "user_message")])], stack.model) == []
    )
    assert of(events, "tool_error") == []
    assert len(of(events, "model_complete", status="interrupted")) >= 2 * killed
    for agent in ("leader", "ada", "ben"):
        mail = [m for m in of(events, "user_message", recipientId=agent) if m["mailType"] != "answer"]
        assert [each["id"] for each in views(stack.model, agent)[-1].mail] == [each["messageId"] for each in mail]
    leader = views(stack.model, "leader")[-1]
    assert leader.contents("progress") == ["Asking Ben."]
    assert leader.contents("question") == ["What is the status <now>?"]
    assert "It says: Hello, Moot" in leader.contents("result")
    assert [each["content"] for each in chat.transcript()["messages"] if each["role"] == "user"] == [FIRST, SECOND]
    for seen in views(stack.model, "ada"):
        assert {"ask_master", "ask_other_agent", "answer_other_agent"} <= set(seen.request.tools)
        assert "create_agent" not in seen.request.tools


def test_the_terminal_shows_bubbles_and_a_panel_and_the_export_has_each_agent(stack, folder):
    crew.greeter(stack.model)
    shown = stack.moot("chat", "--team", "crew", "--workspace", folder, input=f"{FIRST}\n{SECOND}\n")

    assert files_in(folder) == FILES_AFTER
    assert "[Ben (engineer) to Leader: question]\n| What is the status <now>?\n" in shown.stdout
    assert "[Leader]\n| All done.\n" in shown.stdout
    assert "<mail" not in shown.stdout + shown.stderr
    conversation = shown.stderr.split()[1].rstrip(".")
    report = json.loads(stack.moot("export", "--agents", "--conversation", conversation).stdout)
    ben, ada = report["agents"]
    assert (ben["agentId"], ada["roleId"], ada["output"]) == ("ben", "engineer", "It says: Hello, Moot")
    assert (ada["statistics"]["rounds"], ada["statistics"]["toolCalls"]) == (4, 3)
    assert [each["role"] for each in ada["conversation"]] == ["mail", *["assistant", "tool"] * 3, "assistant"]
    panel = [line.split() for line in shown.stderr.splitlines()]
    assert ada["statistics"]["costUsd"] > 0
    assert ["Ada", "engineer", "idle", f"${ada['statistics']['costUsd']:.4f}"] in panel


def test_on_a_terminal_the_panel_is_live_and_ctrl_c_stops_the_agents(stack, folder):
    script(stack.model, leader=[hire("Ann")], ann=[call("run_command", command="sleep 60")])
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    chat = stack.popen("chat", "--team", "guild", "--workspace", folder, env={"TERM": "xterm"}, **streams)
    screen = bytearray()

    def shows(text):
        while select.select([ours], [], [], 0)[0]:
            screen.extend(piece := os.read(ours, 65536))
            if b"\x1b[6n" in piece:  # a terminal is asked where its cursor is
                os.write(ours, b"\x1b[1;1R")
        return text.encode() in screen

    try:
        for wanted, keys in (("AGENT", b"Go\r"), ("sleep 60", b"\x03"), ("[Unfinished: cancelled]", b"\x04")):
            wait_until(lambda: shows(wanted), lambda: f"{wanted} in {screen[-2000:]}")  # noqa: B023
            os.write(ours, keys)
        wait_until(lambda: shows("") and chat.poll() is not None, "the chat to end")
    finally:
        os.close(ours)
        os.close(theirs)
    assert chat.returncode == 0


def test_a_users_role_and_a_created_one_can_be_hired_with_no_more_tools_than_the_team_allows(stack, tmp_path):
    (tmp_path / "style.md").write_text("Be brief.")
    text = "---\r\nname: Fact Checker\r\ndescription: Checks: facts\r\ntools: read_file, extract_webpage\r\n"
    (role := tmp_path / "checker.md").write_text(f"{text}include: style.md\r\n---\r\nYou check.\r\n", "utf-8-sig")
    (bad := tmp_path / "bad.md").write_text("---\ndescription: Bad\ntools: read_fil\n---\nYou fail.")
    assert "bad.md:3: a role cannot have the tool read_fil: did you mean read_file?" in stack.moot_error(
        "role", "add", bad
    )
    stack.moot("role", "add", role)
    listed = {(each["source"], each["name"]) for each in stack.moot_json("role", "list")}
    assert {("user", "fact-checker"), ("crew", "researcher"), ("crew", "reviewer"), ("crew", "writer")} <= listed

    poet = {"name": "poet", "description": "Rhymes.", "prompt": "You rhyme."}
    making = Reply(calls=[("create_role", poet | {"tools": tools}) for tools in (["create_agent"], ["write_file"])])
    hiring = [hire("Ann", role="fact-checker"), hire("Bo", role="poet"), hire("Cy", role="cook"), call("list_roles")]
    script(stack.model, leader=[making, *hiring])
    (chat := crew.crew_chat(stack)).send("Go")
    events = at_rest(chat)
    stack.moot("role", "remove", "Fact Checker", "--yes")

    ann, bo = (views(stack.model, name)[0].request for name in ("ann", "bo"))
    assert (ann.system, ann.tools[:-3]) == ("Keep the rules.\n\nYou check.\n\nBe brief.", ["read_file"])
    assert (bo.system, bo.tools[:-3]) == ("Keep the rules.\n\nYou rhyme.", ["write_file"])
    results = views(stack.model, "leader")[-1].results
    assert "A role cannot have create_agent" in results[0]
    assert "The roles are: hand, fact-checker, poet." in results[4]
    assert [each["name"] for each in json.loads(results[5])["roles"]] == ["hand", "fact-checker", "poet"]
    assert list((stack.data / "roles").iterdir()) == []

    async def stored():
        async with stack.bus() as bus:
            seq = of(events, "model_start", agentName="poet")[0]["seq"]
            return await request_of(Store(bus), chat.id, seq), await bus.table("teams").rows()

    replayed, shared = asyncio.run(stored())
    assert replayed["system"] == bo.body["system"]
    assert not any(b"You rhyme." in value for value in shared.values()), "an erasure would leave it behind"
