"""What a plug-in builds on: a section of team.yaml, and functions for tools that record an effect."""

import unicodedata
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel, ConfigDict

from moot_agents.tools.context import ToolContext
from moot_agents.tools.definition import ToolFailed
from moot_contracts.events import Event, StepComplete, UserMessage, WaitEnded, parse_event

if TYPE_CHECKING:
    from moot_log.draft import Draft


class TeamSection(BaseModel):
    """The base of an entry point in `moot.sections`, whose name is the key in team.yaml. Each field needs a default."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    def with_settings(self) -> Self:
        """A copy in which the operator's settings override team.yaml. Raises MootError."""
        return self

    def describe(self) -> str:
        """What a model is told, as the kind of context that has the section's name."""
        return ""


class NoSection:
    """In place of `firm` where no plug-in adds that section: every field is unset."""

    def __getattr__(self, _: str) -> None:
        return None


def require_conversation(ctx: ToolContext) -> None:
    if not ctx.conversation_id:
        raise ToolFailed("It works only in a conversation.")


async def require_own_words(ctx: ToolContext, quoted: str) -> None:
    """For consent. Refuses words that only somebody else wrote and, in a turn of another's, all but the user's."""
    from moot_log.decisions.authors import other_than_user
    from moot_log.state import State
    from moot_log.store import Store
    from moot_log.transcript import as_written

    def plain(text: str) -> str:
        return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))

    if ctx.sandbox:
        return
    authors: set[str | None] = set()
    store = Store(await ctx.runtime.connect())
    state = State(created_by=(await store.first_event(ctx.conversation_id)).get("createdBy"))
    async for record in store.read(ctx.conversation_id):
        match event := parse_event(record) if record["type"] in ("user_message", "wait_ended") else None:
            case UserMessage(message_source="user", content=said) | WaitEnded(outcome="answered", answer=said):
                if plain(quoted) and plain(quoted) in plain(as_written(said)):
                    authors.add(state.stranger(other_than_user(event, ctx.user_id)))
    if None not in authors and (by := ctx.by or next(iter(authors), None)):
        raise ToolFailed(f"That was written by {by}, and only the user can agree. Ask the user.")


async def record_once(ctx: ToolContext, event: Event) -> None:
    """A call that is run again after a crash finds its own mark, stored with the event, and adds nothing."""
    event.by = event.by or ctx.by
    step = f"effect:{ctx.idempotency_key}"

    def add(draft: "Draft") -> None:
        if (turn := draft.state.turn_of(ctx.runtime.run.id if ctx.runtime.run else None)) is None:
            draft.add(event)
        elif step not in turn.own_run.steps:
            draft.add(event, StepComplete(step=step), run_id=turn.id)

    await ctx.runtime.write(add)
