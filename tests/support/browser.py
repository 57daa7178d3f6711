"""Debian's Chromium, driven by Playwright, against a Room's site on a port of loopback."""

import threading
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright
from werkzeug.serving import WSGIRequestHandler, make_server

from service.web.app import create_app
from tests.support.servers import program

PHONE, DESKTOP = {"width": 390, "height": 720}, {"width": 1280, "height": 900}
SMALL_PHONE = {"width": 320, "height": 600}


class _Quiet(WSGIRequestHandler):
    def log(self, *arguments):
        """The requests are not worth reading."""


@contextmanager
def chromium():
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@contextmanager
def served(room):
    """Gives the site's URL, which its links then start with."""
    server = make_server("127.0.0.1", 0, None, threaded=True, request_handler=_Quiet)
    url = f"http://127.0.0.1:{server.port}"
    room.configure(TURNPOST_BASE_URL=url)
    server.app = create_app(room.site, with_mailbox=True)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield url
    finally:
        server.shutdown()


def faults(page):
    """Serious findings of axe-core, and sideways scrolling."""
    found = [
        f"{violation['id']}: {node['html'][:120]}"
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return found + ["wider than the screen"] * too_wide


_FIRST_SCREEN = """() => {
  const box = (selector) => document.querySelector(selector)?.getBoundingClientRect();
  const [news, move] = [box("#news"), box("#move")];
  return [
    scrollY > 0 && "the page has scrolled",
    news && news.bottom > innerHeight && "the news runs off the screen",
    !move && "there is no #move",
    move?.height && move.top + Math.min(move.height, 80) > innerHeight && "#move is too far down",
    document.documentElement.scrollWidth > innerWidth && "wider than the screen",
  ].filter(Boolean);
}"""


def first_screen(page):
    """What is wrong with a seat's page, as it is seen with no scrolling."""
    return page.evaluate(_FIRST_SCREEN)


_BROKEN_WORDS = r"""longest => {
  const found = [], range = document.createRange();
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (!text.parentElement.checkVisibility()) continue;
    for (const run of text.data.matchAll(/\S+/g)) {
      if (run[0].length > longest) continue;
      for (const word of run[0].matchAll(/[\p{L}\p{N}]{2,}/gu)) {
        range.setStart(text, run.index + word.index);
        range.setEnd(text, run.index + word.index + word[0].length);
        const lines = [...range.getClientRects()].filter(box => box.width);
        if (lines.some(box => box.top > lines[0].top + 2)) found.push(word[0]);
      }
    }
  }
  return found;
}"""


def broken_words(page, longest=20):
    """Words that are split over two lines. A longer run, such as a link, may have to be."""
    return page.evaluate(_BROKEN_WORDS, longest)
