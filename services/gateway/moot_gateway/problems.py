"""Every failure leaves the gateway as `application/problem+json`, with a stable code."""

import math
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import Response

from moot_bus.errors import MootError, Refused, Unavailable, UnreadableEvent
from moot_contracts.base import describe
from moot_contracts.http import Problem
from moot_contracts.text import clean

MEDIA_TYPE = "application/problem+json"

_STATUS_OF_REFUSAL = {
    "not_found": 404,
    "unknown_team": 404,
    "unknown_tool": 404,
    "unknown_action": 404,
    "forbidden": 403,
    "conflict": 409,
    "cursor_expired": 410,
    "too_large": 413,
    "tool_failed": 424,
    "storage_full": 503,
}
_ROUTER_ERRORS = {
    400: ("invalid_json", "The body is not valid JSON."),
    404: ("not_found", "There is nothing at this path. /openapi.json lists the routes."),
    405: ("method_not_allowed", "This path does not take this method."),
}


class HttpProblem(HTTPException):
    """Raise one from any route. `detail` is one line that names the cause and the fix."""

    def __init__(self, status: int, code: str, detail: str, retry_after_s: float | None = None) -> None:
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        if status == 503 or retry_after_s is not None:
            headers["Retry-After"] = str(max(1, math.ceil(retry_after_s or 1)))
        super().__init__(status, detail, headers)
        self.code = code

    def body(self) -> Problem:
        title = HTTPStatus(self.status_code).phrase
        return Problem(status=self.status_code, code=self.code, title=title, detail=clean(self.detail))


EXPECTED = (HTTPException, RequestValidationError, ValidationError, MootError, ClientDisconnect)


def as_problem(error: Exception) -> HttpProblem:
    match error:
        case HttpProblem():
            return error
        case HTTPException():
            code, detail = _ROUTER_ERRORS.get(error.status_code, ("refused", error.detail))
            problem = HttpProblem(error.status_code, code, detail)
            problem.headers = error.headers
            return problem
        case RequestValidationError():
            return _invalid([{**fault, "loc": fault["loc"][1:] or fault["loc"]} for fault in error.errors()[:10]])
        case ValidationError():
            return _invalid(error.errors()[:10])
        case Refused():
            return HttpProblem(_STATUS_OF_REFUSAL.get(error.code, 422), error.code, str(error))
        case Unavailable():
            return HttpProblem(503, "unavailable", f"{error}. Try again.")
        case UnreadableEvent():
            return HttpProblem(409, "unreadable_event", str(error))
        case MootError():
            return HttpProblem(422, "refused", str(error))
        case ClientDisconnect():
            return HttpProblem(400, "incomplete_body", "The connection closed before the body ended.")
    return internal_error()


def internal_error() -> HttpProblem:
    return HttpProblem(500, "internal_error", "The gateway failed. Its diagnostics have the cause.")


async def respond(_: HTTPConnection, error: Exception) -> Response:
    problem = as_problem(error) if isinstance(error, EXPECTED) else internal_error()
    return Response(problem.body().encode(), problem.status_code, problem.headers, MEDIA_TYPE)


def _invalid(faults: Sequence[Mapping[str, Any]]) -> HttpProblem:
    first = faults[0]
    if first["type"] == "json_invalid" and first["loc"]:
        cause = f"{first['ctx']['error']} at character {first['loc'][-1]}"
        return HttpProblem(400, "invalid_json", f"The body is not valid JSON: {cause}.")
    if first["type"] == "string_too_long" and first["loc"][-1:] == ("content",):
        limit = first["ctx"]["max_length"]
        return HttpProblem(413, "too_large", f"The message is over {limit:,} characters: send it in parts.")
    detail = "; ".join(describe(fault["loc"], fault["msg"]) for fault in faults)
    return HttpProblem(422, "invalid_request", detail[:1000])
