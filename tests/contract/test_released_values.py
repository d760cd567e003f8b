"""A release rejects a whole message that has a value it does not know, so its enums are closed."""

import json
from typing import Literal

import pytest
from click.testing import CliRunner
from pydantic import BaseModel, create_model

from moot_cli.schemas import __main__ as command
from moot_cli.schemas.additive import new_values
from tests.frozen.test_frozen import HERE, every_version


class Image(BaseModel):
    url: str


class Sound(BaseModel):
    url: str


def schema(**fields):
    return create_model("Thing", **fields).model_json_schema()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (Literal["a", "b"], Literal["a", "b", "c"]),
        (Literal["a"], Literal["a", "b"]),
        (Literal["a", "b"], str),
        (Literal["a", "b"] | None, Literal["a", "b", "c"] | None),
        (list[Literal["a", "b"]], list[Literal["a", "b", "c"]]),
        (dict[Literal["a", "b"], int], dict[Literal["a", "b", "c"], int]),
        (Image | None, Image | Sound | None),
    ],
)
def test_a_new_value_of_a_released_field_is_named(old, new):
    (fault,) = new_values(schema(kind=old), schema(kind=new))
    assert fault.startswith("/properties/kind")


def test_a_new_field_may_have_any_values():
    assert new_values(schema(kind=Literal["a", "b"]), schema(kind=Literal["b", "a"], more=Literal["c", "d"])) == []


@every_version
@pytest.mark.parametrize(("file", "model", "field"), [("events", "End", "reason"), ("requests", "Fact", "kind")])
def test_the_check_fails_on_a_new_value_in_an_event_or_a_reply(tmp_path, monkeypatch, version, file, model, field):
    documents = {each.name: json.loads(each.read_bytes()) for each in (HERE / version / "schemas").iterdir()}
    monkeypatch.setattr(command, "generate", lambda: documents)
    (tmp_path / version).symlink_to(HERE / version)
    arguments = ["--write", "--unreleased", f"--folder={tmp_path}", f"--frozen={tmp_path}"]
    assert CliRunner().invoke(command.main, arguments).exit_code == 0

    documents[f"{file}.json"]["$defs"][model]["properties"][field]["enum"].append("novel")
    result = CliRunner().invoke(command.main, arguments)
    assert (result.exit_code, f"{model}/properties/{field} now allows 'novel'" in result.output) == (1, True)


@pytest.mark.parametrize(("places", "faults"), [(["requestBody"], 0), (["requestBody", "responses"], 1)])
def test_only_a_body_that_no_client_reads_may_take_a_new_value(places, faults):
    def api(kind):
        route = {place: {"content": {"$ref": "#/components/schemas/Thing"}} for place in places}
        return {"paths": {"/things": {"post": route}}, "components": {"schemas": {"Thing": schema(kind=kind)}}}

    assert len(new_values(api(Literal["a", "b"]), api(Literal["a", "b", "c"]))) == faults
