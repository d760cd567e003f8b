"""How a model call can fail, and what is worth doing next, such as adapting to the server's dialect.

The errors' wording comes from documentation, source code and bug reports, and much of it is unconfirmed. So one that is
not recognised counts as `rejected` or `transient`, by its status.
"""

import functools
import json
import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from moot_agents.models.providers import Dialect
from moot_agents.phrases import packaged
from moot_contracts.base import Json
from moot_contracts.text import clean

Failure = Literal[
    "transient",  # Try again, a few times.
    "rate_limited",  # Wait in the queue.
    "adapted",  # The server named something that it does not take. Try again without it.
    "no_room",  # Thinking used up `max_tokens`. Try again with more.
    "too_long",  # Shorten the history.
    "attachment",  # Go on without the file.
    "refused",  # The provider's filter stopped it. End the turn.
    "rejected",  # This and the next two: try another model.
    "unknown_model",
    "over_quota",
    "invalid_key",  # This and the next two: try another provider.
    "forbidden",
    "billing",
]

FATAL: tuple[Failure, ...] = ("invalid_key", "forbidden", "billing")
"""They hold for every model of the provider, until the operator acts."""
LASTING: tuple[Failure, ...] = ("rejected", "unknown_model", "over_quota")
"""Asking this model again would fail in the same way."""
RECOVERED: tuple[Failure, ...] = ("rate_limited", "adapted", "no_room", "attachment")
"""Moot deals with these by itself, and tries the same model again."""

_BY_STATUS: dict[int, Failure] = {
    401: "invalid_key",
    402: "billing",
    403: "forbidden",
    404: "unknown_model",
    413: "too_long",
    451: "forbidden",
}
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "validationexception": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "throttlingexception": 429,
}
_WINDOW = re.compile(
    r"(?:tokens > |\+ \d+ > |context (?:length|window|size)(?: is| of)?(?: only)? \(?|n_ctx |length should be \[1, |"
    r"token limit ?: ?|configured limit of |tokens allowed \(?|maximum prompt length is |\(TPM\): Limit )"
    r"(\d[\d,]{2,10})",
    re.IGNORECASE,
)
_WAIT_IN_WORDS = re.compile(r"(?:try again|retry) (?:in|after) ((?:[\d.]+ ?(?:ms|[hms])[a-z]* ?)+)", re.IGNORECASE)
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}

_MOST_TOKENS = re.compile(
    r"max_(?:completion_)?tokens.{0,80}?(?:at most |\[1, ?|\d+ > |or equal to `?|must be <= ?|model limit of )(\d{3,7})"
)
_MISSING = re.compile(r"(reasoning_content|thinking).{0,80}(missing|passed back|requires)|missing.{0,20}reasoning")
_UNWANTED = re.compile(
    r"unsupported|not supported|not permitted|not allowed|unknown|unrecognized|unexpected|additional"
)


class ModelFailed(Exception):
    def __init__(self, failure: Failure, detail: str, retry_after_s: float = 0) -> None:
        super().__init__(clean(detail[:500]))
        self.failure, self.retry_after_s = failure, retry_after_s
        self.status: int | None = None
        self.without_files = failure
        """What it is instead of `attachment`, if the request had none."""
        self.requests_per_minute: float | None = None
        """The limit that was met, if the provider named it."""


def failure_of(status: int, message: str, headers: Mapping[str, str]) -> ModelFailed:
    usual = _BY_STATUS.get(status, "transient" if status >= 500 or status in (408, 409) else "rejected")
    fitting = [failure for failure, statuses, words in _rules() if status in statuses and words.search(message[:2000])]
    failure = next(iter(fitting), usual)
    if failure == "rate_limited" and headers.get("x-should-retry") == "false":
        failure = "over_quota"
    failed = ModelFailed(failure, f"HTTP {status}: {message}", _retry_after_s(headers, message))
    failed.status = status
    failed.without_files = next((each for each in fitting if each != "attachment"), usual)
    for limit, left in (
        ("anthropic-ratelimit-requests-limit", "anthropic-ratelimit-requests-remaining"),
        ("x-ratelimit-limit-requests", "x-ratelimit-remaining-requests"),
    ):
        if headers.get(left) == "0":
            failed.requests_per_minute = _positive(headers.get(limit)) or None
    return failed


def failure_in_response(status: int, body: bytes, headers: Mapping[str, str]) -> ModelFailed:
    text = body[:20_000].decode(errors="replace")
    try:
        words = _words(json.loads(text))
    except (ValueError, RecursionError):
        words = " ".join(re.sub(r"<[^<>]*>", " ", text).split())
    # Bedrock names the kind of error in a header.
    kind = headers.get("x-amzn-errortype", "").partition(":")[0]
    return failure_of(status, f"{words} ({kind})" if kind else words, headers)


