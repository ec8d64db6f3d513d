import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driving import settle

pytestmark = pytest.mark.browser


def test_a_sweep_is_adopted_by_a_click_and_downloaded_as_sorted(page, server):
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

    page.locator('[class*="st-key-sort--"] input').click()
    page.get_by_role("option", name="F, highest first").click()
    settle(page)
    with page.expect_download() as started:
        page.get_by_role("button", name="Download the table").click()
    table = pd.read_csv(started.value.path())
    assert sorted(table["k"]) == list(range(2, 13)) and table["F"].is_monotonic_decreasing
