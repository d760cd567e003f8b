"""The firm's presentation, the page's files, and other sites."""

import pytest

from infra.build.packages import PAGE, build_page
from moot_bus.errors import MootError
from moot_gateway.site import read_presentation
from tests.support.gateway import another_gateway, problem

SITE = """\
name: 港湾移民
logo: logo.svg
color: "#0f766e"
notice: 这不是法律意见。
suggestions:
  en:
    - Which scheme fits me?
"""


@pytest.fixture
def site_file(tmp_path):
    (tmp_path / "logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    (tmp_path / "site.yaml").write_text(SITE, encoding="utf-8")
    return tmp_path / "site.yaml"


@pytest.mark.timeout(400)
def test_the_page_is_served_under_a_policy_and_only_listed_sites_may_frame_or_call_it(stack, site_file):
    build_page()
    sites = {"MOOT_EMBED_ORIGINS": "https://Firm.example/", "MOOT_CORS_ORIGINS": "https://app.example"}
    url = another_gateway(stack, MOOT_SITE=site_file, **sites)

    def get(path, **headers):
        return stack.request("GET", url + path, token=None, headers=headers)

    site = get("/v1/site", Origin="https://firm.example")
    assert (site.json()["name"], site.json()["embedOrigins"]) == ("港湾移民", ["https://firm.example"])
    assert site.headers["access-control-allow-origin"] == "*"
    assert "sandbox" in get(f"/{site.json()['logoUrl']}").headers["content-security-policy"]

    for path, file, framers in (("/", "index", "'self' https://firm.example"), ("/console", "console", "'none'")):
        policy = dict(rule.strip().split(" ", 1) for rule in get(path).headers["content-security-policy"].split(";"))
        assert (policy["default-src"], policy["frame-ancestors"], "script-src" in policy) == ("'self'", framers, False)
        assert get(path).content == (PAGE / f"{file}.html").read_bytes()
    script = next((PAGE / "assets").glob("*.js"))
    for encoding in ("gzip", "identity"):
        assert get(f"/assets/{script.name}", **{"Accept-Encoding": encoding}).content == script.read_bytes()
    assert get("/embed.js").headers["content-type"].startswith("text/javascript")
    for name in ("%2E%2E", "..%2Findex.html", "..%5Cindex.html", "none.js", "%00"):
        assert problem(get(f"/assets/{name}")) == (404, "not_found")

    for origin, allowed in (("https://app.example", "https://app.example"), ("https://firm.example", None)):
        asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
        preflight = stack.request("OPTIONS", f"{url}/v1/conversations", token=None, headers=asking | {"Origin": origin})
        for response in (preflight, get("/v1/me", Origin=origin)):
            assert response.headers.get("access-control-allow-origin") == allowed


def test_a_visitors_acceptance_of_the_notice_is_recorded_once_and_again_when_it_has_changed(stack, chat):
    assert problem(stack.request("POST", f"{chat.path}/notice", json={"notice": "Not theirs"})) == (403, "forbidden")
    for notice in ("First", "First", "Second", "Second", "First"):
        stack.call("POST", f"{chat.path}/notice", token=chat.token, json={"notice": notice})
    assert [event["notice"] for event in chat.customer_events("notice_accepted")] == ["First", "Second", "First"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_the_site_file_reads_the_same_however_it_was_saved(site_file, monkeypatch, encoding):
    monkeypatch.setenv("MOOT_SITE", str(site_file))
    site_file.write_text(SITE, encoding=encoding, newline="\r\n")
    site = read_presentation().site
    assert (site.name, site.color, site.notice["zh-Hans"]) == ("港湾移民", "#0f766e", "这不是法律意见。")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"#0f766e"', "#0f766e", ":3: color: .* in quotes"),
        ("logo.svg", "site.yaml", ":2: logo"),
        ("logo.svg", "https://a.example;script-src */x", ":2: logo"),
        ("color", "colour", ":3: colour: this key is unknown"),
        ("  en:", "  fr:", ":6: suggestions"),
    ],
)
def test_a_mistake_in_the_site_file_is_named_with_its_line(site_file, monkeypatch, old, new, cause):
    monkeypatch.setenv("MOOT_SITE", str(site_file))
    site_file.write_text(SITE.replace(old, new), encoding="utf-8")
    with pytest.raises(MootError, match=cause):
        read_presentation()
