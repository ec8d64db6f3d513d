import pytest
from playwright.sync_api import expect

from tests.browser.driving import go_to, settle, upload
from tests.planted import planted

pytestmark = pytest.mark.browser


def test_a_file_that_repeats_a_heading_is_split_with_one_press(server, page, tmp_path):
    texts = planted()[0]
    notes = "".join(f"Interview {number}\n{text}\n\n" for number, text in enumerate(texts, 1))
    (path := tmp_path / "notes.txt").write_text(notes, encoding="utf-8")
    page.goto(f"{server.url}/?words_only=true")
    settle(page)
    upload(page, path)
    page.get_by_role("button", name="Split there").click()
    expect(page.get_by_role("button", name="Split there")).to_have_count(0)
    page.wait_for_url("**/explore*")
    settle(page)
    go_to(page, "Corpus")
    expect(page.get_by_text("split at “Interview 1”")).to_be_visible()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(str(len(texts)))
