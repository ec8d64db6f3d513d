import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driving import go_to, settle, upload
from tests.planted import planted

pytestmark = pytest.mark.browser


def test_a_cell_lists_its_documents_and_the_figures_download(server, page):
    page.goto(f"{server.url}/trends?sample=support_tickets&words_only=true&k=4")
    cells = page.locator(".js-plotly-plot").first.locator(".point")
    cells.first.wait_for(state="attached")
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the figures").click()
    figures = pd.read_csv(download.value.path(), dtype={"group": str})
    assert figures.documents.sum() == 180

    place = int(figures.documents.idxmax())
    cell, dialog = figures.iloc[place], page.get_by_role("dialog")
    for _ in range(2):  # The same cell opens again.
        cells.nth(place).hover(force=True)
        expect(page.locator(".hovertext")).to_contain_text(cell.group)
        page.mouse.down()
        page.mouse.up()
        expect(dialog).to_contain_text(f"{cell.documents} of the group’s")
        expect(dialog.locator(".cedl-text")).to_have_count(min(cell.documents, 10))
        expect(dialog.locator(".cedl-aside").first).to_contain_text(cell.cluster_label)
        settle(page)
        page.keyboard.press("Escape")
        expect(dialog).to_have_count(0)
        settle(page)

    page.get_by_text("Add to the report").click()
    settle(page)
    go_to(page, "Explore", jobs=False)
    page.get_by_role("button", name="Download").first.click()
    expect(page.locator(".cedl-quote")).to_have_count(12)
    settle(page)
    page.get_by_role("button", name="Drop").first.click()
    expect(page.locator(".cedl-quote")).to_have_count(11)
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Workbook (Excel)").click()
    assert download.value.suggested_filename.endswith("-clusters.xlsx")
    assert "By date" in pd.ExcelFile(download.value.path(), engine="calamine").sheet_names


def test_a_click_on_a_finding_shows_its_documents(server, page, tmp_path):
    table = pd.DataFrame({"text": planted((40, 40))[0], "year": [2001] * 37 + [2011] * 43})
    table.to_csv(tmp_path / "papers.csv", index=False)
    page.goto(f"{server.url}/?words_only=true&k=2")
    settle(page)
    upload(page, tmp_path / "papers.csv", jobs=False)
    go_to(page, "Trends", jobs=False)
    said, dialog = "fell from 100% of documents in 2001 to 7% in 2011", page.get_by_role("dialog")
    page.locator(".cedl-finding", has_text=said).click(force=True)
    expect(dialog).to_contain_text(said)
    expect(dialog.locator(".cedl-text")).to_have_count(10)
    dialog.get_by_text("2011 (3)").click()
    expect(dialog.locator(".cedl-text")).to_have_count(3)
