"""Edits, added rows and saving, across the levels of one tree."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from cedl_core import CEDL, methods
from cedl_core.cache import StageCache
from cedl_core.export.findings import Findings
from cedl_core.export.table import result_table
from cedl_core.runtime.errors import CedlError
from cedl_core.study import (
    SET_ASIDE,
    AlsoIn,
    Ban,
    ChangeQuotes,
    Define,
    MakeCluster,
    Merge,
    Move,
    Rename,
    RenameTheme,
    SetAside,
    add_documents,
    change_level,
    refit,
    split,
    study_bytes,
)
from cedl_core.study.levels import carried_note, levels_around
from cedl_core.study.storage.file import study_from_bytes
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

CACHE = StageCache()


def at(study, k):
    return change_level(study, k, CACHE).clustering


def parts(clustering, rows=slice(None)):
    """The clusters as sets of rows, whatever their numbers."""
    numbers = np.unique(clustering.assignments[rows])
    return {frozenset(np.flatnonzero(clustering.assignments == n).tolist()) for n in numbers}


def first_divided(study, topic):
    """The broadest level at which the topic is several clusters."""
    tree, rows = study.clustering.tree, rows_about(study, topic)
    return next(k for k in range(5, tree.finest + 1) if len(set(tree.cut(k)[rows])) > 1)


def siblings(study):
    """Two of the four clusters that are one at k = 3, and the other two."""
    broad, now = study.clustering.tree.cut(3), study.clustering
    by_size = sorted(now.labels, key=lambda n: -np.count_nonzero(broad == broad[now.rows_of(n)[0]]))
    return by_size[:2], by_size[2:]


def test_another_level_is_what_a_run_with_that_k_gives():
    study = new_study()
    fresh = methods.run(study.corpus, words_only(7)).clustering
    assert at(study, 7).clusters == fresh.clusters
    np.testing.assert_array_equal(study.clustering.assignments, fresh.assignments)
    np.testing.assert_allclose(study.clustering.scores, fresh.scores, atol=1e-3)


def test_a_name_is_the_theme_of_its_parts_and_comes_back():
    study = new_study()
    rows, number = rows_about(study, "stars"), cluster_about(study, "stars")
    study.apply(Rename(number, "Astronomy"))
    study.apply(Define(number, "Things in the sky"))
    edited = screen(study.clustering)

    finer = at(study, first_divided(study, "stars"))
    assert finer.theme_labels == dict.fromkeys(set(finer.assignments[rows]), "Astronomy")
    assert "Astronomy" not in finer.labels.values() and not finer.definitions
    assert set(result_table(Findings.of(study))["cluster_theme"][rows]) == {"Astronomy"}
    assert "Astronomy" not in at(study, 1).labels.values()
    assert carried_note(study.current).endswith("Kept for other levels: “Astronomy”.")
    assert screen(at(study, 4)) == edited and len(study.runs) == 1


def test_a_name_stays_on_a_cluster_that_both_levels_have():
    study = new_study()
    _, (lone, _) = siblings(study)
    rows = study.clustering.rows_of(lone)
    study.apply(Rename(lone, "Mine"))
    broader = at(study, 3)
    assert broader.labels[broader.home_of(rows)] == "Mine"


def test_a_renamed_theme_names_the_broader_cluster():
    study = new_study()
    study.apply(Rename(cluster_about(study, "stars"), "Astronomy"))
    at(study, first_divided(study, "stars"))
    study.apply(RenameTheme("Astronomy", "The sky"))
    assert set(study.clustering.theme_labels.values()) == {"The sky"}
    with pytest.raises(CedlError, match="at another level"):
        study.apply(Rename(cluster_about(study, "bread"), "the sky"))
    assert at(study, 4).labels[cluster_about(study, "stars")] == "The sky"


def test_a_moved_row_stays_with_its_new_companions_at_every_level():
    study = new_study()
    stars = rows_about(study, "stars")
    study.apply(Move([0], cluster_about(study, "stars")))
    study.apply(AlsoIn([1], cluster_about(study, "stars")))
    for k in (study.clustering.tree.finest, 6, 4, 2):
        now = at(study, k)
        assert now.assignments[0] in now.assignments[stars] and now.by_hand[0]
        assert {now.assignments[1], *now.also_in.get(1, ())} & set(now.assignments[stars])


def test_what_was_made_set_aside_banned_or_dropped_holds_at_every_level():
    study = new_study()
    for edit in (
        MakeCluster([0, 30], "Odd"),
        SetAside([60]),
        Ban("flour"),
        ChangeQuotes([5], "drop"),
    ):
        study.apply(edit)
    for k in 1, 6:
        now = at(study, k)
        assert sorted(now.rows_of(now.assignments[0])) == [0, 30]
        assert now.labels[now.assignments[0]] == "Odd"
        assert (now.reasons[60], now.quote_choices) == (SET_ASIDE, {5: "drop"})
        assert "flour" not in repr(now.clusters)


def test_a_merge_holds_at_broader_levels_and_is_a_theme_at_finer_ones():
    study = new_study()
    (one, _), (other, _) = siblings(study)
    rows = study.apply(Merge([one, other], "Both")).rows
    assert len(set(at(study, 3).assignments[rows])) == 1
    finer = at(study, study.clustering.tree.finest)
    assert {finer.theme_of(number) for number in finer.assignments[rows]} == {"Both"}


def test_what_a_merge_leaves_of_a_broader_cluster_is_not_named_after_what_it_took():
    study = new_study()
    (taken, left), (kept, _) = siblings(study)
    study.apply(Move(study.clustering.rows_of(left)[:1], kept))  # So that it is the largest.
    rows, label = study.clustering.rows_of(left), study.clustering.labels[left]
    merge = study.apply(Merge([kept, taken]))
    broader = at(study_from_bytes(study_bytes(study), "saved"), 3)
    assert broader.labels[broader.home_of(rows)] == label
    assert broader.labels[broader.home_of(merge.rows)] == merge.found


def test_a_split_takes_the_branches_that_a_finer_level_shows():
    study = new_study()
    rows, k = rows_about(study, "stars"), first_divided(study, "stars")
    finer = methods.recut(study.current.run, study.corpus, words_only(k), CACHE).clustering
    study.apply(split(study, cluster_about(study, "stars"), 2))
    divided = parts(study.clustering)
    assert parts(study.clustering, rows) == parts(finer, rows)
    assert parts(at(study, k)) == parts(finer)
    assert len(at(study, 1).clusters) == 1 and "1 split" in carried_note(study.current)
    assert parts(at(study, 4)) == divided


def test_a_split_parts_a_merge_and_keeps_moved_rows():
    study = new_study()
    study.apply(Move([0], cluster_about(study, "stars")))
    before = parts(study.clustering)
    merged = study.apply(Merge([cluster_about(study, "stars"), cluster_about(study, "loans")]))
    study.apply(split(study, merged.clusters[0], 2))
    assert parts(study.clustering) == before and not study.clustering.theme_labels


def test_a_cluster_with_no_branches_is_fitted_afresh():
    study = new_study()
    study.apply(MakeCluster(np.arange(10, 40), "Mixed"))
    study.apply(split(study, 4, 2))
    assert {frozenset(range(10, 25)), frozenset(range(25, 40))} <= parts(study.clustering)


def test_added_rows_have_a_place_at_each_level_and_follow_the_edits():
    study = new_study()
    study.apply(Rename(cluster_about(study, "stars"), "Astronomy"))
    old, levels = len(study.corpus), {k: at(study, k).assignments for k in (7, 2)}
    added = add_documents(study, corpus_of(planted((0, 0, 6), seed=1)[0]))
    for k, before in levels.items():
        now = at(study, k)
        assert parts(replace(now, assignments=now.assignments[:old])) == parts(
            replace(now, assignments=before)
        )
        assert set(now.assignments[added]) <= set(now.assignments[rows_about(study, "stars")])
    assert set(np.array(at(study, 4).row_labels())[added]) == {"Astronomy"}
    assert study.current.added_rows == 6


def test_a_named_run_stays_at_its_level_and_a_refit_has_none():
    study = new_study()
    study.apply(Ban("flour"))
    study.rename_run(study.current, "Four")
    at(study, 2)
    assert [(run.fit.settings.k, len(run.edits)) for run in study.runs] == [
        (4, 1),
        (2, 1),
    ]
    refit(study, [0])
    with pytest.raises(CedlError, match="no other levels"):
        at(study, 3)


def test_many_clusters_have_themes_that_are_a_broader_cut():
    texts, _ = planted((60, 60, 60, 60))
    model = CEDL(k=21, words_only=True).fit(texts)
    found = model.clustering_
    of_row = np.array(model.cluster_themes_)[model.labels_]
    cut = found.tree.cut(len(found.themes))
    assert len(found.clusters) == 21 > len(found.themes) > 2
    assert len(set(zip(of_row, cut, strict=True))) == len(set(cut))


def test_themes_are_the_same_at_each_level_and_outlast_a_refit():
    study = new_study((60, 60, 60, 60), k=21)
    themes = study.clustering.themes
    assert at(study, 30).themes == themes and not at(study, 20).themes
    at(study, 30)
    refit(study, [0])
    assert {each.label for each in themes} >= set(study.clustering.theme_labels.values()) != set()


def test_broader_and_finer_pass_over_a_level_that_is_nearly_this_one():
    near = replace(new_study().clustering, resolved={"k": 86}, other_ks=(3, 84, 90, 132))
    assert (near.broader_k, near.finer_k) == (3, 132)


def random_edit(study, chance):
    now = study.clustering
    one, other = chance.choices(list(now.labels), k=2)
    rows, name = chance.sample(range(len(study.corpus)), 8), f"name {chance.random()}"
    edits = [Rename(one, name), Define(one, name), Merge([one, other]), Move(rows, one)]
    edits += [AlsoIn(rows, one), MakeCluster(rows, name), SetAside(rows), None]
    return chance.choice(edits) or split(study, one, 2, cache=CACHE)


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_at_any_levels_nest_and_are_undone_and_saved(seed):
    study, chance = new_study(), random.Random(seed)
    untouched, before_edits = screen(study.clustering), []
    for _ in range(12):
        k = chance.choice([2, 4, 6, 9])
        before = screen(at(study, k))
        with suppress(CedlError):
            study.apply(random_edit(study, chance))
            before_edits.append((k, before))
        assert_coherent(study.clustering)

    levels = [at(study, k) for k in (2, 4, 6, 9)]
    for level in levels:
        assert_coherent(level)
        np.testing.assert_array_equal(level.owners[level.leaves], level.assignments)
    for broad, fine in pairwise(levels):
        assert len(broad.clusters) <= len(fine.clusters)
    for level in levels_around(study.current, study.corpus, CACHE):
        assert sum(each.size for each in level.blocks) == sum(levels[0].sizes.values())

    study = study_from_bytes(study_bytes(study), "saved")
    assert study.clustering.colours == levels[-1].colours
    assert screen(at(study, 4)) == screen(levels[1])
    for k, before in reversed(before_edits):
        study.undo()
        assert screen(at(study, k)) == before
    assert screen(at(study, 4)) == untouched
