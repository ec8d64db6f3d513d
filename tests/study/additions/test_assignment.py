from cedl_core import Settings
from cedl_core.corpus import corpus_from_texts
from cedl_core.methods import run
from cedl_core.study import Study, add_documents
from tests.planted import planted


def test_added_rows_get_the_subtopic_of_their_topic():
    (texts, topics), (more, more_topics) = planted((30, 25, 20, 15)), planted((4,) * 4, seed=9)
    study = Study(corpus_from_texts(texts))
    study.add(run(study.corpus, Settings(k=2, depth=2, words_only=True)))
    added = add_documents(study, corpus_from_texts(more))
    subtopics = study.clustering.subtopics
    for row, topic in zip(added, more_topics, strict=True):
        assert {each for old, each in enumerate(topics) if subtopics[old] == subtopics[row]} == {
            topic
        }
