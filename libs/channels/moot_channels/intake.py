"""Storing what a channel brings, under the same limits as the page's messages. It runs in the gateway."""

import asyncio
import contextlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import cast, get_args
from weakref import WeakValueDictionary

from moot_bus.errors import MootError, Refused, Unavailable
from moot_channels.adapter import Callback, Channel, Inbound, Incoming, Receipt
from moot_channels.ledger import Ledger
from moot_channels.ledgers import Ledgers
from moot_channels.outcomes import record_outcome
from moot_channels.replies import reply_in, take_reply
from moot_channels.wording import say
from moot_contracts.base import now
from moot_contracts.events import Attachment, ChannelNotice, ChannelReceived, Event, NoticeAccepted, UserMessage
from moot_contracts.events.channels import LIMITS
from moot_contracts.http import MAX_MESSAGE_CHARS
from moot_contracts.subjects import key_of
from moot_gateway import attachments, chat
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem
from moot_gateway.tokens import Caller
from moot_log.conversation import Conversation
from moot_log.decisions.messages import accept_message
from moot_log.draft import Draft, Rule
from moot_search.language import Language, detect_language

logger = logging.getLogger("moot.channels")

_ANSWER_WITHIN_S = 4.5
"""WeCom waits five seconds."""
_CATCH_UP_S, _FIRST_RETRY_S = 300, 2
_PEOPLE_AT_ONCE = 8
_FILE_PATIENCE = timedelta(minutes=10)
_SAY_AGAIN_AFTER = timedelta(minutes=1)
_FILE_FAULTS = ("unsupported_file", "too_large", "encrypted_file")
_LANGUAGES = get_args(Language)


@dataclass
class _Admitted:
    """A message, once its limits are checked and its file is fetched."""

    message: Incoming
    conversation_id: str
    id: str
    files: list[Attachment] = field(default_factory=list)
    file_name: str = ""
    refused: str | None = None


