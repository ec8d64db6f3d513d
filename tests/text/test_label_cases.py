"""Small files whose clusters were once named after a number's noun, a speaker or a stop word."""

import re

import pytest

from cedl_core import Settings, methods, read_corpus
from cedl_core.text.languages.taggers import tagger_of


@pytest.fixture
def clustered(shared):
    def cluster(name, **settings):
        corpus = read_corpus(shared / "failing_inputs" / name)
        return corpus.texts, methods.run(corpus, Settings(**settings))

    return cluster


def words_of(cluster):
    return set(re.findall(r"\w+", " ".join([cluster.label, *cluster.phrases]).lower()))


def test_labels_keep_the_number_that_tells_clusters_apart(clustered):
    texts, found = clustered("numbers_in_labels.csv")
    labels = [found.clustering.clusters[each].label for each in found.clustering.assignments]
    assert [label.lower() for label in labels] == [text.lower() for text in texts]


def test_an_article_makes_no_cluster(clustered):
    texts, found = clustered("article_makes_a_cluster.csv")
    cluster_of = dict(zip(texts, found.clustering.assignments, strict=True))
    assert cluster_of["parking"] == cluster_of["the parking"]
    labels = [cluster.label for cluster in found.clustering.clusters]
    assert len(set(labels)) == len(labels) and not re.search(r"\(\d", " ".join(labels))


def test_speakers_neither_form_nor_name_clusters(clustered):
    texts, found = clustered("speaker_turns.txt")
    speakers = [text.partition(":")[0].lower() for text in texts]
    assert all(words_of(cluster).isdisjoint(speakers) for cluster in found.clustering.clusters)
    for number in range(4):
        own = zip(speakers, found.clustering.assignments, strict=True)
        assert len({speaker for speaker, cluster in own if cluster == number}) > 1


def test_a_few_german_rows_get_no_stop_word_and_leave_the_encoder_on(clustered):
    _, found = clustered("few_german_rows.csv", k=4)
    assert found.features.vectoriser.encoded
    assert all(
        words_of(each).isdisjoint(tagger_of("de").stop_words) for each in found.clustering.clusters
    )
