"""One generation of the genetic search, from top to bottom."""

from collections.abc import Sequence

import streamlit as st

from cedl_core.arrays import Matrix
from cedl_core.dashboard.widgets.charts import show_chart
from cedl_core.figures.coclustering import fitness_chart
from cedl_core.figures.lesson import chromosome_chart, matrix_chart
from cedl_core.lesson.generation import Generation


def show_generation(generation: Generation) -> None:
    brood, parents, children = generation.brood, generation.parent_names, generation.child_names
    st.subheader("The population", anchor=False)
    chart = chromosome_chart(generation, generation.parents, _scored(parents, generation.fitness))
    show_chart(chart, "A row is a candidate: its document bits, then its word bits.", "parents")
    fittest = int(generation.fitness.argmax())
    with st.expander(f"Why {parents[fittest]} scores {generation.fitness[fittest]:.3f}"):
        caption = "The lexical table: how often each document uses each of the commonest words."
        show_chart(matrix_chart(generation.table), caption, key="lexical-table")
        st.dataframe(generation.best_blocks, width="content")
        st.caption(
            "Its bits sum that table into these four blocks. Over their total, they are *f*. "
            "Inverting all its word bits would swap the columns and score the same."
        )

    st.subheader("1. Selection", anchor=False)
    st.dataframe(generation.tournaments, height="content")
    st.caption("Each parent is the fittest of a few candidates drawn at random.")

    st.subheader("2. Crossover", anchor=False)
    pairs = zip(children, brood.parents.tolist(), strict=True)
    names = [f"{child} = {parents[first]} + {parents[second]}" for child, (first, second) in pairs]
    chart = chromosome_chart(generation, brood.crossed, names, generation.from_second_parent)
    caption = "Blue comes from the first parent; orange, after each string's cut, from the second."
    show_chart(chart, caption, key="crossover")

    st.subheader("3. Mutation", anchor=False)
    names = _scored(children, generation.new_fitness)
    chart = chromosome_chart(generation, brood.children, names, generation.flipped)
    caption = (
        f"Orange bits flipped: {generation.flipped.sum()} in all. This is the next population."
    )
    show_chart(chart, caption, key="mutation")

    st.subheader("So far", anchor=False)
    caption = "Solid: the best candidate, which never gets worse. Dotted: the mean."
    show_chart(fitness_chart({"Search": generation.curves}), caption, key="lesson-fitness")


def _scored(names: Sequence[str], fitness: Matrix) -> list[str]:
    return [f"{name} · τ {score:.3f}" for name, score in zip(names, fitness, strict=True)]
