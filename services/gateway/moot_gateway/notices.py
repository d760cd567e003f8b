"""What the gateway itself says to a user, in their language."""

from moot_log.state import State


def notice(state: State, key: str, **fields: str) -> str:
    # Imported here, because the language tables are large and most gateways never say a word.
    from moot_agents.phrases import phrase
    from moot_search.language import detect_language

    return phrase(key, detect_language(state.language_sample), **fields)
