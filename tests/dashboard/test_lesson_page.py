"""A student with a calculator gets each number of How it works from those printed before it."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from cedl_core.dashboard.how_it_works import NOTES
from cedl_core.lesson.stages import DOCUMENTS
from tests.dashboard_driver import go_to, new_tab, reload, widget
from tests.lesson.test_lesson import ODD_LINES

TEXTS = [
    "Green tea and more green tea, with a lemon cake.",
    "The lemon cake goes with black coffee.",
    "Black coffee is stronger than green tea.",
    "The night train left the central station.",
    "A return ticket for the night train.",
    "The central station sells a return ticket and black coffee.",
    "The night train left the central station.",
    "42",
]
SLIDERS = {"lesson_k": "2", "lesson_w1": "1.5", "lesson_w3": "0.5", "lesson_a": "2.0"}


@pytest.fixture(scope="module")
def step():
    tab = go_to(new_tab().run(), "how_it_works")
    widget(tab, "lesson-texts").set_value("\n".join(TEXTS)).run()
    return lambda name, **query: reload(tab, "how_it_works", lesson_step=name, **SLIDERS, **query)


@pytest.fixture(scope="module")
def printed(step):
    """By chart, the numbers as they are written in the cells."""
    found = {}
    for name in ("Documents", "Phrases", "Similarity", "Embedding", "Topic phrases"):
        for chart in step(name).get("plotly_chart"):
            figure = json.loads(chart.proto.spec)
            if (cells := figure["data"][0])["type"] == "heatmap":
                assert cells["texttemplate"]
                rows, columns = (figure["layout"][each]["ticktext"] for each in ("yaxis", "xaxis"))
                values = [[float(x.replace("−", "-") or 0) for x in row] for row in cells["text"]]
                found[chart.proto.id.split("-", 2)[2]] = pd.DataFrame(values, rows, columns)
    return found


def cos(left, right):
    left, right = (each / np.linalg.norm(each, axis=1)[:, None] for each in (left, right))
    return np.asarray(left) @ np.asarray(right).T


def test_the_weights_follow_from_the_formula(printed):
    for name, term in (("X_dw", "tea (df 2)"), ("X_dp", "green tea (df 2)")):
        weights = printed[name].rename(index=str.lower)
        assert len(weights.columns) == 6
        assert weights.loc[term, "D1"] == pytest.approx((1 + np.log(2)) * (1 + np.log(7 / 3)), 1e-3)


def test_s0_follows_from_the_four_matrices(printed):
    dw = printed["X_dw"].rename(index=lambda name: name.split(" (")[0]).T
    dp, f = printed["X_dp"].T.to_numpy(), printed["F_pd"].to_numpy()
    pw = printed["X_pw"].T.reindex(columns=dw.columns, fill_value=0).to_numpy()
    both = np.hstack([dw, dp])
    across = 0.5 * (dp / dp.max() + cos(dw.to_numpy(), pw))
    s0 = np.block([[1.5 * cos(both, both), across], [across.T, cos(pw, pw) + cos(f, f)]])
    assert s0 == pytest.approx(printed["matrix"].to_numpy(), abs=0.006)


@pytest.mark.parametrize(
    ("name", "row", "column"),
    [
        ("Similarity", "D1", "D3"),
        ("Similarity", "lemon cake", "D2"),
        ("Similarity", "lemon cake", "black coffee"),
        ("Neighbours", "D1", "D2"),
    ],
)
def test_a_worked_cell_adds_up(step, printed, name, row, column):
    board = next(
        t for t in step(name, lesson_row=row, lesson_column=column).tabs if t.label == name
    )
    *cosines, last = (each.value.strip("$\n") for each in board.columns[1].latex)

    def calculated(latex):
        plain = re.sub(r"\\t?frac{(.*?)}{(.*?)}", r"(\1) / (\2)", latex).replace(r"\times", "*")
        return eval(plain)

    for line in [*cosines, last] if name == "Similarity" else cosines:
        working, result = line.split("=")[-2:]
        assert "cos" in working or calculated(working) == pytest.approx(float(result), abs=0.002)
    if name == "Similarity":
        assert float(result) == pytest.approx(printed["matrix"].loc[row, column], abs=0.006)
    else:
        assert last.startswith(f"S_1 ={result} ")


def test_the_scores_follow_from_the_points_and_lead_to_the_label(step, printed):
    places, (*w, b) = printed["places"], printed["boundaries"].to_numpy()
    values = printed["discriminants"]
    again = places.loc[values.index].to_numpy() @ w + b
    assert again == pytest.approx(values.to_numpy(), abs=0.02 * values.abs().max().max())

    tab = step("Labels")
    assert len(tab.dataframe) == 2
    for table in (each.value.set_index("Phrase") for each in tab.dataframe):
        members = ["D4", "D5", "D6"] if "night train" in table.index else ["D1", "D2", "D3"]
        sums = cos(places.loc[table.index].to_numpy(), places.loc[members].to_numpy()).sum(axis=1)
        confidence = table["Discriminant"] / table["Discriminant"].max()
        assert table["Σ cos"].tolist() == pytest.approx(sums, abs=0.01)
        assert table["Score"].tolist() == pytest.approx(sums / sums.max() * confidence**2, abs=0.01)
        final = table[table["Common words"] == table["Common words"].max()]
        assert table.loc[final["Closeness"].idxmax(), "Reached"] == "Label"


def test_a_label_without_the_highest_score_is_explained():
    tab = new_tab().run()
    tab = reload(go_to(tab, "how_it_works"), "how_it_works", lesson_step="Labels", lesson_l="8")
    beaten = [each.value for each in tab.dataframe if each.value["Reached"][0] != "Label"]
    said = " ".join(each.value for each in tab.markdown)
    assert beaten and all(
        f"though “{table['Phrase'][0]}” has the highest" in said for table in beaten
    )


@pytest.mark.parametrize("text", ["\n".join(DOCUMENTS), "apple", "\n".join(ODD_LINES)])
def test_every_step_draws_without_a_corpus(text):
    tab = go_to(new_tab().run(), "how_it_works")
    widget(tab, "lesson-texts").set_value(text).run()
    for step in NOTES:
        tab = reload(tab, "how_it_works", lesson_step=step)
        board = next(each for each in tab.tabs if each.label == step)
        assert not tab.error
        assert board.get("plotly_chart") or board.dataframe or board.info, step
