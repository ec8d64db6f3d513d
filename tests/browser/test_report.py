import pytest
from playwright.sync_api import expect

from cedl_core.export.findings import Findings
from cedl_core.export.formats import export
from cedl_core.study import Define, Rename
from cedl_core.study.layout import layout_key, map_points
from tests.browser.driving import new_page
from tests.export.studies import HOSTILE, study_with
from tests.planted import planted

pytestmark = pytest.mark.browser


def test_the_report_works_offline_and_shows_text_as_typed(browser, tmp_path):
    image, script, _ = HOSTILE
    texts = [f"{text} {image}" for text in planted((20, 20, 20))[0]]
    columns = {"text": texts, image: HOSTILE * 20, "year": ["2019", "2020"] * 30}
    study = study_with(columns, name=script)
    for number, label in enumerate(HOSTILE):
        study.apply(Rename(number, label))
    study.apply(Define(0, script))
    study.keep_map(layout_key(study.current.run), map_points(study.current.run))
    path = tmp_path / "report.html"
    export(Findings.of(study, ["year", image]), path)

    page, requests, faults = new_page(browser, "dark"), [], []
    page.context.set_offline(True)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.goto(path.as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(5)
    expect(page.locator("article h3")).to_have_text(HOSTILE)
    expect(page.locator("blockquote").first).to_contain_text(image)
    expect(page.locator(".chart").last.locator(".ytick").first).to_have_text(image)
    assert page.title() == f"Clusters of {script}"
    page.locator(".chart").last.hover()
    with page.expect_download() as download:
        page.locator(".chart").last.locator(".modebar-btn").first.click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    assert [url for url in requests if not url.startswith(("blob:", "data:"))] == [path.as_uri()]
    assert not faults
    page.context.close()
