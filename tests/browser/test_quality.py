import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settle

pytestmark = pytest.mark.browser


def test_a_click_on_a_point_of_a_sweep_adopts_it(page, server):
    page.goto(f"{server.url}/quality?sample=support_tickets&method=lingo&k=4")
    settle(page)
    page.get_by_test_id("stMain").get_by_text("Sweeps", exact=True).click()
    page.get_by_role("button", name="Run 11 points").click()
    page.get_by_role("button", name="Use the best").wait_for()
    settle(page)
    page.locator(".scatterlayer .point").nth(5).click(force=True)
    expect(page).to_have_url(re.compile(r"[?&]k=7\b"))
    settle(page)
    expect(page.get_by_role("button", name="Use the best")).to_be_visible()