class Intake:
    def __init__(self, gateway: Gateway, channel: Channel) -> None:
        self._gateway, self._channel = gateway, channel
        self._ledgers = Ledgers(gateway.log, channel)
        self._inbound = Inbound(self._store, gateway.bus.table("channels"))
        self._missed = asyncio.Event()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def verify(self, callback: Callback) -> str:
        return await self._channel.verify(callback, self._inbound)

    async def receive(self, callback: Callback) -> None:
        """Returns once all is stored. Work that takes too long goes on, and the platform is asked to call again."""

        async def work() -> Exception | None:
            try:
                await self._channel.receive(callback, self._inbound)
            except (MootError, HttpProblem) as error:
                if getattr(error, "code", None) not in ("forbidden", "invalid_request"):
                    self._complain(error)
                    self._missed.set()
                return error
            return None

        done, _ = await asyncio.wait([self._gateway.bus.spawn(work())], timeout=_ANSWER_WITHIN_S)
        if not done:
            raise HttpProblem(503, "unavailable", "This is still being stored. Send the same request again.")
        if error := done.pop().result():
            raise error

    async def keep_up(self) -> None:
        """Fetch what a lost callback announced: at the start, after a failure, and now and then."""
        await self._ledgers.start()
        pause_s = _FIRST_RETRY_S
        while True:
            self._missed.clear()
            try:
                await self._channel.catch_up(self._inbound)
            except Exception as error:
                self._complain(error)
                await asyncio.sleep(pause_s)
                pause_s = min(2 * pause_s, _CATCH_UP_S)
                continue
            pause_s = _FIRST_RETRY_S
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._missed.wait(), _CATCH_UP_S)
                await asyncio.sleep(pause_s)

    def _complain(self, error: Exception) -> None:
        if isinstance(error, MootError | HttpProblem):
            logger.warning("messages from %s cannot be stored yet: %s", self._channel.title, error)
        else:
            logger.error("messages from %s cannot be stored", self._channel.title, exc_info=error)

    async def _store(self, items: Sequence[Incoming | Receipt]) -> None:
        """Each person's in order. One person's trouble holds back nobody else."""
        by_person: dict[str, list[Incoming | Receipt]] = {}
        for item in items:
            by_person.setdefault(item.contact_id if isinstance(item, Receipt) else item.contact.id, []).append(item)
        room = asyncio.Semaphore(_PEOPLE_AT_ONCE)

        async def store(contact_id: str, theirs: list[Incoming | Receipt]) -> None:
            # Or "What is this?" would overtake the photo before it, which takes longer to store.
            async with self._locks.setdefault(contact_id, asyncio.Lock()), room:
                for item in theirs:
                    await (self._take_receipt(item) if isinstance(item, Receipt) else self._take_message(item))

        for error in await asyncio.gather(*map(store, by_person, by_person.values()), return_exceptions=True):
            if error:
                raise error

    async def _take_receipt(self, receipt: Receipt) -> None:
        def rule(ledger: Ledger, draft: Draft) -> None:
            known = (id for id, each in ledger.deliveries.items() if each.platform_id == receipt.platform_id)
            delivery_id = receipt.delivery_id or next(known, "")
            record_outcome(self._channel, delivery_id, receipt.failure or receipt.platform_id, ledger, draft)

        conversation_id, _ = await self._ledgers.find(receipt.contact_id)
        async with self._gateway.log.open(conversation_id) as conversation:
            if conversation.state.seq:
                await self._ledgers.write(conversation, rule, self._write)

    async def _take_message(self, message: Incoming) -> None:
        gateway, channel, contact = self._gateway, self._channel, message.contact
        gateway.check_room()
        conversation_id, erased_at = await self._ledgers.find(contact.id)
        if erased_at and message.sent_at < erased_at.replace(microsecond=0):
            return  # A repeat must not bring back what was erased.
        user_id = self._ledgers.user_id(contact.id)
        if not await gateway.log.last_position(conversation_id):
            if message.is_backlog:
                return
            # As a service, which may vouch for the metadata and use a private team.
            caller = Caller(role="service", user_id=user_id, teams=[channel.team])
            metadata = {"channel": channel.name, **await channel.describe(contact)}
            await chat.create(gateway, caller, channel.team, metadata=metadata, known_id=conversation_id)
        # The platform's own id can hold the phone number.
        admitted = _Admitted(message, conversation_id, f"msg_{key_of(message.id)}")
        async with gateway.log.open(conversation_id) as conversation:
            if admitted.id in (await self._ledgers.read(conversation)).received:
                return
            await self._admit(admitted, conversation, user_id)
            is_first = not conversation.state.message_seqs
            events = await self._ledgers.write(conversation, partial(self._record, admitted), self._write)
        if is_first and (first := next((each for each in events if isinstance(each, UserMessage)), None)):
            with contextlib.suppress(Unavailable, Refused):
                await gateway.directory.set_title(user_id, conversation_id, first.content or admitted.file_name)

    async def _write(self, conversation: Conversation, rule: Rule) -> list[Event]:
        return await self._gateway.write(conversation, lambda draft, _: rule(draft))

    async def _admit(self, admitted: _Admitted, conversation: Conversation, user_id: str) -> None:
        gateway, message, handover = self._gateway, admitted.message, conversation.state.handover
        admitted.refused = message.unsupported and "unsupported"
        admitted.file_name = message.file.name if message.file else ""
        try:
            await gateway.limits.messages.take(user_id)
            if not (handover and handover.taken_by):
                await gateway.spending.check(user_id)
            if message.file:
                await gateway.limits.uploads.take(user_id)
                data, admitted.file_name = await self._channel.download(message.file, attachments.MAX_BYTES)
                admitted.files = [await gateway.attachments.add(conversation.id, admitted.file_name, data)]
        except (HttpProblem, Refused) as error:
            if error.code == "storage_full" or getattr(error, "status_code", 0) >= 500:
                raise
            admitted.refused = error.code if error.code in (*LIMITS, *_FILE_FAULTS) else "damaged_file"
        except Unavailable as error:
            # A file that never comes must not hold back all that they write after it.
            if error.service != self._channel.title or now() - message.sent_at < _FILE_PATIENCE:
                raise
            admitted.refused = "damaged_file"

    def _record(self, admitted: _Admitted, ledger: Ledger, draft: Draft) -> None:
        """One commit: that the message came, what the user is told of it, and what it does."""
        if admitted.id in ledger.received:
            return
        message, refused, state = admitted.message, admitted.refused, draft.state
        text, language = message.text.strip()[:MAX_MESSAGE_CHARS], _language(message, ledger)
        reply = None if refused else reply_in(message, ledger, state)
        if message.button is not None and not (reply or refused):
            refused = "no_longer_open"
        is_dropped = refused in (*LIMITS, "no_longer_open")
        if not text and (is_dropped or (refused and state.handover)):
            text = f"[{message.unsupported or admitted.file_name or 'file'}]"  # So that staff see that it came.
        draft.add(
            ChannelReceived(
                channel=self._channel.name,
                message_id=admitted.id,
                contact_id=message.contact.id,
                reply_to=message.contact.address,
                sent_at=(sent_at := min(message.sent_at, now())),
                window_ends_at=sent_at + ledger.rules.window,
                most_replies=ledger.rules.messages,
                language=language,
                refused=refused,
                content=text if is_dropped else None,
            ),
            *self._notices(ledger, language),
        )
        if refused:
            told = say(refused, language, name=admitted.file_name[:100] or say("file", language))
            last = ledger.notices.get(refused)
            if not (last and last.content == told and now() - last.at < _SAY_AGAIN_AFTER):
                draft.add(ChannelNotice(channel=self._channel.name, kind=refused, content=told))
        release = self._gateway.bus.routes.release("coordinator", admitted.conversation_id, state.team)
        if reply:
            take_reply(draft, reply, release)
        elif (text or admitted.files) and not is_dropped:
            device = {"app": self._channel.title, "locale": language}
            said = UserMessage(message_id=admitted.id, content=text, attachments=admitted.files, device_info=device)
            accept_message(draft, said, release)

    def _notices(self, ledger: Ledger, language: str) -> list[Event]:
        """The firm's notice goes first, and again when it has changed. The next message accepts it."""
        own = self._gateway.presentation.site.notice
        texts = {each: own.get(each) or next(iter(own.values()), None) or say("notice", each) for each in _LANGUAGES}
        last = ledger.notices.get("notice")
        if last is None or last.content not in texts.values():
            return [ChannelNotice(channel=self._channel.name, kind="notice", content=texts[language])]
        has_gone = any(
            last.seq in each.start.message_seqs and each.platform_id and not each.has_failed
            for each in ledger.deliveries.values()
        )
        return [NoticeAccepted(notice=last.content)] if has_gone and ledger.accepted_notice != last.content else []


def _language(message: Incoming, ledger: Ledger) -> Language:
    """An "ok", a number or a button does not change it."""
    text, usual = message.text, cast(Language, ledger.language if ledger.latest else message.contact.language)
    is_short = text.isascii() and len(text.split()) <= 2
    return usual if message.button is not None or (ledger.latest and is_short) else detect_language(text, usual)
