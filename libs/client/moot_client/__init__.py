"""A client of Moot's gateway."""

from moot_client.answer import Answer
from moot_client.blocking import ask
from moot_client.client import Client
from moot_client.conversation import Conversation
from moot_client.errors import ApiError, ClientError, TurnFailed, Unreachable

__all__ = ["Answer", "ApiError", "Client", "ClientError", "Conversation", "TurnFailed", "Unreachable", "ask"]
