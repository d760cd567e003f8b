"""Wording in three languages, with slots for figures."""

from collections.abc import Collection
from functools import cache
from string import Formatter
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from moot_search.language import to_script

Language = Literal["en", "zh-Hans", "zh-Hant"]


class Data(BaseModel):
    """A part of a data file. A misspelt key is an error, so an edit cannot be silently ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Text(Data):
    en: str = Field(min_length=1)
    hans: str = Field(alias="zh-Hans", min_length=1)
    hant: str | None = Field(default=None, alias="zh-Hant")

    def say(self, language: Language, **values: object) -> str:
        if language == "en":
            template = self.en
        elif language == "zh-Hans":
            template = self.hans
        else:
            template = self.hant or _traditional(self.hans)
        return _Figures(language).format(template, **values)

    def check_slots(self, allowed: Collection[str]) -> None:
        for template in (self.en, self.hans, self.hant or ""):
            for _, slot, unit, _ in Formatter().parse(template):
                if slot is not None and slot not in allowed:
                    raise ValueError(f"unknown slot {{{slot}}}; available: {', '.join(sorted(allowed)) or 'none'}")
                if unit not in (None, "", "hkd", "months"):
                    raise ValueError(f"unknown unit in {{{slot}:{unit}}}; available: hkd, months")


class _Figures(Formatter):
    """Adds the units `{x:hkd}` and `{x:months}`."""

    def __init__(self, language: Language) -> None:
        self.language = language

    def format_field(self, value: Any, format_spec: str) -> str:
        if not format_spec:
            return str(value)
        if self.language == "en":
            return f"HK${value:,}" if format_spec == "hkd" else f"{value} month{'' if value == 1 else 's'}"
        ten_thousand, months = ("万", "个月") if self.language == "zh-Hans" else ("萬", "個月")
        if format_spec == "months":
            return f"{value}{months}"
        return f"{value // 10_000}{ten_thousand}港元" if value and value % 10_000 == 0 else f"{value:,}港元"


@cache
def _traditional(template: str) -> str:
    return to_script(template, "zh-Hant")
