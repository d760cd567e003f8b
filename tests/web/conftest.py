import pytest
from playwright.sync_api import Locator, expect, sync_playwright

from infra.build.packages import build_page
from tests.support.chromium import find_chromium
from tests.support.pressing import NOTE_REFUSALS, again_if_refused
from tests.support.stack_waiting import PATIENCE_S

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Chromium would draw its address bar's menus as web pages, and keep a spare renderer: a second of CPU for each context.
_UNSEEN = "WebUIOmniboxPopup WebUIOmniboxAimPopup PreloadTopChromeWebUI InitialWebUI SpareRendererForSitePerProcess"
# Of two such flags Chromium takes the last, so ours repeats what matters in Playwright's.
_AS_PLAYWRIGHT = (
    "AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose "
    "HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter NetworkTimeServiceQuerying "
    "OptimizationHints PaintHolding PreconnectToSearch Translate"
)


def without(*features):
    return "--disable-features=" + ",".join([*_UNSEEN.split(), *_AS_PLAYWRIGHT.split(), *features])


# Not for the session: while Playwright runs, it holds this thread's event loop, which async tests need.
@pytest.fixture(scope="module")
def browser():
    build_page()
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        args = [*QUIET, without("ThirdPartyStoragePartitioning")]
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=args)
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser, monkeypatch):
    """Makes pages that share nothing. The test fails if one of them throws or breaks its content security policy."""
    contexts, faults = [], []
    for click in ("click", "dblclick"):
        monkeypatch.setattr(Locator, click, again_if_refused(getattr(Locator, click)))

    def make(**options):
        contexts.append(browser.new_context(**{"locale": "en-GB", "reduced_motion": "reduce", **options}))
        contexts[-1].add_init_script(NOTE_REFUSALS)
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_S * 1000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    make.faults = faults
    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
