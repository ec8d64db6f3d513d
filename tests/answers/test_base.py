import numpy as np
import pandas as pd
import pytest

from cedl_core import CEDL, Settings, methods
from cedl_core.answers.base import Respondents
from cedl_core.answers.statements import into_statements
from cedl_core.clustering import Cluster, Clustering
from cedl_core.corpus import Corpus
from cedl_core.corpus.non_answers import BLANK, DONT_KNOW, NOT_APPLICABLE, NOTHING

FOOD, STAFF = 0, 1
ANSWERS = ["Cold soup, stale bread and very rude waiters", "", "Nothing", "Rude staff", "Cold soup"]
THEMES = [FOOD, FOOD, STAFF, -1, -1, STAFF, -1]


def respondents(base="answered"):
    corpus = into_statements(Corpus(pd.DataFrame({"text": ANSWERS}, dtype="str"), ("text",)))
    themes = np.array(THEMES)
    clustering = Clustering(
        *(themes, np.ones(len(themes)), np.full(len(themes), -1)),
        reasons={3: BLANK, 4: NOTHING, 6: "(duplicate)"},
        clusters=(Cluster(FOOD, "food"), Cluster(STAFF, "staff")),
    )
    return Respondents(corpus, clustering, base, "(duplicate)")


def test_a_respondent_counts_once_in_each_theme():
    counted = respondents()
    assert counted.counts() == {FOOD: 1, STAFF: 2}
    assert counted.clustering.assignments.tolist() == [FOOD, -1, -1, STAFF, -1]
    assert counted.clustering.also_in == {0: (STAFF,)}
    assert counted.rows_behind(np.array([0, 3]), STAFF).tolist() == [2, 5]


@pytest.mark.parametrize(
    ("base", "total", "unplaced", "described"),
    [
        ("answered", 3, [NOTHING], "all 3 who answered (1 blank and 1 duplicate left out)"),
        ("everyone", 4, [BLANK, NOTHING], "all 4 respondents (1 duplicate left out)"),
        ("clustered", 2, [], "the 2 respondents that are in a cluster (2 in none and 1 dup"),
    ],
)
def test_each_base(base, total, unplaced, described):
    counted = respondents(base)
    assert counted.total == total
    assert counted.shares()[STAFF] == 2 / total
    assert [reason for reason, _ in counted.unplaced] == unplaced
    assert counted.described.startswith(described)


def test_non_answers_form_no_cluster_and_say_which_kind_they_are():
    texts = ["price", "parking", "high price", "No idea", "", "N/A", "No comment."]
    clustering = methods.run(texts, Settings(k=2, words_only=True)).clustering
    assert clustering.reasons == {3: DONT_KNOW, 4: BLANK, 5: NOT_APPLICABLE, 6: NOTHING}
    model = CEDL(k=2, words_only=True).fit(texts)
    assert model.predict(["no idea!"]).tolist() == [-1]


def test_an_answer_of_only_common_words_is_placed_by_its_sense():
    texts = ["Thanks for the wonderful help", "Many thanks, so grateful", "Grateful thanks to all"]
    texts += ["Cold soup", "The soup was salty", "Better soup", "Thank you", "the and of it"]
    model = CEDL(k=2).fit(texts)
    thanks, soup = model.labels_[[0, 3]]
    assert model.labels_.tolist() == [*[thanks] * 3, *[soup] * 3, thanks, -1]
    assert model.predict(["Thank you so much"]).tolist() == [thanks]
