"""The page, as a person uses it."""

import contextlib
import http.server
import threading

from playwright.sync_api import expect

from tests.support.stack_chat import Chat


def open_chat(page, stack, team="fanout"):
    page.goto(f"{stack.url}/?team={team}")
    page.get_by_role("button", name="Agree and continue").click()


def open_console(page, stack, view="", token=None):
    page.goto(f"{stack.url}/console#token={token or stack.token}")
    expect(page.get_by_role("navigation", name="Console")).to_be_visible()
    if view:
        page.goto(f"{stack.url}/console#/{view}")


def say(page, text):
    page.get_by_role("textbox", name="Message").fill(text)
    page.get_by_role("textbox", name="Message").press("Enter")
    expect(page.get_by_role("log")).to_contain_text(text.splitlines()[0])


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def answer(page):
    return page.get_by_role("article", name="AI assistant").last


def badges(page):
    return page.get_by_role("list", name="Agents at work").get_by_role("listitem")


def chat_of(page, stack):
    """The newest conversation of the page's visitor."""
    token = page.evaluate("JSON.parse(localStorage['moot.visitor']).state.token")
    newest = stack.call("GET", "/v1/conversations", token=token)["conversations"][0]
    return Chat(stack, newest["conversationId"], token, newest["userId"])


def overflows(page):
    """Whether the page scrolls sideways."""
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@contextlib.contextmanager
def other_site():
    """A site on loopback. It serves `html` at every path, and keeps the paths that were asked for in `asked`."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            site.asked.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(site.html.encode())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.html, site.asked, site.url = "", [], f"http://127.0.0.1:{site.server_port}"
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


def alert(page, text):
    """By its text: on the common stack, an admin may also be shown a model's failure in an earlier test."""
    return page.get_by_role("alert").filter(has_text=text)
