import numpy as np
import pytest
from sklearn.base import clone

from benchmarks.coclustering import PRINTED
from cedl_core import CedlError, GeneticCoclustering, read_corpus
from cedl_core.cache import Stage, StageCache
from cedl_core.cocluster.evolution import Interim
from cedl_core.cocluster.pipeline import cluster
from cedl_core.cocluster.trace import block_summary, word_table
from cedl_core.evaluation.measures import match_topics
from cedl_core.methods import run
from cedl_core.preparation import Supplied, prepare
from cedl_core.runtime.progress import Cancelled
from cedl_core.settings import Settings
from tests.planted import planted

TEXTS, TOPICS = planted()
FRUIT = ["apple apple apple apple ox pear 1999", "apple ox pear plum", "the pear and the fig, 1999"]
presets = pytest.mark.parametrize("preset", ["default", "paper"])


def genetic(texts, **changes):
    return run(texts, Settings(method="genetic", **changes))


def words_of(result):
    spellings = result.features.vectoriser.vocabulary.spellings
    return {spellings[word] for word in result.clustering.trace.table.words}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, {"apple", "ox", "pear"}),
        ({"preset": "paper"}, {"apple", "pear"}),
        ({"min_count": 1}, {"apple", "ox", "pear", "plum", "fig"}),
        ({"max_count": 4}, {"ox", "pear"}),
        ({"min_length": 5}, {"apple"}),
        ({"max_words": 2, "min_length": 3, "min_count": 1}, {"apple", "pear"}),
    ],
)
def test_the_filters(changes, words):
    assert words_of(genetic(FRUIT, k=1, **changes)) == words


@pytest.mark.parametrize(
    ("weighting", "heaviest"),
    [("counts", 4), ("log", 1 + np.log(4)), ("tf-idf", (1 + np.log(4)) * (1 + np.log(4 / 3)))],
)
def test_the_weights(weighting, heaviest):
    table = genetic(FRUIT, k=1, weighting=weighting).clustering.trace.table
    assert table.cells.max() == pytest.approx(heaviest)


@pytest.mark.parametrize("changes", [{"min_count": 900}, {"min_length": 12}, {"max_count": 1}])
def test_a_cut_off_that_leaves_nothing_is_named(changes):
    with pytest.raises(CedlError, match=next(iter(changes))):
        genetic(FRUIT, **changes)


@presets
def test_a_document_with_no_counts_left_does_not_stop_it(preset):
    clustering = genetic([*TEXTS, "xylophone", "the of"], k=3, preset=preset).clustering
    assert match_topics(TOPICS, clustering.assignments[:-2]).accuracy == 1
    assert (clustering.assignments[-2:] >= 0).tolist() == [True, False]
    assert clustering.trace.table.cells.shape[0] == clustering.resolved["landmarks"] - 1
    assert clustering.trace.block_table.diagonal().all()
    assert 0 < clustering.trace.tau_b("documents") < 1


@presets
def test_one_huge_document_does_not_outweigh_the_rest(preset):
    result = genetic([*TEXTS, " ".join(TEXTS[::2] * 30)], k=3, preset=preset)
    assert match_topics(TOPICS, result.clustering.assignments[:-1]).accuracy == 1
    assert {"flour", "galaxy", "football"} <= words_of(result)


def test_one_word_answers_get_a_cluster_each():
    texts = ["price"] * 5 + ["staff"] * 4 + ["parking"] * 3 + ["too slow", "slow"]
    assert list(genetic(texts).clustering.labels.values()) == ["price", "staff", "parking", "slow"]


def test_documents_beyond_the_landmarks_are_placed_by_the_word_groups():
    texts, topics = planted((150, 150, 150))
    clustering = genetic(texts, k=3, landmarks=60).clustering
    assert clustering.trace.table.cells.shape[0] == 60
    assert match_topics(topics, clustering.assignments).accuracy > 0.97


def test_the_estimator_chooses_k_and_pairs_words_with_documents():
    model = clone(GeneticCoclustering()).fit(TEXTS)
    assert model.k_ == 3
    assert 2 in model.clustering_.other_ks
    assert model.word_labels_["flour"] == model.labels_[0] == model.predict(["rye flour"])[0]
    assert any(word in model.cluster_labels_[model.labels_[0]] for word in ("bread", "flour"))


def test_the_summary_leads_with_each_topics_words():
    result = genetic(TEXTS, k=3)
    trace, number = result.clustering.trace, result.clustering.assignments[0]
    words = word_table(trace, result.features.vectoriser.vocabulary.spellings)
    summary = block_summary(trace, words, result.clustering.labels, result.clustering.sizes)
    assert set(summary["Leading words"][number].split(", ")[:2]) == {"bread", "flour"}
    assert summary["Documents"].tolist() == [25, 25, 25]
    assert words.set_index("Word").loc["flour", "Used here"] == 1


@presets
def test_a_cancelled_search_can_be_concluded_and_is_not_cached_as_finished(preset):
    settings, cache, seen = Settings(method="genetic", k=2, preset=preset), StageCache(), []

    def listener(step):
        if isinstance(step.detail, Interim):
            seen.append(step.detail)
            if len(seen) == 3:
                raise Cancelled

    with pytest.raises(Cancelled):
        run(TEXTS, settings, cache, listener)
    stopped = cluster(prepare(TEXTS, settings, Stage(cache), Supplied(), False), seen[-1])
    assert "stopped at generation 2" in stopped.notes[0]
    assert stopped.trace.tau_b("documents") == pytest.approx(seen[-1].curves.best[-1], abs=1e-6)
    assert len(run(TEXTS, settings, cache).clustering.trace.curves.best) > 3


@pytest.mark.parametrize(
    "changes", [{"patience": 8}, {"preset": "paper"}, {"preset": "paper", "overlap": 0.3}]
)
def test_a_stopped_search_goes_on_from_there_to_the_same_end(changes):
    settings = Settings(**{"method": "genetic", "k": 3, "population": 12, "patience": 6} | changes)

    def watched(cache):
        steps = []
        result = run(TEXTS, settings, cache, steps.append).clustering
        return result, [step.detail for step in steps if isinstance(step.detail, Interim)]

    whole, generations = watched(StageCache())
    for stop in (2, len(generations) - 3):
        cache = StageCache()
        cluster(prepare(TEXTS, settings, Stage(cache), Supplied(), False), generations[stop])
        resumed, later = watched(cache)
        assert [each.curves.generations for each in later] == list(range(stop, len(generations)))
        assert resumed.trace.curves.mean.tolist() == whole.trace.curves.mean.tolist()
        assert resumed.assignments.tolist() == whole.assignments.tolist()


def test_a_search_cut_short_by_its_limit_says_so():
    assert (
        "limit of 3 generations"
        in genetic(TEXTS, k=2, preset="paper", generations=3).clustering.notes[0]
    )


def test_matching_is_one_to_one_and_counts_unplaced_rows_as_wrong():
    matching = match_topics(list("aaaabbb"), [5, 5, 5, 2, 0, 0, -1])
    assert (matching.clusters, matching.topics) == ([0, 5, 2], ["b", "a"])
    assert matching.accuracy == 5 / 7
    assert PRINTED.accuracy == 0.835


def test_medline_is_told_from_cranfield(shared):
    corpus = read_corpus(shared / "corpora" / "medcran400.jsonl.gz", text=["title", "text"])
    clustering = genetic(corpus).clustering
    assert len(clustering.clusters) == 2
    assert match_topics(corpus.table["topic"], clustering.assignments).accuracy >= 0.985
