"""What a channel says by itself."""

from moot_agents.phrases import sentences_of

say = sentences_of(__package__)
"""From a key of wording.yaml, the language, and the sentence's fields."""
