from dataclasses import replace

import pandas as pd
import pytest
from lxml import html

from cedl_core.cli import main
from cedl_core.corpus import corpus_from_texts
from cedl_core.export.findings import Findings
from cedl_core.export.formats import FORMATS
from cedl_core.export.methods_text import methods_paragraph, settings_used
from cedl_core.settings import METHODS
from cedl_core.study import Define, Merge, Rename
from tests.export.studies import clustered, exported, sheets_of, study_with
from tests.planted import planted

SIGNS = {
    "cedl": "embedded in one space",
    "genetic": "genetic algorithm",
    "dkm": "k-means was run",
    "lingo": "singular vectors",
}


def test_the_report_shows_the_edited_analysis(study):
    for edit in (Merge([1, 2], "Joined"), Rename(0, "First"), Define(0, "It comes first.")):
        study.apply(edit)
    page = html.fromstring(exported(study, ".html", ["year", "session"]).decode())
    assert page.xpath("//article//h3/text()") == ["Joined", "First"]
    assert page.xpath("//*[@class='definition']/text()") == ["It comes first."]
    assert page.xpath("//*[@id='trends']/h3/text()") == ["By year", "By session"]
    assert len(page.xpath("//*[@id='method']/ol/li")) == 3
    method = page.get_element_by_id("method").text_content()
    assert "gave 3 clusters" in method and "3 edits" in method and "has 2 clusters" in method
    assert "scikit-learn" in method
    assert not page.xpath("//*[@src] | //link[not(starts-with(@href, 'data:'))]")


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("method", METHODS)
def test_each_method_is_described_as_itself(method, preset):
    corpus = corpus_from_texts(planted((20, 20, 20))[0])
    study = clustered(corpus, method=method, preset=preset, population=20, generations=10)
    findings = Findings.of(study)
    paragraph = methods_paragraph(findings)
    assert [name for name, sign in SIGNS.items() if sign in paragraph] == [method]
    assert ("as published" in paragraph) == (preset == "paper")
    assert "without a sentence encoder" in paragraph and "not edited" in paragraph
    assert any("h1" in title for title, _ in settings_used(findings)) == (method == "cedl")
    assert all(each.content(findings) for each in FORMATS.values())


def test_the_paragraph_tells_of_landmarks_lists_and_a_chosen_k(study):
    other = clustered(study.corpus, k=None, landmarks=40, stop_words=("river",))
    paragraph = methods_paragraph(Findings.of(other))
    assert "fitted on 40 distinct texts" in paragraph
    assert "1 stop-list term." in paragraph and "chosen from the data" in paragraph


def test_subclusters_are_listed(study):
    findings = Findings.of(study)
    deep = replace(findings.clustering, subtopics={0: ("rye",), 1: ("rye",)})
    page = html.fromstring(
        FORMATS[".html"]
        .content(replace(findings, respondents=replace(findings.respondents, placed=deep)))
        .decode()
    )
    assert page.xpath("//*[@class='subtopics']/li")[0].text_content() == "rye 2"


def test_one_cluster_still_exports():
    study = study_with({"text": ["rye bread"] * 4, "shop": ["a", "b"] * 2})
    assert all(exported(study, suffix, ["shop"]) for suffix in FORMATS)
    assert "in 1 cluster<" in exported(study, ".html").decode()


PRIVATE = {
    "carer": ["zoe@clinic.test", "yan@clinic.test"] * 30,
    "illness": ["Scurvy", "scurvy", "rickets"] * 20,
    "admitted": ["1871-03-04", "1872-05-06"] * 30,
}


def private_words(said):
    words = (*PRIVATE, "clinic.test", "curvy", "rickets", "1871-03", "Mar 1871")
    return [word for word in words if word in said]


def visible(report):
    """With the charts' data, but without Plotly's code."""
    page = html.fromstring(report.decode())
    return " ".join(page.xpath("//header//text() | //section//text()"))


def test_no_column_is_named_unless_it_was_chosen():
    study = study_with({"text": planted((20, 20, 20))[0], **PRIVATE})
    notes = ("There is also text in “illness”.", "“Scurvy” and “scurvy” differ.", "b was left out.")
    study.change(lambda now: replace(now, corpus=replace(now.corpus, notes=notes)))
    report, sheets = visible(exported(study, ".html")), sheets_of(study)
    assert not private_words(report) and "b was left out." in report
    assert not private_words(str([rows for name, rows in sheets.items() if name != "Documents"]))
    asked = visible(exported(study, ".html", ["Illness"]))
    assert private_words(asked) == ["illness", "curvy", "rickets"]


def test_the_command_names_no_column_unasked_and_can_leave_out_quotes(tmp_path, capsys):
    source, report = tmp_path / "in.csv", tmp_path / "out.html"
    pd.DataFrame({"text": planted((20, 20, 20))[0], **PRIVATE}).to_csv(source, index=False)
    command = ["cluster", str(source), "--words-only", "-k", "3", "--out", str(report)]
    assert main([*command, "--truth", "illness"]) == 0
    assert not private_words(visible(report.read_bytes()))
    assert b"<blockquote" in report.read_bytes() and "--no-quotes" in capsys.readouterr().err
    assert main([*command, "--no-quotes"]) == 0
    assert b"<blockquote" not in report.read_bytes()
