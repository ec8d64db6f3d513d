from dataclasses import replace

import numpy as np
import pytest

from cedl_core import CedlError, Settings
from cedl_core.evaluation.measures import f_measure
from cedl_core.labelling.clusters import qualified
from cedl_core.methods import run
from cedl_core.settings import Seed
from cedl_core.study import (
    SET_ASIDE,
    AlsoIn,
    Ban,
    Define,
    MakeCluster,
    Merge,
    Move,
    Rename,
    SetAside,
    Study,
    cluster_rows,
    open_study,
    refit,
    save_study,
    seed_examples,
    seeded,
    split,
    study_of,
)
from cedl_core.study.splitting import FEW_PARTS
from cedl_core.study.steering import steered_settings
from cedl_core.text import vectoriser
from tests.planted import planted
from tests.study.studies import (
    assert_coherent,
    cluster_about,
    corpus_of,
    new_study,
    rows_about,
    screen,
    words_only,
)


def merged(*topics, **more):
    study = new_study(**more)
    study.apply(Merge([cluster_about(study, topic) for topic in topics]))
    return study, cluster_about(study, topics[0])


@pytest.mark.parametrize("k", [2, None])
def test_a_split_finds_the_topics_inside_and_leaves_the_rest(k):
    study, both = merged("bread", "stars")
    before = study.clustering
    study.apply(split(study, both, k))
    after = study.clustering
    assert_coherent(after)
    bread, stars = (set(after.assignments[rows_about(study, t)]) for t in ("bread", "stars"))
    assert not bread & stars
    assert min(bread | stars) == 4
    others = before.assignments != both
    assert (after.assignments[others] == before.assignments[others]).all()
    assert (after.runners_up[others & (before.runners_up == both)] >= 4).all()


def test_a_split_is_redone_with_no_refit(monkeypatch):
    study, both = merged("bread", "stars", depth=2)
    study.apply(AlsoIn([30], both))
    study.apply(split(study, both, 2))
    assert study.clustering.also_in[30][-1] in (4, 5)
    shown = screen(study.clustering)
    monkeypatch.delattr("cedl_core.methods.cluster")
    study.undo()
    study.redo()
    assert screen(study.clustering) == shown


def test_a_split_keeps_repeats_together_and_obeys_bans():
    study, both = merged("bread", "stars", extra=["Sourdough bread", "sour-dough  BREAD", ""])
    study.apply(Move([100, 102], both))
    banned = split(study, both, 2).parts[0].label
    study.apply(Ban(banned))
    study.apply(split(study, both, 2))
    assert study.clustering.assignments[100] == study.clustering.assignments[101]
    assert study.clustering.assignments[102] != -1
    assert banned not in study.clustering.labels.values()


def test_what_cannot_be_split_says_so():
    study = new_study()
    study.apply(MakeCluster([0], "alone"))
    with pytest.raises(CedlError, match="“alone” cannot be split"):
        split(study, 4)


def test_a_split_does_not_overwrite_an_edit_made_while_it_ran():
    study, both = merged("bread", "stars")
    late = split(study, both, 2)
    study.apply(SetAside([0]))
    with pytest.raises(CedlError, match="edited while"):
        study.apply(late)


def test_pinned_clusters_hold_in_a_new_run_beside_the_old():
    study, _ = merged("bread", "stars", "loans")
    pinned = cluster_about(study, "football")
    study.apply(Rename(pinned, "Sport"))
    study.apply(SetAside([0]))
    old = study.current
    new = refit(study, [pinned], words_only(4))
    assert study.runs == (old, new)
    assert_coherent(new.clustering)
    assert new.clustering.cluster(pinned) == old.clustering.cluster(pinned)
    assert new.clustering.rows_of(pinned).tolist() == old.clustering.rows_of(pinned).tolist()
    assert sorted(new.clustering.sizes.values()) == [24, 25, 25, 25]
    assert new.clustering.reasons == {0: SET_ASIDE}
    with pytest.raises(CedlError, match="Every cluster is pinned"):
        refit(study, new.clustering.labels)


def test_seeds_come_from_a_phrase_or_from_rows():
    study = new_study()
    examples = seed_examples(study, [3, 4])
    assert set(examples) == set(study.corpus.texts[3:5])
    settings = seeded(seeded(seeded(Settings(), "rye"), "stars"), " Rye ", examples)
    assert settings.seeds == (Seed("stars"), Seed("Rye", examples))
    with pytest.raises(CedlError, match="needs a phrase"):
        seeded(settings, " ", [""])


def test_only_these_rows_make_a_study_with_all_their_columns():
    study = new_study()
    part = study_of(study, np.array(study.corpus.table["topic"] == "stars"))
    assert part.name == "planted (25 documents)"
    assert part.corpus.table["topic"].tolist() == ["stars"] * 25
    assert not part.runs


def test_a_split_makes_few_parts_unless_asked(monkeypatch):
    study, all_three = merged("bread", "stars", "loans")
    assert 3 <= len(split(study, all_three).parts) <= FEW_PARTS
    monkeypatch.setattr("cedl_core.study.splitting.FEW_PARTS", 2)
    assert [len(split(study, all_three, k).parts) for k in (None, 3)] == [2, 3]


def test_a_part_keeps_the_word_of_the_whole_that_its_documents_hold():
    study, both = merged("bread", "stars")
    edit, features = split(study, both, 2), study.current.run.features
    parts = [replace(each, label="hot") for each in edit.parts]
    rows = [edit.rows[edit.placement.assignments == part] for part in (0, 1)]
    labels = {each.label for each in qualified(parts, rows, "flour", features)}
    assert labels == {"hot (flour)", "hot"}
    assert {each.label for each in qualified(parts, rows, "unheard", features)} == {"hot"}


