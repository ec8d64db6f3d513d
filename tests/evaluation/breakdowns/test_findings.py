import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.sparse import csr_array

from cedl_core.corpus.dates import read_dates
from cedl_core.evaluation.breakdowns.columns import Grouping, choices_in, suitable_columns
from cedl_core.evaluation.breakdowns.crosstab import Breakdown
from cedl_core.evaluation.breakdowns.examination import examine
from cedl_core.evaluation.breakdowns.finding import MOST_FINDINGS, percentages
from cedl_core.evaluation.breakdowns.mean_years import mean_years_of
from cedl_core.evaluation.drivers import find_drivers
from tests.evaluation.breakdowns.tables import respondents


def planted(column, shares, rows=100, **options):
    """Cluster 0 has each value's share of its `rows`, in percent."""
    numbers = np.concatenate([np.arange(rows) >= rows * each / 100 for each in shares.values()])
    return respondents(numbers * 1, **{column: np.repeat(list(shares), rows)}, **options)


def found_in(counted, *columns):
    return examine(counted, list(map(Grouping, columns))).findings


def about_0(counted, *columns):
    return next(each for each in found_in(counted, *columns) if each.cluster == 0)


@pytest.mark.parametrize(
    ("shares", "said"),
    [
        ([40, 40, 22, 4, 4], "fell from 40% of documents before 2013 to 4% after 2013"),
        ([5, 5, 40, 40], "rose from 5% of documents before 2013 to 40% from 2013 on"),
        ([5, 5, 5, 40], "rose from 5% of documents before 2014 to 40% in 2014"),
        (
            [5, 5, 50, 50, 9],
            "peaked in 2013–2014, at 50% of documents, against 5% before and 9% after",
        ),
    ],
)
def test_a_trend_is_told_with_its_periods(shares, said):
    finding = about_0(planted("year", dict(enumerate(shares, 2011))), "year")
    assert finding.sentence == f"“<b>0” {said}."


def test_months_are_named_in_words():
    counted = planted("date", {"2020-01": 5, "2020-02": 5, "2020-03": 45})
    assert "before Mar 2020 to 45% in Mar 2020" in about_0(counted, "date").sentence
    counted = planted("date", {"2020-01-05": 5, "2020-02-05": 45, "2020-03-05": 45})
    assert "on 5 Jan 2020 to 45% after 5 Jan 2020" in about_0(counted, "date").sentence


def test_every_cut_point_cluster_column_and_kind_is_paid_for():
    counted = planted("year", {2011: 5, 2012: 5, 2013: 40}, team=["a", "b"] * 150)
    raw = 2 * stats.fisher_exact([[10, 190], [40, 60]], "less").pvalue
    # Three periods give three pairs of ends and one turn, for each of two clusters.
    assert about_0(counted, "year").p == pytest.approx(raw * 4 * 2, rel=1e-9, abs=0)
    assert about_0(counted, "year", "team").p == pytest.approx(raw * 4 * 2 * 2, rel=1e-9, abs=0)


def test_a_group_is_set_against_the_rest_and_leads_to_its_rows():
    finding = about_0(planted("region", {"North": 40, "South": 10, "West": 12, "": 90}), "region")
    assert finding.sentence == (
        "“<b>0” is more common where region is “North”: 40% of documents, against 11% elsewhere."
    )
    assert finding.evidence == "40 of 100, against 22 of 200. Corrected p < 0.001."
    assert finding.rows.tolist() == list(range(40))[::-1]
    assert sorted(finding.sides[1].rows) == [*range(100, 110), *range(200, 212)]


def test_two_groups_give_one_finding_a_cluster():
    found = found_in(planted("sex", {"f": 40, "m": 10}), "sex")
    assert [each.sides[0].short_name for each in sorted(found, key=lambda f: f.cluster)] == [
        "f",
        "m",
    ]
    assert all("where it is" in each.sentence for each in found)


def test_a_small_group_is_never_named():
    counted = respondents([0] * 19 + [1] * 300, ward=["rare"] * 19 + ["a", "b"] * 150)
    assert not any("rare" in each.sentence for each in found_in(counted, "ward"))


def test_a_sure_but_tiny_difference_is_no_finding():
    assert not found_in(planted("team", {"a": 49, "b": 52}, rows=20_000), "team")


def rated(counted):
    drivers = find_drivers(counted, "stars", None)
    return drivers, examine(counted, [Grouping("stars")], drivers).findings


def test_a_driver_is_told_with_its_means_and_claims_no_cause():
    _, found = rated(respondents([0] * 40 + [1, 2] * 60, stars=[1, 2] * 20 + [3, 3, 5, 5] * 30))
    assert found[0].sentence == (
        "“<b>0” goes with a lower rating (stars): a mean of 1.5, against 4.0 for the other "
        "documents."
    )
    assert sorted(found[0].rows) == list(range(40))
    assert {each.kind for each in found} == {"driver"}


def test_passages_of_a_few_documents_do_not_make_a_driver():
    documents = np.arange(44).repeat(30)
    stars = np.array([1, 5] * 14 + [5, 1] * 8)
    drivers, found = rated(respondents(documents % 2, sources=documents, stars=stars[documents]))
    assert min(each.p for each in drivers.drivers) < 1e-6 and not found


