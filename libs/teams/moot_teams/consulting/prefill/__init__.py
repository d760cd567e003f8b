"""Plain facts in a client's message, read with no model. The form offers them, for the client to confirm.

The patterns read the first 2,000 characters, miss many wordings, and have met only model-written messages. They skip
what is about someone else, denied, planned or asked. An amount with no currency is offered as Hong Kong dollars.
"""

from .cues import load_cues
from .reading import Reading, read_message

__all__ = ["Reading", "load_cues", "read_message"]
