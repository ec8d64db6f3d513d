"""A study's respondents, and what the user chooses about them."""

from dataclasses import replace
from typing import Any

from cedl_core.answers.base import BASES, Respondents, checked_base
from cedl_core.corpus import Corpus
from cedl_core.corpus.passages import is_passages
from cedl_core.evaluation.ratings import guess_rating, read_ratings
from cedl_core.runtime.errors import CedlError
from cedl_core.study.edits.clustering import DUPLICATE, EditedClustering
from cedl_core.study.model import Study


def respondents_of(study: Study) -> Respondents[EditedClustering]:
    contents = study.contents
    return respondents_in(contents.corpus, contents.current_run.clustering, contents.answers.base)


def respondents_in(
    corpus: Corpus, clustering: EditedClustering, base: str
) -> Respondents[EditedClustering]:
    """The same object while nothing changes, so that a page counts only once."""
    known = vars(clustering).get("_respondents")
    if known is None or known.source is not corpus or known.base != base:
        known = vars(clustering)["_respondents"] = Respondents(corpus, clustering, base, DUPLICATE)
    return known


def choose_base(study: Study, base: str) -> None:
    """Who every table's shares are of: "answered", "everyone" or "clustered"."""
    said = f"Changed the base to “{BASES[checked_base(base)].lower()}”"
    choose(study, said, base=base)


def choose_rating(study: Study, column: str) -> None:
    """The column whose drivers are found. "" chooses none."""
    corpus = study.corpus.whole or study.corpus
    if column and is_passages(study.corpus):
        raise CedlError("Passages have no rating of their own. Use whole documents or statements.")
    column = column and corpus.column_named(column)
    if column:
        read_ratings(corpus, column)
    said = f"Chose “{column}” as the rating" if column else "Chose no rating"
    choose(study, said, rating=column)


def rating_of(study: Study) -> str:
    """The chosen column, or else the one that is named as a rating, or else ""."""
    if is_passages(study.corpus):  # They would count their document's rating many times.
        return ""
    chosen, corpus = study.contents.answers.rating, study.corpus.whole or study.corpus
    return guess_rating(corpus) if chosen is None else chosen


def choose(study: Study, description: str, **choices: Any) -> None:
    """Set fields of the study's `AnswerChoices`, in a way that can be undone."""
    if any(getattr(study.contents.answers, name) != value for name, value in choices.items()):
        study.change(lambda now: replace(now, answers=replace(now.answers, **choices)), description)
