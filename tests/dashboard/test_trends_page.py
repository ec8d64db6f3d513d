import json
from dataclasses import replace

import numpy as np

from cedl_core.dashboard.widgets.page import md
from cedl_core.evaluation.breakdowns.columns import Grouping
from cedl_core.export.findings import Findings
from cedl_core.figures.trends import grid_columns, lines_note, trend_chart
from cedl_core.study import Merge
from cedl_core.study.hierarchy import by_subtopic
from tests.dashboard_driver import go_to, new_tab, open_page, session_of, settle
from tests.export.studies import study_beside
from tests.planted import planted


def said(tab):
    return " ".join(each.value for each in (*tab.markdown, *tab.caption, *tab.info, *tab.warning))


def control(widgets, label):
    return next(each for each in widgets if each.label == label)


def heads(tab):
    return json.loads(tab.get("plotly_chart")[0].proto.spec)["layout"]["xaxis"]["ticktext"]


def test_without_a_column_the_page_says_what_to_bring():
    assert "Nothing to compare by" in said(open_page("trends", planted((5, 5))[0]))


def test_it_asks_about_day_and_month_and_follows_columns_and_edits():
    dates = [f"3/{month}/2020" for month in (4, 6, 8) for _ in range(20)]
    study = study_beside(date=dates, team=["red", "blue"] * 30)
    tab = open_page("trends", study)
    assert "do not say whether the day or the month" in said(tab)
    control(tab.segmented_control, "Which day is 3/4/2020?").set_value("day first")
    settle(tab)
    assert "Month" in control(tab.selectbox, "Period").options
    assert md("differs over time (χ²(4) = 120.0") in said(tab)

    study.apply(Merge([0, 1]))
    control(tab.selectbox, "Break down by").set_value("team")
    settle(tab)
    assert md("than chance would give (χ²(1) = 0.0") in said(tab)
    tab.button(key="trends-list").click().run()
    assert md("20 of the group’s 30 documents") in said(tab)
    assert not tab.error


def test_empty_periods_share_a_column_and_a_stray_date_makes_no_peak():
    study = study_beside(date=["2001"] * 30 + ["2002"] * 29 + ["2009"])
    tab = open_page("trends", study)
    assert heads(tab) == ["2001<br>n = 30", "2002–2009<br>n = 30"]
    control(tab.selectbox, "Period").set_value("year")
    assert heads(settle(tab)) == ["2001<br>n = 30", "2002<br>n = 29", "…", "2009<br>n = 1"]
    breakdown = Findings.of(study, [Grouping("date", unit="year")]).breakdowns[0]
    assert "fewer than 2 documents are in the grid only" in lines_note(breakdown, "% of group")
    assert grid_columns(breakdown).tolist() == [0, 1, 2, 8]
    assert all(np.isnan(line.y[-1]) for line in trend_chart(breakdown, "% of group").data)
    assert sum(line.y[-1] for line in trend_chart(breakdown, "Documents").data) == 1


def test_subtopics_take_the_place_of_their_cluster():
    study = study_beside(team=["red", "blue"] * 30)
    run, rows = study.current.run, study.clustering.rows_of(0).tolist()
    paths = {row: ("even", "deep") if row % 2 == 0 else ("odd",) for row in rows}
    study.add(replace(run, clustering=replace(run.clustering, subtopics=paths)))
    finer, labels = by_subtopic(study.clustering), study.clustering.labels
    assert {finer.labels[number]: size for number, size in finer.sizes.items()} == {
        f"{labels[0]} › even": 10, f"{labels[0]} › odd": 10, labels[1]: 20, labels[2]: 20,
    }  # fmt: skip
    tab = open_page("trends", study)
    control(tab.selectbox, "Break down by").set_value("team")
    control(tab.toggle, "Subtopics").set_value(True)
    settle(tab).button(key="trends-list").click().run()
    assert control(tab.selectbox, "Cluster").options[0] == f"{labels[0]} › even"
    assert md("χ²(3) = 20.0") in said(tab)


def test_a_reload_gives_the_same_view():
    study = study_beside(date=["2001-02-03", "2002-05-06"] * 30, team=["a", "b", "c"] * 20)
    tab = open_page("trends", study)
    control(tab.selectbox, "Break down by").set_value("team")
    control(settle(tab).number_input, "Most groups").set_value(2)
    control(settle(tab).segmented_control, "Show").set_value("Documents")
    address = dict(settle(tab).query_params) | {"chart": "Bars", "clusters": ["1"]}
    again = new_tab(**address)
    again.session_state["session-id"] = session_of(tab).id
    go_to(again, "trends")
    assert control(again.selectbox, "Break down by").value == "team"
    assert control(again.number_input, "Most groups").value == 2
    assert control(again.segmented_control, "Show").value == "Documents"
    assert control(again.multiselect, "Clusters to draw").value == [1]


def test_only_a_column_that_is_added_goes_into_the_report():
    study = study_beside(date=["2001", "2002"] * 30, ill=["no", "yes"] * 30, team=["a", "b"] * 30)
    tab = open_page("trends", study)
    for column in ("ill", "team"):
        control(tab.selectbox, "Break down by").set_value(column)
        settle(tab)
    control(tab.checkbox, "Add to the report").check()
    go_to(settle(tab), "explore")
    assert control(tab.multiselect, "Crosstabs in the report and workbook").value == ["team"]
    assert study.reporting.crosstabs == (Grouping("team"),)


def test_a_bad_weight_is_refused_and_a_good_one_reaches_the_crosstab():
    study = study_beside(team=["a", "b"] * 30, gaps=["1"] * 59, wt=["1", "3"] * 30)
    tab = open_page("trends", study)
    control(tab.selectbox, "Weight").set_value("gaps").run()
    assert "blank in row 60" in tab.toast[0].value
    assert control(settle(tab).selectbox, "Weight").value == ""
    control(tab.selectbox, "Weight").set_value("wt")
    assert md("weighted by “wt” (effective base 48)") in said(settle(tab))
    assert heads(tab)[0] == "a<br>n = 30<br>eff. 30"
