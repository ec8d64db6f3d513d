"""Open answers: the themes found in statements, their sentiment, and the drivers of a rating.

Run `python -m benchmarks.answers [themes] [sentiment] [drivers]`.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from benchmarks.corpora import SEEDS, path_of, run_parts
from cedl_core import Corpus, Settings, methods, read_corpus
from cedl_core.answers.opinions import COMPLAINT
from cedl_core.corpus.non_answers import NOTHING
from cedl_core.corpus.tables.cells import JOINER
from cedl_core.study import Study, drivers_of, into_statements, opinions_of, respondents_of

CODED = ("nhs_answers", "anes_answers", "opentable")
FEWEST_ANSWERS = 20
Table = Iterator[Sequence[object]]


@cache
def answers_of(name: str) -> Corpus:
    corpus = read_corpus(path_of(name), text="text")
    return corpus.select(np.flatnonzero(list(map(bool, corpus.texts))))


@cache
def study_of(name: str, k: int | None, seed: int) -> Study:
    study = Study(into_statements(answers_of(name)))
    study.add(methods.run(study.corpus, Settings(k=k, seed=seed)))
    return study


def codes_of(name: str, column: str = "codes") -> pd.DataFrame:
    """Answers × the codes that enough answers have."""
    codes = answers_of(name).table[column].str.get_dummies(JOINER)
    return codes.loc[:, (codes.sum() >= FEWEST_ANSWERS) & (codes.columns != "")]


def overlapping_f(codes: np.ndarray, themes: csr_array) -> float:
    """Eq. 18, where an answer may have several codes and several themes."""
    sizes = codes.sum(axis=0)
    f = 2 * (codes.T @ themes) / (sizes[:, None] + themes.sum(axis=0))
    return float(f.max(axis=1) @ sizes / sizes.sum())


def themes() -> Table:
    """F against the coders, with their number of codes as k (means of three seeds)."""
    yield "corpus", "F", "F with (nothing) as a theme", "themes an answer", "coders’"
    found = []
    for name in CODED:
        codes, runs = codes_of(name).to_numpy(), []
        for seed in SEEDS:
            respondents = respondents_of(study_of(name, codes.shape[1], seed))
            members = respondents.members()
            nothing = np.array(respondents.clustering.row_labels()) == NOTHING
            with_nothing = csr_array(np.column_stack([members.toarray(), nothing]))
            scores = (overlapping_f(codes, each) for each in (members, with_nothing))
            runs.append([*scores, members.sum(axis=1).mean(), codes.sum(axis=1).mean()])
        found.append(np.mean(runs, axis=0))
        yield name, *found[-1]
    yield "mean", *np.mean(found, axis=0)


def signs_of(name: str) -> np.ndarray:
    """1 or -1 for an answer that is clearly for or against, and 0 for the rest."""
    table = answers_of(name).table
    if name == "opentable":
        sides = table["polarities"].str.findall(r":(\w+)").map(lambda each: "".join(set(each)))
        return sides.map({"positive": 1, "negative": -1}).fillna(0).to_numpy()
    if name == "airline":
        return -np.ones(len(table))
    column, best = ("sentiment", -1) if name == "nhs_answers" else ("overall_rating", 1)
    return best * np.sign(pd.to_numeric(table[column]) - 3).fillna(0).to_numpy()


def sentiment() -> Table:
    """Balanced accuracy of the sign. airline has complaints only, so there it is their recall."""
    yield "corpus", "answers", "accuracy"
    for name in ("opentable", "nhs_answers", "lounges", "airline"):
        truth, opinions = signs_of(name), opinions_of(study_of(name, 4, 0))
        assert opinions is not None
        found, clear = np.sign(opinions.of_answers), truth != 0
        right = [np.mean(found[truth == sign] == sign) for sign in set(truth[clear])]
        yield name, int(clear.sum()), np.mean(right)


def drivers() -> Table:
    """What lowers opentable's stars most, and which of the crowd's judgements it matches best."""
    yield "k", "driver", "respondents", "effect", "impact", "best match"
    judged = codes_of("opentable", "polarities")
    for k in (None, codes_of("opentable").shape[1]):
        found = drivers_of(study_of("opentable", k, 0))
        assert found is not None
        for each in [each for each in found.drivers if each.kind == COMPLAINT][:3]:
            count = len(each.respondents)
            match = (judged.iloc[each.respondents].sum() / (judged.sum() + count)).idxmax()
            yield k or "chosen", each.name, count, each.effect, each.impact, match


if __name__ == "__main__":
    run_parts(__doc__, themes, sentiment, drivers)
