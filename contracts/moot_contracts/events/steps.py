"""Steps of a run: model calls, tool calls, and other work that must not repeat."""

from typing import Any, Literal

from pydantic import Field

from moot_contracts.base import Contract, Json
from moot_contracts.events.envelope import Event
from moot_contracts.events.turns import Attachment

ToolFailure = Literal["failed", "invalid", "not_run", "denied", "pending", "cancelled", "timeout", "unknown"]


class TokenUsage(Contract):
    input_tokens: int = 0
    """As the model counts them: without the cached ones."""
    output_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_write_tokens + self.cache_read_tokens


class ModelStart(Event):
    """A model call begins, and its worst case is reserved."""

    type: Literal["model_start"] = "model_start"
    step: str
    round: int | None = None
    """Absent for a call outside the agent's own history, such as a summary."""
    agent_name: str
    model: str
    prefix: str
    """A hash of the model, system prompt and tools, to which thinking blocks are bound."""
    max_tokens: int
    reserved_usd: float
    estimated_input_tokens: int
    input_price: float
    """US$ per million tokens, so that anyone can settle a call that was cut off."""
    output_price: float


class ModelComplete(Event):
    """A model call ends, and its reservation is settled."""

    type: Literal["model_complete"] = "model_complete"
    step: str
    agent_name: str
    model: str
    status: Literal["completed", "failed", "interrupted"]
    content: list[Json] = Field(default_factory=list)
    """The reply's blocks, as the Messages API has them."""
    stop_reason: str | None = None
    usage: TokenUsage = Field(default_factory=TokenUsage)
    cost_usd: float = 0
    estimated: bool = False
    """The model did not report what this call used."""
    duration_ms: int = 0
    failure: str | None = None
    """Its kind, such as `transient`, `rate_limited`, `too_long`, `rejected`, `invalid_key` or `billing`."""
    detail: str | None = None
    """The provider's own words."""
    provider: str | None = None
    """Absent: `anthropic`."""
    fallback_from: str | None = None
    """The agent's own model, if this call went to another."""


class ModelQueued(Event):
    """The run waits for its provider to take another call. `model_admitted` or the run's end follows."""

    type: Literal["model_queued"] = "model_queued"
    message: str
    """For the user, in their language."""


class ModelAdmitted(Event):
    """The run's wait is over."""

    type: Literal["model_admitted"] = "model_admitted"


class Usage(Event):
    """What a model call used, and the turn's cost so far."""

    type: Literal["usage"] = "usage"
    usage: TokenUsage
    total_cost_usd: float
    agent_name: str
    estimated: bool = False


class ToolStart(Event):
    """A tool begins to run."""

    type: Literal["tool_start"] = "tool_start"
    tool_name: str
    tool_use_id: str
    input: Json
    idempotent: bool


class ToolStatus(Event):
    """A running tool's progress."""

    type: Literal["tool_status"] = "tool_status"
    tool_use_id: str
    message: str


class ToolComplete(Event):
    """A tool's result."""

    type: Literal["tool_complete"] = "tool_complete"
    tool_name: str
    tool_use_id: str
    duration_ms: int
    output: str
    """What the model is sent."""
    output_blob: str | None = None
    """The whole result, if `output` had to be cut or is the tool's short form of it."""
    attachments: list[Attachment] | None = None
    """Images that the model is sent with it."""


class ToolError(Event):
    """A tool call's outcome when it has no result."""

    type: Literal["tool_error"] = "tool_error"
    tool_name: str
    tool_use_id: str
    duration_ms: int
    code: ToolFailure
    message: str


class StepComplete(Event):
    """The value of any other step."""

    type: Literal["step_complete"] = "step_complete"
    step: str
    value: Any = None


class ActionComplete(Event):
    """The user ran a tool as a form. The team is told with their next message."""

    type: Literal["action_complete"] = "action_complete"
    tool_name: str
    input: Json
    output: Any = None
    release: str | None = None
