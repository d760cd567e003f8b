"""Clicks that a page's guard against second clicks cannot lose.

Playwright waits until a button is ready, but the page may still move it before the click lands. The page then says
"press again", and a person does. A forced click, and one by `page.mouse`, is made only once.
"""

import contextlib
import functools

from playwright.sync_api import Error

# The guard listens on the window, so a click that it refuses never reaches the document.
NOTE_REFUSALS = """
addEventListener("click", event => { if (event.detail === 1) window.clickRefused = true }, true);
document.addEventListener("click", event => { if (event.detail === 1) window.clickRefused = false }, true);
"""
_TRIES = 3


def again_if_refused(click):
    @functools.wraps(click)
    def press(target, **options):
        if options.get("force"):
            return click(target, **options)
        for _ in range(_TRIES):
            window = target.evaluate_handle("() => Object.assign(window, { clickRefused: false })")
            click(target, **options)
            refused = False
            with contextlib.suppress(Error):  # The click has led to another page.
                refused = window.evaluate("window => window.clickRefused")
            if not refused:
                return None
        raise AssertionError(f"the page refused {_TRIES} clicks on {target}")

    return press
