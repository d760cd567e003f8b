"""A service's diagnostics: one line a record, naming the conversation, and holding no content and no secret."""

import atexit
import contextlib
import json
import logging
import os
import queue
import re
import sys
import threading
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from moot_bus.errors import Unavailable
from moot_bus.service_settings import ServiceSettings

conversation: ContextVar[str | None] = ContextVar("conversation", default=None)
"""The conversation that this task works for. A record may name one itself, with `extra={"conversation_id": ...}`."""

origin: tuple[str, str] | None = None
"""The service and release that this process logs as."""

_SECRET_SETTING = re.compile("KEY|TOKEN|SECRET|PASSWORD|WEBHOOK")
_SECRET_SHAPES = (r"moot_(?:[ct]_)?[0-9a-f]{48}", r"(?<=://)[^/@\s]+(?=@)", r"(?<=Bearer )\S+")


def configure(service: str, release: str) -> None:
    global origin
    origin, settings = (service, release), ServiceSettings.read()
    as_json = settings.log_format == "json" if settings.log_format else not sys.stderr.isatty()
    handler = _Writer()
    handler.setFormatter(_Lines(service, release, as_json=as_json))
    # Libraries stay at warning: below it they log requests whole.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("moot").setLevel((settings.log_level or "info").upper())
    logging.captureWarnings(True)


class _Lines(logging.Formatter):
    def __init__(self, service: str, release: str, *, as_json: bool) -> None:
        super().__init__()
        self._origin, self._as_json = {"service": service, "release": release}, as_json
        self._error_messages = ServiceSettings.read().log_error_messages
        secrets = [value for name, value in os.environ.items() if _SECRET_SETTING.search(name) and len(value) >= 8]
        self._secrets = re.compile("|".join([*map(re.escape, sorted(secrets, key=len, reverse=True)), *_SECRET_SHAPES]))

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        # asyncio goes on to quote the failed task, with its exception's message.
        message = record.getMessage().partition("\n")[0] if record.name == "asyncio" else record.getMessage()
        fields: dict[str, Any] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            **self._origin,
            "message": self._secrets.sub("***", message),
            "conversationId": getattr(record, "conversation_id", None) or conversation.get(),
            **getattr(record, "fields", {}),
            "error": error and self._secrets.sub("***", self._describe(error)),
        }
        fields = {name: value for name, value in fields.items() if value is not None}
        if self._as_json:
            return json.dumps(fields, default=str)
        at, level, service, _, message = (fields.pop(name) for name in ("at", "level", *self._origin, "message"))
        trace = fields.pop("error", "").splitlines()
        line = " ".join([at[11:19], service, level, message, *(f"{name}={value}" for name, value in fields.items())])
        return "\n".join(each if each.isprintable() else ascii(each) for each in (line, *trace))

    def _describe(self, error: BaseException) -> str:
        """Where it was raised. Its message may quote what a user or a model wrote, so that is left out unless asked."""
        if self._error_messages:
            return "".join(traceback.format_exception(error)).rstrip()
        said = f": {error}" if isinstance(error, Unavailable) else ""
        within = [*getattr(error, "exceptions", ()), *filter(None, [error.__cause__])]
        frames = "".join(traceback.format_tb(error.__traceback__))
        return "\n".join([*map(self._describe, within), f"{frames}{type(error).__name__}{said}"])


class _Writer(logging.Handler):
    """Writes from a thread, and drops lines rather than stall the service when nobody reads them."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: queue.Queue[str | None] = queue.Queue(10_000)
        self._thread = threading.Thread(target=self._write, name="log", daemon=True)
        self._thread.start()
        atexit.register(self._finish)

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._lines.put_nowait(self.format(record))
        except queue.Full:
            pass
        except Exception:
            self.handleError(record)

    def _write(self) -> None:
        while (line := self._lines.get()) is not None:
            with contextlib.suppress(OSError):
                os.write(2, f"{line}\n".encode(errors="backslashreplace"))

    def _finish(self) -> None:
        with contextlib.suppress(queue.Full):
            self._lines.put_nowait(None)
        self._thread.join(0.5)