def test_a_change_that_is_spread_over_many_clusters_is_found_in_their_theme():
    early = np.arange(600) < 300
    numbers = np.arange(600) % 15 + 15 * (np.arange(600) % 300 >= np.where(early, 210, 90))
    counted = respondents(numbers, year=np.where(early, 2001, 2011))
    assert not found_in(counted, "year")
    vars(counted.placed)["theme_labels"] = dict.fromkeys(range(15), "bread")
    (finding,) = found_in(counted, "year")
    assert (
        finding.sentence == "The theme “bread” fell from 70% of documents in 2001 to 30% in 2011."
    )
    assert finding.subthemes == tuple(range(15)) and sorted(finding.rows) == list(range(210))


def test_the_main_findings_come_first_and_the_list_is_cut():
    chance = np.random.default_rng(0)
    numbers = chance.integers(0, 30, 9000)
    numbers[:1500] = 0
    years = np.where(np.arange(9000) < 1500, 2000, chance.integers(2000, 2010, 9000))
    shops = np.where(numbers > 10, numbers, chance.integers(11, 30, 9000))
    counted = respondents(numbers, year=years, shop=shops)
    examination = examine(counted, [Grouping("shop"), Grouping("year")])
    first, second, *rest = examination.findings
    assert (first.kind, first.cluster, second.kind) == ("trend", 0, "group")
    assert len(rest) + 2 == MOST_FINDINGS < examination.passed
    assert f"main {MOST_FINDINGS} of {examination.passed}" in examination.note


def test_the_order_of_the_rows_changes_nothing():
    chance = np.random.default_rng(1)
    years, weights = chance.integers(2000, 2020, 800), chance.lognormal(0, 0.5, 800)
    numbers = (chance.random(800) < (years - 1999) / 30) * 1
    said = [
        [f.sentence for f in found_in(respondents(numbers[o], weights=weights[o], y=years[o]), "y")]
        for o in (np.arange(800), chance.permutation(800))
    ]
    assert said[0] and sorted(said[0]) == sorted(said[1])


@pytest.mark.parametrize("design", ["plain", "weights", "passages"])
def test_shuffled_columns_seldom_give_a_finding(design):
    chance, reports = np.random.default_rng(0), 60
    owners = np.arange(400).repeat(8 if design == "passages" else 1)
    numbers = np.minimum(chance.geometric(0.25, 400), 12)[owners]
    options = {"weights": chance.lognormal(numbers % 2, 1)} if design == "weights" else {}
    options |= {"sources": owners} if design == "passages" else {}
    columns = {"year": 2020 - chance.geometric(0.2, 400), "team": chance.geometric(0.4, 400)}
    columns["stars"] = np.maximum(6 - chance.geometric(0.7, 400), 1)

    def has_finding():
        shuffled = {name: chance.permutation(cells)[owners] for name, cells in columns.items()}
        counted = respondents(numbers, **options, **shuffled)
        drivers = find_drivers(counted, "stars", None)
        return bool(examine(counted, list(map(Grouping, columns)), drivers).findings)

    assert sum(has_finding() for _ in range(reports)) <= reports / 20


def test_columns_about_people_or_the_topic_are_not_examined_unasked():
    fit = ["year", "region", "Product name", "customer segment"]
    unfit = ["Name", "manager", "Assigned to", "Main diagnosis", "keywords", "weight"]
    columns = dict.fromkeys([*fit, *unfit], ["a", "b"] * 20)
    columns |= {"year": [2001, 2002] * 20, "contact": ["a@b.test", "c@d.test"] * 20}
    corpus = respondents([0] * 40, **columns).corpus
    assert suitable_columns(corpus, choices_in(corpus)) == fit


def test_thin_periods_are_joined_unless_their_length_was_chosen():
    years = np.repeat([1990, 1993, 1999, 2000, 2001, 2002, 2003], [2, 3, 10, 60, 60, 60, 60])
    counted = respondents(np.arange(255) % 2, year=years)
    table = Breakdown.by(counted, Grouping("year"))
    assert table.groups.names == ("1990–1999", "2000", "2001", "2002", "2003")
    assert table.bases.tolist() == [15, 60, 60, 60, 60] and not table.significance.too_small
    assert len(Breakdown.by(counted, Grouping("year", unit="year")).groups.names) == 14


def test_mean_years_are_weighted_and_leave_out_undated_rows():
    def of(cells, **options):
        counted = respondents([0] * 6 + [1] * 2, date=cells, **options)
        dates = read_dates(counted.corpus.table["date"])
        return mean_years_of(dates, counted.members(), counted.weights)

    years = ["2000"] * 4 + ["2010", "", "1990", "1990"]
    assert of(years).names == {0: "2002.0"}
    assert of(years, weights=[1, 1, 1, 1, 4, 1, 1, 1]).of_cluster == pytest.approx({0: 2005})
    assert of(["2021-03-01", "2021-03-11"] * 4).names == {0: "6 Mar 2021"}


def test_percentages_never_hide_a_difference_or_a_share():
    assert percentages([0.27, 0.04]) == ["27%", "4%"]
    assert percentages([0.012, 0.008]) == ["1.2%", "0.8%"]
    assert percentages([0.2, 0.003, 0, 0.998]) == ["20%", "0.3%", "0%", "99.8%"]


def test_mean_dates_are_as_exact_as_it_takes_to_tell_them_apart():
    def names(*days):
        members = csr_array(np.repeat(np.eye(2), 6, axis=0))
        dates = read_dates(pd.Series(np.repeat(days, 3), dtype="str"))
        return list(mean_years_of(dates, members, np.ones(12)).names.values())

    assert names("2015-02-17", "2015-02-21", "2015-02-18", "2015-02-20") == []
    early, late = names("2021-01-05", "2022-12-05", "2021-01-25", "2022-12-05")
    assert (early, late) == ("21 Dec 2021", "31 Dec 2021")
