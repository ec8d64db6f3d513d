import pandas as pd
import pytest

from cedl_core.corpus import Corpus
from cedl_core.corpus.dates import may_be_dates
from cedl_core.corpus.tables.cells import table_from_columns
from cedl_core.evaluation.breakdowns.columns import choices_in
from cedl_core.evaluation.breakdowns.groups import groups_of
from cedl_core.study.finder import facet_of


def sizes(cells, **options):
    groups = groups_of(pd.Series(cells, dtype="str"), **options)
    return dict(zip(groups.names, groups.members.sum(axis=0).tolist(), strict=True))


def test_of_200_values_the_rare_are_pooled_and_totals_add_up():
    cells = [f"town {n}" for n in range(200) for _ in range(30 - n if n < 10 else 1)] + [""] * 3
    found = sizes(cells)
    assert list(found) == [*(f"town {n}" for n in range(10)), "(190 other values)", "(blank)"]
    assert sum(found.values()) == len(cells)
    assert list(sizes(cells[::-1]).items()) == list(found.items())
    assert len(sizes(cells, most=4)) == 6


def test_a_few_values_are_all_shown_and_na_is_one_of_them():
    assert sizes(["NA", "EU", "EU ", " "]) == {"EU": 2, "NA": 1, "(blank)": 1}


@pytest.mark.parametrize("mark", ["; ", "|", ", "])
def test_a_cell_may_hold_several_values(mark):
    cells = [f"Rye{mark}Oat", "Rye", f"rye{mark}Rye", "Oat", "Spelt"]
    assert sizes(cells) == {"Rye": 3, "Oat": 2, "Spelt": 1}
    assert len(sizes(cells, separator="")) == 5


@pytest.mark.parametrize(
    "cells",
    [
        ["Lyon, France", "Nice, France", "Bonn, Germany"],
        ["Yes, always", "Yes, sometimes", "No"],
        ["1,5", "1", "5"],
        ["R&amp;D", "Sales"],
    ],
)
def test_punctuation_is_no_separator(cells):
    assert set(sizes(cells)) == set(cells)


def test_ratings_keep_their_order_and_ages_fall_into_ranges():
    assert list(sizes(["10", "2", "2", "-1", "10", "10"])) == ["-1", "2", "10"]
    ages = sizes([str(age) for age in range(20, 80)])
    assert ages == {f"{start} to {start + 9}": 10 for start in range(20, 80, 10)}


def test_dates_and_groups_are_offered_first():
    rows = range(40)
    columns = {
        "text": ["words"] * 40,
        "postcode": [str(41000 + row) for row in rows],
        "team": ["red", "blue"] * 20,
        "created": [str(45000 + row) for row in rows],
        "wave": ["2019", "2020"] * 20,
        "empty": [""] * 40,
    }
    table = table_from_columns(columns)
    choices = choices_in(Corpus(table, ("text",)))
    assert (choices.dates, choices.groups) == (("created", "wave"), ("team",))
    assert choices.others == ("postcode",)
    assert may_be_dates(table.postcode) and not may_be_dates(table.team)


def test_numbers_fall_into_ranges_beside_a_few_answers_in_words():
    ages = sizes([*map(str, range(20, 80)), *["Rather not say"] * 4, "n/a", ""])
    ranges = [f"{start} to {start + 9}" for start in range(20, 80, 10)]
    assert list(ages) == [*ranges, "Rather not say", "n/a", "(blank)"]
    assert next(iter(sizes([f"{pay:,}" for pay in range(700, 3700, 50)]))) == "700 to 1,150"


@pytest.mark.parametrize(
    "rising",
    [
        ["98", "1,043", "2,500", "12,000"],
        ["0,5", "2,25", "1.043,5"],
        ["$5", "$40", "$1,200"],
        ["1 - Awful", "2", "3", "4", "10 - Superb", "Don't know"],
        ["Under 18", "18-24", "25-64", "65+"],
        ["Jan", "February", "März", "April", "May", "June", "July", "Aug", "Sept", "Oct", "Dec"],
        ["Monday", "Wednesday", "Friday", "Sunday"],
        ["Strongly disagree", "Disagree", "Agree", "Strongly agree", "No opinion"],
        ["Ward 2", "Ward 10", "Ward 11"],
        ["2023 T3", "2024 T1", "2024 T2"],
    ],
)
def test_values_on_a_scale_keep_its_order_whatever_their_counts(rising):
    cells = [value for count, value in enumerate(rising) for _ in range(1 + count * 7 % 5)]
    assert list(sizes(cells)) == rising


def test_values_on_no_scale_go_by_count():
    assert list(sizes(["May", "Ann", "Ann", "Lee", "Lee", "Lee"])) == ["Lee", "Ann", "May"]


def test_case_makes_no_group_or_filter_value_and_the_cells_stay():
    typed = ["east", "East", "East ", "EAST", "West"]
    cells = pd.Series(typed, dtype="str")
    facet = facet_of(cells)
    assert sizes(typed) == {"East": 4, "West": 1}
    assert facet.values == ["East", "West"] and facet.among(["east"]).sum() == 4
    assert cells.tolist() == typed
    assert facet_of(pd.Series(["1,043", "7", "no idea"], dtype="str")).span == (7, 1043)
