import numpy as np
import pandas as pd
import pytest

from cedl_core import CedlError, Corpus
from cedl_core.corpus.model import text_account
from cedl_core.corpus.weights import effective_base


def corpus_with(*weights):
    return Corpus(pd.DataFrame({"text": "rye", "wt": weights}, dtype="str"), ("text",))


@pytest.mark.parametrize(
    "cells",
    [("0.5", "1.5", "0"), (".5", " 1.5", "0"), ("0,5", "1,5", "0"), ("500", "1,500", "0.0")],
)
def test_weights_are_read_as_they_are_typed(cells):
    assert corpus_with(*cells).with_columns(weight="WT").weights.tolist() == [0.75, 2.25, 0]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (("1", "", " "), "blank in 2 rows, first in row 2"),
        (("1", "-2", "x"), r"negative in row 2 \(“-2”\), and no number in row 3 \(“x”\)"),
        (("1", "inf", "nan"), "no number in 2 rows"),
        (("0", "0"), "0 in every row"),
    ],
)
def test_bad_weights_are_refused_with_their_rows(cells, cause):
    with pytest.raises(CedlError, match=f"“wt” cannot be the weight: it is {cause}"):
        corpus_with(*cells).with_columns(weight="wt")


def test_added_rows_need_weights_too():
    weighted = corpus_with("1", "2").with_columns(weight="wt")
    assert weighted.extended(corpus_with("3")).weights.tolist() == [0.5, 1, 1.5]
    with pytest.raises(CedlError, match="blank in row 3"):
        weighted.extended(corpus_with(""))


def test_the_effective_base_is_that_of_kish():
    assert effective_base(np.array([1, 1, 2, 4.0])) == pytest.approx(64 / 22)


def test_a_column_that_is_named_as_a_weight_is_pointed_out_and_not_used():
    corpus = corpus_with("1", "3")
    assert corpus.weights.tolist() == [1, 1] and "choose “wt”" in text_account(corpus)[-1]
    assert "“wt”" not in " ".join(text_account(corpus.with_columns(weight="wt")))