def test_seeds_hold_for_the_next_refit_until_they_are_dropped(tmp_path):
    study = new_study()
    refit(study, [], seeded(study.current.run.settings, "rye flour"))
    save_study(study, tmp_path / "seeded.cedl")
    study = open_study(tmp_path / "seeded.cedl")
    refit(study, [cluster_about(study, "stars")])
    assert study.clustering.labels[cluster_about(study, "bread")] == "rye flour"
    assert "with the seeds “rye flour”" in study.current.edits[-1].description
    refit(study, [cluster_about(study, "bread")])
    assert steered_settings(study.current).seeds == ()


@pytest.mark.parametrize("changes", [{"landmarks": 30}, {}])
def test_a_split_builds_on_the_encodings_of_its_run(changes, monkeypatch):
    texts, topics = planted((60, 60, 60))
    monkeypatch.setattr("cedl_core.text.embeddings.projection._MOST_TOKENS", 0)
    study = Study(corpus_of(texts))
    study.add(run(texts, Settings(k=1, **changes)), 0)
    encoded, real = [], vectoriser._encode_part
    monkeypatch.setattr(
        vectoriser, "_encode_part", lambda *given: encoded.extend(given[-1]) or real(*given)
    )
    study.apply(split(study, 0, 3))
    assert f_measure(topics, study.clustering.assignments) > 0.97
    assert len(encoded) <= (120 if changes else 0)  # 150 landmarks, less those of the run.


def test_a_cluster_with_no_words_cannot_be_split():
    study, _ = merged("bread", "stars", extra=["", "?!"])
    study.apply(MakeCluster([100, 101], "blank"))
    with pytest.raises(CedlError, match="word"):
        split(study, max(study.clustering.labels))


def test_a_seed_whose_documents_are_pinned_is_refused_with_the_reason():
    study = new_study()
    stars = cluster_about(study, "stars")
    study.apply(Rename(stars, "Sky"))
    settings, contents = study.current.run.settings, study.contents
    ticked = seed_examples(study, rows_about(study, "stars")[:3])
    for seed in (("black hole",), ("Mine", ticked)):
        with pytest.raises(CedlError, match="lie in “Sky”, which is pinned"):
            refit(study, [stars], seeded(settings, *seed))
    assert study.contents is contents
    refit(study, [], seeded(settings, "Mine", ticked))
    assert set(study.clustering.row_labels()[50:75]) == {"Mine"}


def test_a_seed_on_a_theme_that_no_document_has_names_no_cluster():
    study = Study(corpus_of(*planted((12, 12))))
    settings = Settings(k=2, m=20, seeds=(Seed("volcanic eruptions"), Seed("soccer")))
    found = study.add(run(study.corpus, settings)).clustering
    assert "volcanic eruptions" not in found.labels.values()
    assert found.notes == ("No document is about “volcanic eruptions”, so it got no cluster.",)
    assert set(found.row_labels()[12:]) == {"soccer"}
    with pytest.raises(CedlError, match=r"no document .* is about “tax law”"):
        refit(study, [], seeded(replace(settings, seeds=()), "tax law"))


def test_a_seeded_cluster_keeps_a_banned_word_and_once_renamed_grows_no_twin():
    study = new_study()
    study.apply(Ban("flour"))
    refit(study, [], seeded(study.current.run.settings, "rye flour"))
    bread = cluster_about(study, "bread")
    assert study.clustering.labels[bread] == "rye flour"
    study.apply(Rename(bread, "Baking"))
    refit(study, [bread])
    assert "rye flour" not in study.clustering.labels.values()


def test_a_pin_outlasts_its_refit():
    study = new_study()
    refit(study, [2])
    study.apply(Merge([max(study.clustering.labels), 2]))
    assert len(study.clustering.pinned) == 1
    refit(study, [])
    assert not study.clustering.pinned


def test_the_parts_of_a_split_keep_the_name_and_the_definition():
    study, both = merged("bread", "stars")
    study.apply(Rename(both, "Hobbies"))
    study.apply(Define(both, "What people do for fun."))
    study.apply(split(study, both, 2))
    for part in (4, 5):
        assert study.clustering.labels[part].startswith("Hobbies: ")
        assert study.definitions[part] == "Part of “Hobbies”: What people do for fun."


def test_only_the_chosen_rows_are_clustered_and_into_a_few_clusters():
    study = new_study(extra=planted()[0][:3])
    before, rows = study.clustering.assignments, np.arange(0, 92, 4)
    study.apply(cluster_rows(study, rows))
    assert np.flatnonzero(study.clustering.assignments != before).tolist() == rows.tolist()
    assert 2 <= len(set(study.clustering.assignments[rows])) <= 4


def test_a_seed_takes_all_who_say_its_word_and_not_the_topic_that_they_lie_in():
    texts, topics = planted((25, 25, 25))
    with_word = [0, 1, 2, 30, 31, 60]
    texts = [text + " A pilot was late." * (row in with_word) for row, text in enumerate(texts)]
    study = Study(corpus_of(texts, topics))
    study.add(run(study.corpus, Settings(k=4, m=40)))
    refit(study, [], seeded(study.current.run.settings, "pilot"))
    named = [row for row, label in enumerate(study.clustering.row_labels()) if label == "pilot"]
    assert set(with_word) <= set(named)
    assert len(named) <= len(with_word) + 2
