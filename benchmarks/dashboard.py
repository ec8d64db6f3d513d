"""The dashboard's waits, timed in Chromium: `python -m benchmarks.dashboard [CORPUS...]`."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from app import PAGES
from benchmarks.corpora import path_of, print_row
from tests.browser.driving import CHROMIUM, Server, go_to, new_page, settle

# Notes the last moment at which the server was drawing or clustering.
_WATCH = """setInterval(() => {
    const drawn = document.querySelector('[data-test-script-state=notRunning] h1');
    if (!drawn || document.querySelector('[class*=st-key-cancel-]'))
        window.lastBusy = performance.now();
}, 10)"""


def _seconds(page: Page, act: Callable[[], object]) -> float:
    start = page.evaluate("performance.now()")
    act()
    settle(page)
    return (page.evaluate("window.lastBusy") - start) / 1000


def _waits(page: Page, url: str, corpus: Path) -> Iterator[tuple[str, float]]:
    page.add_init_script(_WATCH)
    page.goto(url)
    settle(page)
    yield "first paint", page.evaluate("window.lastBusy") / 1000

    start = page.evaluate("performance.now()")
    page.get_by_test_id("stMain").locator("input[type=file]").first.set_input_files(corpus)
    page.get_by_text("All documents").first.wait_for()
    yield "upload to labels", (page.evaluate("performance.now()") - start) / 1000
    page.locator(".js-plotly-plot").first.wait_for()
    yield "upload to map", (page.evaluate("performance.now()") - start) / 1000
    settle(page)

    for symbol in ("a", "h1", "h2", "w1", "w3"):
        slider = page.get_by_role("slider", name=f"({symbol})")
        yield f"move {symbol}", _seconds(page, lambda slider=slider: slider.press("ArrowRight"))
    k = page.get_by_role("spinbutton", name="Clusters (k)")
    k.fill("13")
    yield "move k", _seconds(page, lambda: k.press("Enter"))
    search = page.get_by_placeholder("Search the documents")
    search.fill("market")
    yield "search", _seconds(page, lambda: search.press("Enter"))
    for title in (title for group in PAGES.values() for title in group.values()):
        yield f"open {title}", _seconds(page, lambda title=title: go_to(page, title))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=["reuters3", "newsgroups"])
    for name in parser.parse_args().corpora:
        with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
            server = Server(Path(home)).start()
            try:
                page = new_page(playwright.chromium.launch(executable_path=CHROMIUM))
                waits = dict(_waits(page, server.url, path_of(name)))
            finally:
                server.kill()
        print_row([name, "seconds", "of the first run"], header=True)
        for title, seconds in waits.items():
            print_row([title, f"{seconds:.2f}", f"{seconds / waits['upload to labels']:.0%}"])


if __name__ == "__main__":
    main()
