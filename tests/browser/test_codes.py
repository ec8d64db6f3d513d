from playwright.sync_api import expect

from tests.browser.driving import go_to, press, settle, upload
from tests.planted import planted

TEXTS, TOPICS = planted((15, 15, 15))
NAMES = ["bread", "football", "stars"]


def answer(page):
    """With the right key."""
    question = page.locator(".cedl-question")
    text = question.inner_text()
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.keyboard.press(str(NAMES.index(TOPICS[TEXTS.index(text)]) + 1))
    expect(question).not_to_have_text(text)


def test_from_a_codebook_by_keystrokes_to_an_accuracy(page, server, tmp_path):
    (texts := tmp_path / "texts.csv").write_text("\n".join(["text", *TEXTS]), encoding="utf-8")
    (codes := tmp_path / "codes.csv").write_text("\n".join(["name", *NAMES]), encoding="utf-8")
    page.goto(server.url)
    settle(page)
    upload(page, texts)
    go_to(page, "Codes")
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(codes)
    press(page, "code-rows")
    expect(page.get_by_text("accuracy not measured")).to_be_visible()

    page.get_by_role("tab", name="Review").click()
    answer(page)
    answer(page)
    settle(page)
    page.keyboard.press("b")
    expect(page.get_by_text("1 row taught")).to_be_visible()

    page.get_by_role("tab", name="Accuracy").click()
    settle(page)
    for _ in range(20):
        answer(page)
    expect(page.get_by_text("Accuracy: 100% (84% to 100%)")).to_be_visible()
