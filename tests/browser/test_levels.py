import pytest
from playwright.sync_api import expect

from tests.browser.driving import go_to, press, settle, type_into
from tests.browser.test_explore import click_at

pytestmark = pytest.mark.browser

_TICKETS = "explore?sample=support_tickets&words_only=true"
_CHOSEN = ".cedl-list.chosen"
_CENTRES = """() => [...document.querySelectorAll('.barlayer .trace')].map(level =>
    [...level.querySelectorAll('.point path')].map(block => {
        const box = block.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];
    }))"""


def click_block(page, level, place):
    """Place 0 is the heading."""
    page.locator(".barlayer").scroll_into_view_if_needed()
    click_at(page, *page.evaluate(_CENTRES)[level][place])
    settle(page)


def headings(page):
    texts = page.locator(".barlayer .bartext").all_text_contents()
    return [each for each in texts if each.startswith("k = ")]


def place_of(page, word):
    return next(place for place, each in enumerate(headings(page)) if word in each)


def test_levels_are_clicked_and_a_name_and_its_colour_come_along(page, server):
    page.goto(f"{server.url}/{_TICKETS}&k=6&chart=Levels")
    settle(page)
    click_block(page, place_of(page, "shown"), 1)
    press(page, "rename")
    type_into(page, "new-name", "<b>Mine</b>")
    chosen, top = page.locator(_CHOSEN), page.locator(".st-key-finer").bounding_box()["y"]
    colour = chosen.get_attribute("style")

    finest = headings(page)[-1]
    click_block(page, -1, 0)
    assert f"{finest} · shown" in headings(page)
    expect(page.locator(".cedl-changed")).to_contain_text("divided into")
    expect(page.locator(".cedl-changed")).to_contain_text("Your edits came along.")
    expect(page.locator(".st-key-listed .cedl-title")).to_contain_text("<b>Mine</b>")
    expect(chosen).to_have_attribute("style", colour)
    assert page.locator(".st-key-finer").bounding_box()["y"] == top

    page.reload()
    settle(page)
    type_into(page, "setting-k", "6")
    expect(chosen.locator("b")).to_have_text("<b>Mine</b>")
    expect(chosen).to_have_attribute("style", colour)
    click_block(page, place_of(page, "shown"), 1)
    expect(chosen).to_contain_text("All documents")


def test_many_clusters_open_as_themes(page, server):
    page.goto(f"{server.url}/{_TICKETS}&k=24&chart=Levels")
    settle(page)
    subthemes = page.locator(".cedl-list.subtheme")
    expect(page.get_by_text("24 clusters in")).to_be_visible()
    expect(subthemes).to_have_count(0)
    page.locator("[class*=st-key-show-theme] button").first.click()
    settle(page)
    sizes = [int(each.split()[0]) for each in subthemes.locator(".cedl-size").all_text_contents()]
    assert len(sizes) > 1
    expect(page.get_by_text(f"{sum(sizes)} documents, the most typical")).to_be_visible()

    press(page, "rename")
    type_into(page, "new-name", "Mine")
    expect(page.locator(".barlayer .bartext", has_text="Mine").first).to_be_visible()
    press(page, "show-all")
    click_block(page, place_of(page, "themes"), 1)
    expect(page.locator(_CHOSEN)).not_to_contain_text("All documents")
    assert "k = 24 · shown" in headings(page)


def test_a_slider_says_what_it_did_and_the_chosen_cluster_follows(page, server):
    page.goto(f"{server.url}/{_TICKETS}&k=6&cluster=2")
    settle(page)
    colour = page.locator(_CHOSEN).get_attribute("style")
    page.locator('[class*="st-key-setting-w3--"]').get_by_role("slider").press("End")
    expect(page.locator(".cedl-changed")).to_contain_text("of 180 documents moved")
    settle(page)
    expect(page.locator(_CHOSEN)).to_have_attribute("style", colour)
    go_to(page, "Labels")
    expect(page.locator(".cedl-changed")).to_be_visible()
