"""Findings, mean years and weights, in the report, the workbook and the command."""

import pandas as pd
import pytest
from lxml import html

from cedl_core import CedlError
from cedl_core.cli import main
from cedl_core.evaluation.breakdowns.columns import Grouping
from cedl_core.export.findings import Findings
from cedl_core.export.formats import FORMATS
from cedl_core.figures.document_map import MapView, document_map
from cedl_core.study import ChangeQuotes, Rename, open_study, save_study
from cedl_core.study.reporting import Reporting
from tests.export.studies import HOSTILE, exported, sheets_of, study_with
from tests.planted import planted

COLUMNS = {
    "text": planted((40, 40, 40))[0],
    "year": ["2001"] * 36 + ["2011", "2012"] * 42,
    "team": ["red"] * 80 + [HOSTILE[1]] * 40,
    "wt": ["3"] * 40 + ["1"] * 80,
}
FELL = "“First” fell from 100% of documents in 2001 to 5% after 2001."


@pytest.fixture
def study():
    study = study_with(COLUMNS)
    study.apply(Rename(int(study.clustering.assignments[0]), "First"))
    return study


def page_of(findings):
    return html.fromstring(FORMATS[".html"].content(findings).decode())


def test_findings_lead_the_report_and_link_to_their_documents(study):
    page = page_of(Findings.of(study))
    assert page.xpath("//section/@id")[0] == "findings"
    first = page.get_element_by_id("finding-1")
    assert FELL in first.text_content()
    behind = page.get_element_by_id(first.xpath(".//a/@href")[0][1:])
    assert len(behind.xpath(".//blockquote")) == 5
    assert behind.xpath(".//details/text()")[0] == ", ".join(map(str, range(1, 37)))
    assert HOSTILE[1] in page.get_element_by_id("findings").text_content()
    assert not page.xpath("//script[contains(., \"= 'ran'\")]")


def test_a_finding_quotes_nothing_that_was_withheld(study):
    def quoted():
        findings = Findings.of(study)
        return [each.row for each in findings.quotes_for(findings.key_findings[0])]

    first, *rest = quoted()
    study.apply(ChangeQuotes([first], "drop"))
    assert quoted() == rest
    assert not page_of(Findings.of(study, quotes=False)).xpath("//blockquote")


def test_only_the_columns_that_are_asked_for_are_examined(study):
    assert {each.column for each in Findings.of(study, examine=["Team"]).key_findings} == {"team"}
    assert not page_of(Findings.of(study, examine=[])).xpath("//*[@id='findings']")


def test_every_share_is_weighted_and_the_effective_base_is_shown(study):
    study.choose_columns(weight="wt")
    sheets, said = sheets_of(study, ["team"]), "weighted by “wt” (effective base 91)"
    first = dict(zip(*sheets["Codebook"][:2], strict=True))
    assert (first["Label"], first["n"], first["%"]) == ("First", 40, pytest.approx(0.6))
    assert first["Mean year"] == pytest.approx(2002.05)
    assert said in str(sheets["Codebook"]) and said in str(sheets["Findings"])
    shares = [row[2:5] for row in sheets["By team"] if row[1] == "First"][1]
    assert shares == pytest.approx([0.75, 0, 0.6])
    effective = next(row[2:5] for row in sheets["By team"] if row[1] == "Effective base")
    assert effective == pytest.approx([64, 40, 200**2 / 440])
    assert "in 2001 to 13% after 2001" in str(sheets["Findings"])
    overview = html.fromstring(exported(study, ".html").decode()).get_element_by_id("overview")
    assert "60.0%" in overview.text_content() and said in overview.text_content()


def test_the_choices_are_saved_and_can_be_undone_and_a_bad_weight_changes_nothing(study, tmp_path):
    chosen = Reporting((Grouping("year", unit="decade"), Grouping("team", most=3)), ("team",))
    study.choose_columns(weight="wt")
    study.choose_reporting(chosen)
    with pytest.raises(CedlError, match="no number in 120 rows"):
        study.choose_columns(weight="team")
    save_study(study, tmp_path / "a.cedl")
    again = open_study(tmp_path / "a.cedl")
    assert (again.reporting, again.corpus.weight_column) == (chosen, "wt")
    assert Findings.of(again).breakdowns[0].groups.names == ("2000s", "2010s")
    assert again.undo() and again.undo()
    assert (again.reporting, again.corpus.weight_column) == (Reporting(), None)


def test_the_map_can_be_coloured_by_mean_year(study):
    years, numbers = Findings.of(study).mean_years, study.clustering.assignments
    points = pd.DataFrame({"x": range(120), "y": range(120)}).to_numpy() / 120
    for dots in document_map(points, study.clustering, MapView(years)).data:
        assert set(dots.marker.color) == {years.of_cluster[numbers[dots.customdata[0]]]}


def test_the_command_prints_findings_and_keeps_the_weight_for_new_rows(tmp_path, capsys):
    source, saved, out = (str(tmp_path / each) for each in ("in.csv", "a.cedl", "out.csv"))
    pd.DataFrame(COLUMNS).to_csv(source, index=False)
    command = ["cluster", source, "--words-only", "-k", "3", "--out", out]
    assert main([*command, "--weight", "team"]) == 2
    assert "“team” cannot be the weight" in capsys.readouterr().err
    assert (
        main([*command, "--weight", "wt", "--by", "year", "--period", "year", "--save", saved]) == 0
    )
    assert "fell from 100% of documents in 2001 to 13% after 2001" in capsys.readouterr().err
    assert open_study(saved).reporting.crosstabs == (Grouping("year", unit="year"),)
    assert main(["assign", saved, source, "--out", out, "--no-findings"]) == 0
    said = capsys.readouterr().err
    assert "60.0%" in said and "effective base 91" in said and "fell" not in said
