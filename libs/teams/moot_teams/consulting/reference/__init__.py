"""Answers with no model: quoted articles and the rule engine."""

from .consultation import consult
from .quoting import quote
from .script import language_of, load_script
from .verdicts import assess_known_facts

__all__ = ["assess_known_facts", "consult", "language_of", "load_script", "quote"]
