from dataclasses import replace

import numpy as np

from cedl_core.clustering import Cluster, Clustering
from cedl_core.study.changes import inherited_colours, successors, what_changed


def clustering(rows):
    """A letter a row. Clusters are numbered in alphabetical order, and labelled by their letter."""
    letters, numbers = np.unique(list(rows), return_inverse=True)
    clusters = tuple(Cluster(number, str(each)) for number, each in enumerate(letters))
    return Clustering(numbers, np.ones(len(rows)), numbers, clusters=clusters)


def colours_of_rows(*runs):
    now, remembered = clustering(runs[0]), {}
    for rows in runs[1:]:
        colours, remembered = inherited_colours(now, clustering(rows), remembered)
        assert sorted(colours) == list(range(len(colours)))
        now = replace(clustering(rows), colours=colours)
    return "".join(str(now.colours[number]) for number in now.assignments)


def test_a_colour_follows_its_rows_whatever_their_number():
    assert colours_of_rows("aaabbbcc", "ccaaaabb") == "00111122"


def test_the_larger_part_keeps_the_colour_and_the_other_gets_a_new_one():
    assert colours_of_rows("aaaaabbb", "ccbbbaaa") == "22000111"


def test_a_level_that_comes_back_has_its_colours_even_after_a_tie():
    assert colours_of_rows("aabbccdd", "aaaabbbb", "aaaaaaaa", "bbbbaaaa", "ddccbbaa") == "00112233"


def test_a_selection_goes_where_most_of_its_rows_went():
    assert successors(clustering("aaabbc"), clustering("bbaaaa")) == {0: 1, 1: 0, 2: 0}


def test_it_says_what_moved_and_which_labels_changed():
    before = clustering("aaabbbcc")
    assert what_changed(before, before) == "No document moved, and no label changed."
    assert what_changed(before, clustering("zzbbbbcc"), "answer") == (
        "1 of 8 answers moved, and 1 label changed (“a” is now “z”)."
    )
    assert what_changed(before, clustering("aabbbbbb")) == (
        "2 clusters instead of 3. 3 of 8 documents moved, and no label changed."
    )


def test_at_another_level_it_says_what_was_joined_or_divided():
    assert what_changed(clustering("aaabbbcc"), clustering("aaazzzzz")) == (
        "2 clusters instead of 3: 2 were joined into 1. "
        "No other document moved, and no other label changed."
    )
    assert what_changed(clustering("aaabbbbb"), clustering("zzzbbcdd")) == (
        "4 clusters instead of 2: 1 was divided into 3. "
        "No other document moved, and 1 other label changed (“a” is now “z”)."
    )
