import json
import time

from PIL import Image

from tests.support.crew import at_rest, call, crew_chat, hire, mail_faults, of, script, views
from tests.support.model_server import Reply
from tests.support.stack import wait_until
from tests.support.workshop import decide

BEATING = "while :; do echo >> {}; sleep 0.05; done"


def stopped(file):
    """Whether the command that writes to this file has stopped doing so."""
    size = file.stat().st_size
    time.sleep(0.4)
    return file.stat().st_size == size


def test_a_background_command_reports_by_mail_and_ends_with_its_agent(stack, tmp_path):
    starting = [
        ("run_command", {"command": "until [ -e go ]; do sleep 0.05; done; echo '<built>'", "background": True}),
        ("run_command", {"command": BEATING.format("background"), "background": True}),
    ]
    ann = [Reply(calls=starting), "Started.", call("run_command", command=BEATING.format("foreground"))]

    def leader(seen):
        if "stop" in seen.said and not seen.has_called("terminate_agent"):
            return call("terminate_agent", agent="ann")
        return "Noted." if seen.calls else hire("Ann")

    script(stack.model, leader=leader, ann=ann)
    (chat := crew_chat(stack, tmp_path)).send("Go")
    chat.wait_for("task_end", timeout=90)
    (tmp_path / "go").touch()
    wait_until(lambda: (tmp_path / "foreground").exists() and (tmp_path / "background").exists())
    assert views(stack.model, "ann")[-1].contents("command") == ["[Exit status 0]\n<built>\n"]

    chat.cancel()
    wait_until(lambda: stopped(tmp_path / "foreground"), "a cancel to end the command")
    wait_until(lambda: not stopped(tmp_path / "background"), "the background command to go on")
    chat.ask("stop")
    wait_until(lambda: stopped(tmp_path / "background"), "the background command to end")
    assert mail_faults(at_rest(chat)) == []


def test_commands_lost_in_a_crash_are_unknown_and_repeating_one_needs_approval(stack, tmp_path):
    once = call("run_command", command=f"[ -e foreground ] || {BEATING.format('foreground')}")
    ann = [call("run_command", command=BEATING.format("background"), background=True), once, once]
    script(stack.model, leader=[hire("Ann")], ann=ann)
    (chat := crew_chat(stack, tmp_path)).send("Go")
    wait_until(lambda: (tmp_path / "foreground").exists() and (tmp_path / "background").exists(), timeout=90)
    stack.kill("workspace")

    request = chat.wait_for("approval_requested", repeat=True, timeout=90)
    chat.wait_for("run_suspended")
    chat.wait_for("user_message", messageSource="command")
    assert stopped(tmp_path / "foreground")
    assert stopped(tmp_path / "background")
    decide(chat, request)
    events = at_rest(chat)

    ann = views(stack.model, "ann")[-1]
    assert [each["code"] for each in of(events, "tool_error")] == ["unknown"]
    assert [text[:16] for text in ann.contents("command")] == ["[Outcome unknown"]
    assert ann.results[-1].strip() == "[Exit status 0]"


def test_an_image_reaches_the_model_and_a_refusal_is_a_clear_result(stack, tmp_path):
    (folder := tmp_path / "work").mkdir()
    (tmp_path / "private.txt").write_text("private")
    Image.new("RGB", (3000, 1000), "red").save(folder / "wide.png")
    reading = [("read_mediafile", {"path": "wide.png"})]
    reading += [("read_file", {"path": path}) for path in ("../private.txt", "missing.txt")]
    script(stack.model, leader=[hire("Ann")], ann=[Reply(calls=reading)])
    asked = stack.moot("ask", "Go", "--team", "guild", "--workspace", folder)

    assert set(asked.stdout.split()) == {"Done."}
    assert "[Ann (hand) to Leader: result]" in asked.stderr
    ann = views(stack.model, "ann")[-1]
    assert ann.results == [
        "wide.png, an image of 3000 x 1000 pixels, follows.",
        "../private.txt is outside the workspace. Use a path inside it.",
        "missing.txt: No such file or directory.",
    ]
    assert [block["type"] for block in ann.request.messages[-1]["content"]] == [*["tool_result"] * 3, "image"]


def test_agents_cannot_plant_a_git_hook(stack, tmp_path):
    (hooks := tmp_path / ".git/hooks").mkdir(parents=True)
    ann = [call("run_command", command="touch .git/hooks/a"), call("write_file", path=".git/hooks/b", content="")]
    script(stack.model, leader=[hire("Ann")], ann=ann)
    (chat := crew_chat(stack, tmp_path)).send("Go")
    chat.wait_for("task_end", timeout=90)
    at_rest(chat)
    assert ["read-only" in result.lower() for result in views(stack.model, "ann")[-1].results] == [True, True]
    assert list(hooks.iterdir()) == []


def test_without_a_sandbox_every_command_waits_for_approval(stack, tmp_path):
    stack.serve("workspace", "bare", env={"MOOT_SANDBOX": "off", "MOOT_WORKSPACE": tmp_path})
    stack.call("POST", "/v1/routes", json={"target": "workspace", "weights": {"bare": 1}})
    try:
        script(stack.model, leader=[hire("Ann")], ann=[call("run_command", command=f"touch {n}") for n in "ab"])
        talk = stack.popen("chat", "--team", "guild")
        for line, cue in (("Go", "/deny 1"), ("/deny 1", "/deny 2"), ("/approve 2", "approved")):
            assert list(tmp_path.iterdir()) == []
            print(line, file=talk.stdin, flush=True)
            assert any(cue in shown for shown in talk.stderr)
        talk.communicate()
        assert [file.name for file in tmp_path.iterdir()] == ["b"]

        given = json.dumps({"command": "touch c"})
        assert "needs the operator's approval" in stack.moot_error(
            "tool", "crew", "run_command", "--input=-", input=given
        )
    finally:
        stack.call("POST", "/v1/routes/rollback", json={"target": "workspace", "force": True})
