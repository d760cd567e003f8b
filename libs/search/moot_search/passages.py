"""The unit that is searched and quoted."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Passage:
    """A piece of a document, with what a citation of it needs. A field that is unknown is ""."""

    text: str
    title: str = ""
    source: str = ""
    url: str = ""
    date: str = ""
    status: str = ""
    language: str = ""
    rules: str = ""
    review_after: str = ""
    search_terms: str = ""
    """Other words that people ask for it by. They are searched, and never shown or quoted."""
