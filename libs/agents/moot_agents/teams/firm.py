"""The business behind a team. Whatever is unset is never mentioned."""

from decimal import Decimal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from moot_bus.errors import MootError
from moot_bus.settings import setting
from moot_contracts.base import explain


class Firm(BaseModel):
    """From `firm:` in team.yaml. A variable such as MOOT_FIRM_PHONE overrides a field."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    name: str | None = None
    wechat: str | None = None
    phone: str | None = None
    email: str | None = None
    hours: str | None = None
    product: str | None = None
    """The name of what it sells in the chat."""
    product_description: str | None = None
    price: Decimal | None = Field(None, gt=0)
    currency: str = Field("USD", pattern="^[A-Za-z]{3}$")

    def with_settings(self) -> "Firm":
        overrides = {name: value for name in Firm.model_fields if (value := setting(f"MOOT_FIRM_{name.upper()}"))}
        try:
            return Firm.model_validate(self.model_dump() | overrides)
        except ValidationError as error:
            raise MootError(f"a MOOT_FIRM_ setting is wrong: {explain(error)}") from error

    def describe(self) -> str:
        """For a model. A product with no price is not for sale."""
        hidden = {"currency"} if self.price else {"currency", "product", "product_description"}
        facts = self.model_dump(exclude_none=True, exclude=hidden)
        if self.price:
            facts["price"] = f"{self.currency.upper()} {self.price}"
        return "\n".join(f"{name}: {value}" for name, value in facts.items())
