"""Customers' tokens, named ones, and a firm's own JWTs."""

import http.server
import json
import threading
import time
from urllib.parse import quote

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.gateway import another_gateway, event_stream, named_token, problem, web_socket
from tests.support.stack_chat import Chat
from tests.support.workshop import script

SECRET = "a secret that only the firm and the gateway have"


def test_a_customer_renews_their_token_and_only_an_admin_names_the_user(stack):
    first = stack.call("POST", "/v1/tokens", token=None, json={})
    second = stack.call("POST", "/v1/tokens", token=first["token"], json={})
    assert (second["userId"], second["token"] != first["token"]) == (first["userId"], True)
    for token in (None, first["token"], named_token(stack, "staff")["token"]):
        assert problem(stack.request("POST", "/v1/tokens", token=token, json={"userId": "eve"})) == (403, "forbidden")
    assert problem(stack.request("POST", "/v1/tokens", json={"userId": "token:operator"})) == (422, "invalid_request")

    chat = stack.chat("workshop", user="a.b *>@例子")
    listed = stack.call("GET", "/v1/conversations", token=stack.customer("a.b *>@例子")["token"])["conversations"]
    assert [each["conversationId"] for each in listed] == [chat.id]
    assert stack.call("GET", "/v1/conversations", token=stack.customer("*")["token"])["conversations"] == []


def test_a_named_token_is_made_listed_and_revoked_from_the_command_line_and_its_streams_end(stack, chat):
    assert stack.moot("token").stdout.strip() == stack.token
    token = stack.moot("token", "create", "night-desk", "--role", "staff").stdout.strip()
    assert stack.call("GET", "/v1/me", token=token)["role"] == "staff"
    assert "exists" in stack.moot_error("token", "create", "night-desk")
    assert "night-desk" in stack.moot("token", "list").stdout
    assert token not in stack.request("GET", "/v1/named-tokens").text
    assert not any(token.encode() in file.read_bytes() for file in stack.data.rglob("*moot_tokens/msgs/*.blk"))

    with event_stream(f"{stack.url}{chat.path}/events", token) as events, web_socket(stack.url, token) as socket:
        next(events)
        socket.ask("subscribe", conversationId=chat.id, after=1)
        stack.moot("token", "revoke", "night-desk")
        assert problem(stack.request("GET", "/v1/me", token=token)) == (401, "unauthorized")
        assert (list(events), next(socket)["code"]) == ([], "unauthorized")
    assert problem(stack.request("DELETE", "/v1/named-tokens/night-desk")) == (404, "not_found")


def test_a_service_has_only_its_teams_and_its_own_conversations(stack, chat):
    token = named_token(stack, "service", teams=["backoffice"])["token"]
    assert [team["name"] for team in stack.call("GET", "/v1/teams", token=token)["teams"]] == ["backoffice"]
    own = stack.call("POST", "/v1/conversations", token=token, json={"team": "backoffice"})["conversationId"]
    assert [
        each["conversationId"] for each in stack.call("GET", "/v1/conversations", token=token)["conversations"]
    ] == [own]
    for asker, team in ((token, "workshop"), (chat.token, "backoffice")):
        refused = stack.request("POST", "/v1/conversations", token=asker, json={"team": team})
        assert problem(refused) == (404, "unknown_team")
    assert problem(stack.request("GET", chat.path, token=token)) == (404, "not_found")
    refused = stack.request("POST", "/v1/named-tokens", json={"name": "all", "role": "service"})
    assert problem(refused) == (422, "invalid_request")


@pytest.mark.parametrize("name", ["陈小姐", "Mary O'Neil #2?", "%41"])
def test_a_token_is_named_in_any_script(stack, name):
    token = named_token(stack, "staff", name=f" {name} ")["token"]
    script(stack.model, lead=["Hello."])
    own = stack.call("POST", "/v1/conversations", token=token, json={"team": "workshop"})["conversationId"]
    assert Chat(stack, own, token).ask("Hi").text == "Hello."
    stack.call("POST", f"/v1/conversations/{own}/handover/take", token=token)
    assert Chat(stack, own, token).events("handover_taken")[0]["by"] == name
    stack.call("POST", f"/v1/conversations/{own}/handover/return")
    stack.call("DELETE", f"/v1/named-tokens/{quote(name)}")
    assert stack.request("GET", "/v1/me", token=token).status_code == 401


