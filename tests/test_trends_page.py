from cedl_core.dashboard.safe_text import md
from cedl_core.study import Merge
from tests.dashboard_driver import open_page, settle
from tests.export.studies import study_beside
from tests.planted import planted


def said(tab):
    return " ".join(each.value for each in (*tab.markdown, *tab.caption, *tab.info, *tab.warning))


def control(widgets, label):
    return next(each for each in widgets if each.label == label)


def test_without_a_column_the_page_says_what_to_bring():
    assert "Nothing to compare by" in said(open_page("trends", planted((5, 5))[0]))


def test_it_asks_about_day_and_month_and_follows_columns_and_edits():
    dates = [f"3/{month}/2020" for month in (4, 6, 8) for _ in range(20)]
    study = study_beside(date=dates, team=["red", "blue"] * 30)
    tab = open_page("trends", study)
    assert "do not say whether the day or the month" in said(tab)
    control(tab.segmented_control, "Which day is 3/4/2020?").set_value("day first")
    settle(tab)
    assert control(tab.selectbox, "Period").value == "month"
    assert md("differs over time (χ²(4) = 120.0") in said(tab)

    study.apply(Merge([0, 1]))
    control(tab.selectbox, "Break down by").set_value("team")
    settle(tab)
    assert md("than chance would give (χ²(1) = 0.0") in said(tab)
    tab.button(key="trends-list").click().run()
    assert md("20 of the group’s 30 documents") in said(tab)
    assert not tab.error
