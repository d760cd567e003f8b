"""Which channels are set up. An adapter is imported only if its channel is."""

import importlib
import re
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from moot_bus.service_settings import Settings, Words
from moot_bus.webhooks import WebAddress
from moot_contracts.http import DEFAULT_TEAM
from moot_contracts.subjects import NAME_PATTERN

if TYPE_CHECKING:
    from moot_channels.adapter import Channel


def _like(pattern: str, what: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"must be {what}")
        return text

    return AfterValidator(check)


_Team = Annotated[str, _like(NAME_PATTERN, "the name of a team")]
_Secret = Annotated[str, _like("[!-~]+", "one word of ASCII characters"), Field(repr=False)]


class ChannelSettings(Settings):
    """The fields whose default is "" are needed: all of them, or none."""

    @classmethod
    def needed(cls) -> list[str]:
        return [name for name, field in cls.model_fields.items() if field.default == ""]

    @property
    def is_set_up(self) -> bool:
        return any(getattr(self, name) for name in self.needed())

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if self.is_set_up and (missing := [name for name in self.needed() if not getattr(self, name)]):
            raise ValueError(f"a channel is half set up: set {', '.join(f'MOOT_{name.upper()}' for name in missing)}")
        return self


class WhatsAppSettings(ChannelSettings):
    whatsapp_token: _Secret = ""
    whatsapp_app_secret: _Secret = ""
    whatsapp_verify_token: str = Field("", repr=False)
    whatsapp_phone_id: Annotated[str, _like(r"[\w-]+", "the number's id from Meta, not the number itself")] = ""
    whatsapp_team: _Team = DEFAULT_TEAM
    whatsapp_base_url: WebAddress = "https://graph.facebook.com/v25.0"
    whatsapp_template: str | None = None
    whatsapp_template_languages: Words = ("en",)


class WeChatSettings(ChannelSettings):
    wechat_corp_id: str = ""
    wechat_secret: _Secret = ""
    wechat_token: _Secret = ""
    wechat_aes_key: Annotated[_Secret, _like("[A-Za-z0-9+/]{43}", "the EncodingAESKey, of 43 characters")] = ""
    wechat_kf_id: str = ""
    wechat_team: _Team = DEFAULT_TEAM
    wechat_base_url: WebAddress = "https://qyapi.weixin.qq.com"


CHANNELS: dict[str, type[ChannelSettings]] = {"whatsapp": WhatsAppSettings, "wechat": WeChatSettings}
"""By name. That is also a module in `adapters`, whose `Adapter` is made from these settings."""


def open_channel(name: str) -> "Channel | None":
    """Raises a MootError that names each wrong setting."""
    if not (settings := CHANNELS[name].read()).is_set_up:
        return None
    channel: Channel = importlib.import_module(f"moot_channels.adapters.{name}").Adapter(settings)
    return channel


def open_channels() -> "list[Channel]":
    return [channel for name in CHANNELS if (channel := open_channel(name))]
