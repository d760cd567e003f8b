"""How a model call can fail, and what is worth doing next."""

from collections.abc import Mapping
from typing import Any, Literal

Failure = Literal["transient", "rejected", "invalid_key", "forbidden", "billing"]
"""Try a `transient` one again, and another model after a `rejected` one. The rest need the operator."""

FATAL: tuple[Failure, ...] = ("invalid_key", "forbidden", "billing")

_LONGEST_WAIT_S = 10
_BY_STATUS: dict[int, Failure] = {401: "invalid_key", 402: "billing", 403: "forbidden", 451: "forbidden"}
_STATUS_OF = {"invalid_request_error": 400, "authentication_error": 401, "billing_error": 402, "permission_error": 403}


class ModelFailed(Exception):
    def __init__(self, failure: Failure, detail: str, retry_after_s: float = 0) -> None:
        super().__init__(detail[:500])
        self.failure, self.retry_after_s = failure, retry_after_s


def failure_of(status: int, message: str, headers: Mapping[str, str]) -> ModelFailed:
    failure = _BY_STATUS.get(status, "transient" if status >= 500 or status in (408, 409, 429) else "rejected")
    if status == 400 and "credit balance" in message:
        failure = "billing"
    elif status == 400 and "unsupported countries" in message:
        failure = "forbidden"
    try:
        asked = float(headers.get("retry-after", 0))
    except ValueError:
        asked = 0
    return ModelFailed(failure, f"HTTP {status}: {message}", min(asked, _LONGEST_WAIT_S) if asked > 0 else 0)


def failure_in_stream(error: Any) -> ModelFailed:
    kind = error.get("type") if isinstance(error, dict) else None
    return failure_of(_STATUS_OF.get(str(kind), 500), f"in the stream: {error}", {})
