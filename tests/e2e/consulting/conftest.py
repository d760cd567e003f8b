import json

import pytest

from tests.support.consulting.office import open_office
from tests.support.consulting.stand_in import consultant
from tests.support.model_requests import joined_text
from tests.support.model_server import ModelServer, Reply
from tests.support.stack import TEAMS
from tests.support.whatsapp_server import WhatsAppServer


@pytest.fixture(scope="package")
def _premises(tmp_path_factory):
    model = ModelServer().start()
    folder, env = tmp_path_factory.mktemp("office"), {"MOOT_RETRY_BACKOFF": "0.01"}
    env["MOOT_FIRM_BOOKING_URL"] = "https://firm.example/book"
    try:
        with (
            WhatsAppServer() as whatsapp,
            open_office(folder, model.url, model.api_key, env | whatsapp.settings, TEAMS / "workshop") as office,
        ):
            office.model, office.whatsapp, whatsapp.gateways = model, whatsapp, [office.stack.url]
            yield office
    finally:
        model.stop()


@pytest.fixture
def office(_premises):
    """A firm with everything set up. Its model also obeys a message from `tool_calls.order`."""
    office, already = _premises, len(_premises.stack.logs())
    office.model.reset()
    office.model.script = _obedient
    office.stripe.reset()
    yield office
    office.inbox.down.clear()
    office.inbox.refusing.clear()
    print(office.stack.logs()[already:])
    assert (office.model.refusals, office.model.script_errors) == ([], [])


def _obedient(request):
    texts = (part.block.get("text", "") for part in reversed(request.prompt) if part.role == "user")
    message = next(text for text in texts if text and not text.startswith("<context"))
    if not message.startswith("Call "):
        return consultant(request)
    if request.tool_results:
        return Reply(joined_text(request.tool_results[0]["content"]))
    return Reply(calls=[tuple(json.loads(message.removeprefix("Call ")))])
