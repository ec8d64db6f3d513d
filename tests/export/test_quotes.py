from dataclasses import replace

import numpy as np
import pytest
from lxml import html

from cedl_core.export.findings import Findings
from cedl_core.study import (
    ChangeQuotes,
    MakeCluster,
    Merge,
    Move,
    add_documents,
    assign,
    open_study,
    refit,
    save_study,
)
from cedl_core.study.edits.quotes import masked
from cedl_core.study.listing import ALL, listed
from tests.export.studies import exported, sheets_of, study_with
from tests.planted import planted
from tests.study.studies import corpus_of, new_study


def quoted(study, number):
    return [each.row for each in Findings.of(study).quotes.of_cluster(number)]


def examples(findings):
    return {code.cluster.number: code.examples for code in findings.codes}


def with_a_sure_small_cluster():
    study = new_study((60, 8, 20), 3)
    run, fit = study.current.run, study.current.run.clustering
    scores = np.where(fit.assignments == 2, 0.999, fit.scores * 0.9)
    study.add(replace(run, clustering=replace(fit, scores=scores)))
    assert study.clustering.sizes == {0: 60, 1: 20, 2: 8}
    return study


def test_a_small_part_does_not_speak_for_a_merged_cluster():
    study = with_a_sure_small_cluster()
    before = quoted(study, 0)
    study.apply(ChangeQuotes(quoted(study, 2), "drop"))
    study.apply(Merge([0, 2]))
    assert quoted(study, 0) == before == listed(study.clustering, 0)[:3].tolist()
    assert listed(study.clustering, ALL)[0] == before[0]


def test_equal_parts_are_both_quoted():
    study = new_study()
    fitted = study.clustering.assignments
    study.apply(Merge([0, 1]))
    assert set(fitted[quoted(study, 0)]) == {0, 1}


def test_a_cluster_made_by_hand_is_led_by_what_most_of_it_says():
    study = new_study()
    study.apply(MakeCluster([0, 1, *range(80, 95)], "Mine"))
    assert min(quoted(study, 4)) >= 80


def test_a_swap_brings_the_next_and_a_drop_brings_none(tmp_path):
    study = new_study()
    first, second, third, fourth = study.clustering.rows_of(0)[:4]
    study.apply(ChangeQuotes([first], "swap"))
    assert quoted(study, 0) == [second, third, fourth]
    study.apply(ChangeQuotes([third], "drop"))
    save_study(study, tmp_path / "s.cedl")
    study = open_study(tmp_path / "s.cedl")
    assert quoted(study, 0) == [second, fourth]
    for said in (exported(study, ".html").decode(), str(sheets_of(study)["Codebook"])):
        shown = [study.corpus.texts[row] in said for row in (first, second, third, fourth)]
        assert shown == [False, True, False, True]
    study.apply(ChangeQuotes([first], "restore"))
    assert quoted(study, 0) == [first, second]
    study.undo(), study.undo()
    assert quoted(study, 0) == [second, third, fourth]


def test_dropped_quotes_stay_out_whatever_happens_later():
    study = new_study()
    dropped, others = quoted(study, 0), study.clustering.rows_of(0)[3:]
    texts = [study.corpus.texts[row] for row in dropped]
    study.apply(ChangeQuotes(dropped, "drop"))
    more = corpus_of([*texts, *(f"{study.corpus.texts[row]} {texts[0]}" for row in others)])
    assert examples(Findings.of(study).of_assigned(more, assign(study, more)))[0] == ()
    add_documents(study, more)
    assert quoted(study, 0) == []
    study.add(study.current.run)
    assert quoted(study, 0) == []
    study.apply(Move(dropped, 1))
    study.apply(MakeCluster(dropped, "These alone"))
    assert not set(texts) & {each for own in examples(Findings.of(study)).values() for each in own}


def test_undo_brings_a_quote_back_in_a_refitted_run():
    study = new_study()
    before = quoted(study, 0)
    study.apply(ChangeQuotes(before[:1], "drop"))
    refit(study, [0])
    assert quoted(study, 0) == before[1:]
    study.undo(), study.undo()
    assert quoted(study, 0) == before


@pytest.mark.parametrize(
    "private",
    [
        "jo.o'neil+x@mail.example.org", "zoë@clinic.test", "jo (at) clinic.test", "07700 900123",
        "+44 (0)20 7946 0958", "(202) 555-0147", "555-0147", "202.555.0147", "01 99 00 12 34",
        "01.99.00.12.34", "+4930901820", "030/901820", "020\u00a07946\u20110958",
        "０９０１２３４５６７８",
    ],
)  # fmt: skip
def test_addresses_and_phone_numbers_are_masked_whole(private):
    assert masked(f"Try {private}.") in ("Try [e-mail].", "Try [number].")


@pytest.mark.parametrize(
    "plain",
    ["2020-03-04 10:30", "on 04.03.2020", "1990-2005", "£1,250,000", "2 500 000", "0.0000125",
     "@support", "from 10.30 - 11 on ward 12"],
)  # fmt: skip
def test_dates_and_amounts_are_not_masked(plain):
    assert masked(plain) == plain


def test_quotes_are_masked_before_they_are_cut_and_the_table_is_not():
    texts = [f"a@b.test {text:.<380} 07700 900123 and more" for text in planted((20, 20, 20))[0]]
    study = study_with({"text": texts})
    sheets, page = sheets_of(study), html.fromstring(exported(study, ".html").decode())
    quotes = [*page.xpath("//blockquote/text()"), *sheets["Codebook"][1][-3:]]
    assert len(quotes) == 12
    assert all(each.startswith("[e-mail]") and "077" not in each for each in quotes)
    assert [row[0] for row in sheets["Documents"][1:]] == texts


def test_a_fragment_gives_way_to_a_fuller_quote():
    texts = ["Drinks", "The drinks were warm.", "No wine after ten.", "Coffee was good and free."]
    study = study_with({"text": texts + planted((20, 20, 20))[0]})
    quotes = Findings.of(study).quotes
    assert [each.row for each in quotes.among(np.arange(4))] == [1, 2, 3, 0]
