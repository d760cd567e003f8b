"""A test of a flow. Run `moot team new desk --mode python`, save this beside that folder, and run pytest."""

from moot_agents.testing import call, trial


def test_a_return():
    with trial("desk") as desk:
        read = {"triage": [{"number": "A101", "reason": "too small"}]}
        step = desk.ask("A101 is too small", read, metadata={"orders": ["A101"]})
        assert step.question["question"] == "Which day suits you?"

        step = desk.answer(step, {"day": "2030-01-07"})
        assert (step.text, step.waiting) == ("Booked: A101-0107.", True)

        # The customer can talk while the flow waits.
        clerk = [call("remind", about="Pack it.", days=2), "I will."]
        assert desk.ask("Remind me to pack", {"clerk": clerk}, after=step).text == "I will."
        step = desk.skip(step, "3d", {"clerk": ["Please pack it."]})
        assert step.text == "Please pack it.\n\nYour parcel has not reached us yet."

        # Over US$100, a guard asks the operator.
        step = desk.signal(step, "delivered", {"damaged": False}, approve=True)
        assert (step.tools, step.output) == (["refund"], {"status": "refunded", "usd": 480})

        step = desk.ask("A101 is too small", read, metadata={"orders": ["A100"]})
        assert step.text == "I cannot find A101 among your orders."
