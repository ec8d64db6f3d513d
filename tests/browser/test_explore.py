import numpy as np
import pytest
from playwright.sync_api import expect

from cedl_core.corpus import read_corpus
from cedl_core.samples import list_samples
from tests.browser.driving import settle

pytestmark = pytest.mark.browser

_CHART = "document.querySelector('.js-plotly-plot')"
_DOTS = """() => {
    const chart = document.querySelector('.js-plotly-plot'), box = chart.getBoundingClientRect();
    const {xaxis, yaxis} = chart._fullLayout;
    return chart._fullData.flatMap(dots => Array.from(dots.customdata, (row, at) => [row,
        box.x + xaxis._offset + xaxis.l2p(dots.x[at]),
        box.y + yaxis._offset + yaxis.l2p(dots.y[at])]));
}"""


def dots_of(page):
    """Each row's place on the screen."""
    expect(page.locator(".annotation").first).to_be_visible()
    drawn = np.array(page.evaluate(_DOTS))
    return drawn[np.unique(drawn[:, 0], return_index=True)[1], 1:]


def click_at(page, x, y):
    page.mouse.move(x - 1, y)
    page.mouse.move(x, y)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.click(x, y)


def test_a_run_beside_another_is_edited_and_the_edit_undone(page, server):
    page.goto(f"{server.url}/explore?sample=support_tickets&words_only=true&k=4&depth=2")
    for key in ("steer", "confirm", "undo", "redo", "shelf-all"):
        settle(page)
        page.locator(f".st-key-{key} button:visible").first.click()
    settle(page)
    expect(page.get_by_role("combobox", name="Run")).to_have_value("Run 2 (edited)", timeout=5000)


def test_the_map_is_clicked_and_lassoed_and_the_hierarchy_clicked(page, server):
    sample = next(each for each in list_samples() if each.key == "support_tickets")
    texts = read_corpus(sample.path).texts
    page.goto(f"{server.url}/explore?sample=support_tickets&words_only=true&k=4&depth=2")
    settle(page)
    dots = dots_of(page)
    gaps = np.linalg.norm(dots[:, None] - dots, axis=2) + 1000 * np.eye(len(dots))
    clear_of_toolbar = dots[:, 1] > dots[:, 1].min() + 40
    loneliest = int((gaps.min(axis=1) * clear_of_toolbar).argmax())
    for _ in range(2):
        page.evaluate(f"{_CHART}.unchanged = true")
        click_at(page, *dots[loneliest])
        expect(page.locator(".cedl-reader .cedl-text")).to_have_text(texts[loneliest])
        settle(page)
        assert page.evaluate(f"{_CHART}.unchanged"), "a redrawn map loses its zoom"
        page.get_by_role("button", name="Back to the list").click()
        settle(page)

    page.get_by_text("Lasso", exact=True).click()
    settle(page)
    (left, top), (_, bottom) = dots.min(axis=0) - 6, dots.max(axis=0) + 6
    across = np.sort(dots[:, 0])[20:-20]
    right = across[np.diff(across).argmax()] + np.diff(across).max() / 2
    page.mouse.move(left, bottom)
    page.mouse.down()
    for corner in (left, top), (right, top), (right, bottom):
        page.mouse.move(*corner, steps=3)
    page.mouse.up()
    expect(page.get_by_text(f"{(dots[:, 0] < right).sum()} found")).to_be_visible()

    page.locator(".st-key-clear button").click()
    page.get_by_text("Hierarchy", exact=True).click()
    settle(page)
    page.locator("g.slice").last.click(force=True)
    expect(page.locator(".cedl-title")).to_contain_text("›")
    settle(page)
    page.locator("g.slice").first.click(position={"x": 40, "y": 10}, force=True)
    expect(page.locator(".cedl-title")).not_to_contain_text("›")