def failure_in_stream(error: Any) -> ModelFailed:
    """An error that came after the status 200."""
    fields = error if isinstance(error, dict) else {}
    named = (_STATUS_OF_TYPE.get(str(each).lower(), each) for each in map(fields.get, ("status_code", "code", "type")))
    status = next((each for each in named if type(each) is int and 400 <= each < 600), 500)
    return failure_of(status, _words(error), {})


def window_in(detail: str) -> int | None:
    """The size of the context window, if an error about a prompt that is too long gives it."""
    return int(found[1].replace(",", "")) or None if (found := _WINDOW.search(detail)) else None


def _words(error: Any) -> str:
    """The message of an error in any provider's shape, with its type and code."""
    if isinstance(error, list) and error:
        error = error[0]
    if isinstance(error, dict) and error.get("error"):
        error = error["error"]
    if not isinstance(error, dict):
        return str(error)
    # A router passes on the words of the provider behind it.
    behind = [each.get(key) for key in ("raw", "error_code") for each in _objects(error, "metadata", "details")]
    message = ": ".join(str(each) for each in (error.get("message") or error.get("detail"), *behind) if each)
    if not message:
        return json.dumps(error, ensure_ascii=False)
    labels = [str(error[key]) for key in ("type", "status") if error.get(key)]
    labels += [f"{key} {error[key]}" for key in ("code", "param", "n_ctx") if error.get(key) not in (None, "", *labels)]
    return f"{message[:380]} ({', '.join(labels)})" if labels else message


def _objects(error: dict[str, Any], *keys: str) -> list[dict[str, Any]]:
    return [each for each in map(error.get, keys) if isinstance(each, dict)]


def _retry_after_s(headers: Mapping[str, str], message: str) -> float:
    asked = headers.get("retry-after", "")
    if seconds := _positive(headers.get("retry-after-ms")) / 1000 or _positive(asked):
        return seconds
    try:
        return max(0, parsedate_to_datetime(asked).timestamp() - time.time())
    except (ValueError, OverflowError):
        told = _WAIT_IN_WORDS.search(message)
        parts = re.findall(r"([\d.]+) ?(ms|[hms])", told[1].lower()) if told else []
        return sum(_positive(count) * _SECONDS_IN[unit] for count, unit in parts)


def _positive(text: str | None) -> float:
    try:
        return number if 0 < (number := float(text or 0)) < math.inf else 0
    except ValueError:
        return 0


@functools.cache
def _rules() -> list[tuple[Failure, Any, re.Pattern[str]]]:
    rules = packaged(__package__, "failures.yaml")
    # YAML folds a line's end into a space.
    return [
        (rule["failure"], rule.get("statuses", range(400, 501)), re.compile(rule["words"].replace("| ", "|"), re.I))
        for rule in rules
    ]


def adapt(dialect: Dialect, request: Json, error: str) -> Json:
    """The changes to a dialect that drop what this error rejects. None is made twice, so adapting comes to an end."""
    wanted = _wanted(dialect, request, error.lower())
    return {key: value for key, value in wanted.items() if getattr(dialect, key) != value}


def _wanted(dialect: Dialect, request: Json, error: str) -> Json:
    if (most := _MOST_TOKENS.search(error)) and int(most[1]) < request["max_tokens"]:
        return {"most_tokens": int(most[1])}
    if "max_completion_tokens" in error and _UNWANTED.search(error):
        return {"max_tokens_field": "max_completion_tokens" if re.search(r"\bmax_tokens", error) else "max_tokens"}
    if _MISSING.search(error) and "signature" not in error:
        return {"reasoning": "required"}
    if "effort" in error and "'none'" in error and "tools" in error and "tools" in request:
        return {"effort_field": "reasoning_effort", "effort_with_tools": "none"}
    if "effort" in error or "does not support thinking" in error:
        return {"effort_field": None}
    if re.search(r"reasoning|extra_content", error) and _UNWANTED.search(error):
        return {"reasoning": "never"}
    asked = request.get("output_config", {})
    if "format" in asked and re.search(
        r"response_format|json[_ ](schema|object|mode)|output.{0,8}format|structured", error
    ):
        return {"json_mode": "object" if dialect.json_mode == "schema" else "prompt"}
    if "output_config" in error and asked:
        return {"effort_field": None, "json_mode": "prompt"}
    if re.search("stream_options|include_usage", error):
        return {"stream_usage": False}
    if re.search(r"only supports? stream|non-streaming|stream must be", error):
        return {"always_stream": True}
    return {}
