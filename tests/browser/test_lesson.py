import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settle

pytestmark = pytest.mark.browser


def test_a_link_carries_the_lessons_tab_and_sliders(server, page):
    page.goto(f"{server.url}/how_it_works?lesson_k=2&lesson_step=Labels")
    settle(page)
    expect(page.get_by_text(re.compile(r"^Cluster \d: "))).to_have_count(2)
    page.get_by_role("slider", name="Top phrases").press("ArrowRight")
    expect(page).to_have_url(re.compile(r"lesson_k=2.*lesson_m_star=5"))
    page.get_by_role("button", name="Link to this view").click()
    expect(page.get_by_test_id("stCode")).to_have_text(re.compile(r"lesson_k=2.*lesson_m_star=5"))
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Documents").click()
    settle(page)
    page.get_by_role("textbox", name="Documents, one a line").fill("plum jam\npear jam")
    page.keyboard.press("Control+Enter")
    expect(page).to_have_url(re.compile("held="))
    page.reload()
    expect(page.get_by_role("textbox", name="Documents, one")).to_have_value("plum jam\npear jam")
    assert "plum" not in page.url
