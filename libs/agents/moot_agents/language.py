"""The language in which a conversation's user is answered."""

from moot_agents.phrases import notice
from moot_log.state import State
from moot_search.language import Language, detect_language, language_of_locale


def user_language(state: State) -> Language:
    """That of their latest message. Where it does not tell, their page's, and then the script that they used before."""
    page = language_of_locale(str((state.device or {}).get("locale", "")))
    return detect_language(state.language_sample, page or detect_language(state.chinese_sample))


def language_notice(state: State) -> str | None:
    """A model goes by the message, so it is told the language when that alone would mislead it."""
    language = user_language(state)
    return None if language in ("en", detect_language(state.language_sample)) else notice(f"reads_{language}")
