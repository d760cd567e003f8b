import pytest
from pydantic import BaseModel, Field, HttpUrl, ValidationError, field_validator

from moot_agents.flows.faults import for_user


class Visit(BaseModel):
    home_page: HttpUrl = Field(title="網址")
    party_size: int

    @field_validator("party_size")
    @classmethod
    def fits(cls, size):
        raise ValueError("最多四位")


def test_a_question_is_asked_again_with_the_fields_label_and_no_text_of_pydantics():
    with pytest.raises(ValidationError) as refused:
        Visit(home_page="nowhere", party_size=9)
    assert for_user(refused.value, Visit.model_json_schema(), "zh-Hant") == "網址: 請檢查此項。\nparty size: 最多四位"
