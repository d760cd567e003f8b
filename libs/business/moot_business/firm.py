"""The business behind a team. Whatever is unset is never mentioned."""

from decimal import Decimal
from typing import Self

from pydantic import Field, ValidationError

from moot_agents.plugins import TeamSection
from moot_bus.errors import MootError
from moot_bus.service_settings import Settings
from moot_bus.webhooks import WebAddress
from moot_contracts.base import explain


class FirmSettings(Settings):
    """As text, because `Firm` checks them."""

    firm_name: str | None = None
    firm_wechat: str | None = None
    firm_phone: str | None = None
    firm_email: str | None = None
    firm_hours: str | None = None
    firm_booking_url: str | None = None
    firm_product: str | None = None
    firm_product_description: str | None = None
    firm_price: str | None = None
    firm_currency: str | None = None


class Firm(TeamSection):
    """From `firm:` in team.yaml. A variable such as MOOT_FIRM_PHONE overrides a field."""

    name: str | None = None
    wechat: str | None = None
    phone: str | None = None
    email: str | None = None
    hours: str | None = None
    booking_url: WebAddress = None
    """Where a client books a meeting."""
    product: str | None = None
    """The name of what it sells in the chat."""
    product_description: str | None = None
    price: Decimal | None = Field(None, gt=0)
    currency: str = Field("USD", pattern="^[A-Za-z]{3}$")

    def with_settings(self) -> Self:
        overrides = {name.removeprefix("firm_"): value for name, value in FirmSettings.read() if value}
        try:
            return self.model_validate(self.model_dump() | overrides)
        except ValidationError as error:
            raise MootError(f"a MOOT_FIRM_ setting is wrong: {explain(error)}") from error

    def describe(self) -> str:
        """For a model. A product with no price is not for sale."""
        hidden = {"currency"} if self.price else {"currency", "product", "product_description"}
        facts = self.model_dump(exclude_none=True, exclude=hidden)
        if self.price:
            facts["price"] = f"{self.currency.upper()} {self.price}"
        return "\n".join(f"{name}: {value}" for name, value in facts.items())