def test_a_wrong_name_or_team_is_refused_in_plain_words(stack, chat):
    def detail(path, **body):
        refused = stack.request("POST", path, json=body)
        assert problem(refused) == (422, "invalid_request")
        return refused.json()["detail"]

    for name in ("", " ", "..", "a/b", "a\u202eb", "长" * 65):
        assert (
            detail("/v1/named-tokens", name=name, role="staff") == "name: use 1 to 64 visible characters, with no '/'"
        )
    assert "no team 'workshpo'" in detail("/v1/named-tokens", name="typo", role="staff", teams=["workshop", "workshpo"])
    assert detail(f"{chat.path}/signals/-").startswith("name: use up to 64 of")


def test_staff_read_a_private_teams_knowledge_only_if_their_token_names_it(stack):
    anyone, named = (named_token(stack, "staff", teams=teams)["token"] for teams in ([], ["backoffice"]))
    paths = stack.call("GET", "/openapi.json")["paths"]
    reads = [path for path, methods in paths.items() if "{team}" in path and "get" in methods]
    assert len(reads) >= 2
    for path in reads:
        refused = stack.request("GET", path.replace("{team}", "backoffice"), token=anyone, params={"q": "a"})
        assert refused.status_code in (403, 404), path
    assert stack.call("GET", "/v1/teams/backoffice/knowledge", token=named) == {"documents": []}


def test_the_consoles_tokens_expire_and_are_revoked_one_by_one_or_together(stack):
    gone, *tokens = [stack.call("POST", "/v1/tokens/console")["token"] for _ in range(3)]
    stack.call(
        "DELETE", "/v1/named-tokens/console", params={"tokenId": stack.call("GET", "/v1/me", token=gone)["tokenId"]}
    )
    assert stack.request("GET", "/v1/me", token=gone).status_code == 401
    identity = stack.call("GET", "/v1/me", token=tokens[0])
    assert (identity["role"], "expiresAt" in identity) == ("admin", True)
    stack.call("DELETE", "/v1/named-tokens/console")
    assert [stack.request("GET", "/v1/me", token=token).status_code for token in tokens] == [401, 401]


@pytest.fixture
def firm_key():
    """A signing key, and the loopback URL at which its public half is served."""
    key = ec.generate_private_key(ec.SECP256R1())
    public = jwt.algorithms.ECAlgorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": "one", "use": "sig"}

    class Keys(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"keys": [public]}).encode())

    with http.server.HTTPServer(("127.0.0.1", 0), Keys) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield key, f"http://127.0.0.1:{server.server_port}/keys"
        server.shutdown()


def test_a_firms_jwt_signs_a_customer_in_and_nothing_more(stack, firm_key):
    key, keys_url = firm_key
    settings = {"SECRET": SECRET, "JWKS_URL": keys_url, "AUDIENCE": "moot", "ISSUER": "firm"}
    settings = {f"MOOT_JWT_{name}": value for name, value in settings.items()}
    url = another_gateway(stack, MOOT_ANONYMOUS="off", no_proxy="127.0.0.1", **settings)

    def signed(key=SECRET, algorithm="HS256", **changes):
        claims = {"sub": "client-7", "exp": time.time() + 600, "aud": "moot", "iss": "firm", "role": "admin"} | changes
        return jwt.encode({k: v for k, v in claims.items() if v is not None}, key, algorithm, {"kid": "one"})

    for token in (signed(), signed(key, "ES256")):
        identity = stack.call("GET", f"{url}/v1/me", token=token)
        assert (identity["userId"], identity["role"]) == ("client-7", "customer")
    wrong = [
        signed(SECRET[::-1]),
        signed(ec.generate_private_key(ec.SECP256R1()), "ES256"),
        signed(None, "none"),
        *(signed(**change) for change in ({"aud": "shop"}, {"iss": "other"}, {"exp": None}, {"exp": "soon"})),
        *(signed(sub=sub) for sub in (None, "", "token:operator", "a\x00")),
        "not.a.jwt",
    ]
    assert {problem(stack.request("GET", f"{url}/v1/me", token=token)) for token in wrong} == {(401, "unauthorized")}
    assert problem(stack.request("GET", f"{url}/v1/me", token=signed(exp=1))) == (401, "token_expired")
    assert problem(stack.request("POST", f"{url}/v1/tokens", token=signed(), json={})) == (403, "forbidden")
    assert problem(stack.request("POST", f"{url}/v1/tokens", token=None, json={})) == (401, "unauthorized")
    assert problem(stack.request("GET", "/v1/me", token=signed())) == (401, "unauthorized")
