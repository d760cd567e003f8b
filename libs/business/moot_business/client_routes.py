"""The routes of a client's record, and of the reminders that clients ask for."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from moot_business import clients, reminders
from moot_business.clients import NewClientChange, NewClientNote
from moot_business.contracts import ClientNames, ClientRecord, Reminders
from moot_business.records import read_records
from moot_contracts.base import new_id
from moot_contracts.events import ClientNoted, Event
from moot_gateway.access import Anyone, Shared, Staff
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem
from moot_gateway.tokens import Caller

router = APIRouter()

UserId = Annotated[str, Path(alias="userId", min_length=1)]
_CLIENT = "/clients/{userId:path}"


@router.get("/client-names")
async def name_clients(
    gateway: Shared, caller: Staff, user_ids: Annotated[list[str], Query(alias="userId", max_length=100)]
) -> ClientNames:
    return ClientNames(names=await clients.read_names(gateway.bus, user_ids, caller.teams))


@router.get(_CLIENT, response_model_exclude_none=True)
async def read_client(user_id: UserId, gateway: Shared, caller: Staff) -> ClientRecord:
    return await clients.read_client(gateway.log, user_id, caller.teams)


@router.patch(_CLIENT, response_model_exclude_none=True)
async def change_client(user_id: UserId, body: NewClientChange, gateway: Shared, caller: Staff) -> ClientRecord:
    """Correct the name or a contact, or set the lead's owner, status or next date."""
    event = await clients.changed_event(gateway.log, user_id, body, caller.teams)
    return await _file(gateway, caller, user_id, body.team, event)


@router.post(f"{_CLIENT}/notes", status_code=201, response_model_exclude_none=True)
async def add_note(user_id: UserId, body: NewClientNote, gateway: Shared, caller: Staff) -> ClientRecord:
    """Only staff see it."""
    event = ClientNoted(note_id=body.note_id or new_id("note"), text=body.text)
    return await _file(gateway, caller, user_id, body.team, event)


@router.delete(_CLIENT + "/notes/{noteId}", response_model_exclude_none=True)
async def remove_note(
    user_id: UserId, note_id: Annotated[str, Path(alias="noteId")], gateway: Shared, caller: Staff
) -> ClientRecord:
    """One of the caller's own. The log keeps its text."""
    notes = (await read_records(gateway.bus, ["note"], [user_id], caller.teams))[user_id].notes
    if not (note := next((each for each in notes if (each.note_id, each.by) == (note_id, caller.name)), None)):
        raise HttpProblem(404, "not_found", "You have no such note on this client. Only its author can remove one.")
    return await _file(gateway, caller, user_id, note.team, ClientNoted(note_id=note_id, text=""))


async def _file(gateway: Gateway, caller: Caller, user_id: str, team: str | None, event: Event) -> ClientRecord:
    gateway.check_room()
    event.by = caller.name
    async with gateway.open(caller, await clients.where_to_file(gateway.log, user_id, team, caller.teams)) as found:
        await gateway.write(found, lambda draft, _: draft.add(event))
    return await clients.read_client(gateway.log, user_id, caller.teams)


@router.get("/conversations/{id}/reminders", response_model_exclude_none=True)
async def list_reminders(id: str, gateway: Shared, caller: Anyone) -> Reminders:
    """Those that this conversation's user has waiting with its team, in any conversation."""
    async with gateway.open(caller, id) as conversation:
        user_id, team = conversation.state.user_id, conversation.state.team
    found = await reminders.scheduled_reminders(gateway.log, user_id, team)
    return Reminders(reminders=[each.model_copy(update={"by": None}) for each in found])
