"""A study's statements with their sentiment, the user's corrections, and the rating's drivers."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from cedl_core.answers.base import Respondents
from cedl_core.answers.choices import AnswerChoices
from cedl_core.answers.opinions import SENTIMENTS, Opinions
from cedl_core.answers.sentiment import ASKED_FOR, EITHER, guess_asked_for, sentiment_of
from cedl_core.answers.statements import is_statements, spans_of
from cedl_core.answers.tones import read_tones
from cedl_core.arrays import Matrix
from cedl_core.corpus import Corpus
from cedl_core.evaluation.drivers import Drivers, find_drivers
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, silent
from cedl_core.study.answers import choose, rating_of, respondents_of
from cedl_core.study.edits.clustering import EditedClustering
from cedl_core.study.edits.of_rows import checked_rows, counted
from cedl_core.study.model import Study
from cedl_core.study.runs import Contents
from cedl_core.text.embeddings.encoder import is_english_encoder
from cedl_core.text.features import Features

_NOT_ENGLISH = "Sentiment can be read only in English, and these answers are in {}."


def opinions_of(study: Study, progress: Progress = silent) -> Opinions | None:
    """None unless the study's rows are statements. The same object while nothing changes."""
    if not is_statements(study.corpus):
        return None
    respondents, answers = respondents_of(study), study.contents.answers
    known = vars(respondents).get("_opinions")
    if known is None or known[0] is not answers:
        opinions = _opinions(study, respondents, progress)
        known = vars(respondents)["_opinions"] = study.contents.answers, opinions
    return known[1]


def _opinions(study: Study, respondents: Respondents, progress: Progress) -> Opinions:
    corpus, features = respondents.source, respondents.placed.features
    if reason := _why_absent(features):
        return _without_sentiment(respondents, reason)
    answers, spans = _with_tones(study, corpus, features, progress), spans_of(corpus)
    language = features.vectoriser.language
    # No edit changes these scores, so they are kept with the corpus.
    known = vars(corpus).setdefault("_sentiment", {})
    if (key := (answers.asked_for, language)) not in known:
        asked_for = answers.asked_for or guess_asked_for(corpus, answers.tones)
        known[key] = asked_for, sentiment_of(corpus, spans, answers.tones, asked_for, language)
    asked_for, scores = known[key][0], known[key][1].copy()
    scores[list(answers.corrections)] = list(answers.corrections.values())
    return Opinions(
        spans.rows, spans.starts, spans.ends, respondents, scores, answers.corrections, asked_for
    )


def _with_tones(
    study: Study, corpus: Corpus, features: Features, progress: Progress
) -> AnswerChoices:
    """Each statement is read once, and the study keeps the result."""
    answers = study.contents.answers
    if len(answers.tones) == len(corpus):
        return answers
    more = _tones(corpus.texts[len(answers.tones) :], features, progress)
    tones = np.vstack([answers.tones, more])

    def kept(now: Contents) -> Contents:
        return replace(
            now, answers=replace(now.answers, tones=tones) if now.corpus is corpus else now.answers
        )

    study.keep(kept)
    return replace(answers, tones=tones)


def opinions_in(respondents: Respondents[EditedClustering], like: Opinions) -> Opinions:
    """Of rows that were assigned to the study's clusters, and answer the same question."""
    if not like.has_sentiment:
        return _without_sentiment(respondents, like.why_absent)
    corpus, features = respondents.source, respondents.placed.features
    spans, tones = spans_of(corpus), _tones(corpus.texts, features, silent)
    scores = sentiment_of(corpus, spans, tones, like.asked_for, features.vectoriser.language)
    return Opinions(spans.rows, spans.starts, spans.ends, respondents, scores, {}, like.asked_for)


def correct_sentiment(study: Study, rows: ArrayLike, side: str) -> None:
    """Say that these statements, and their repeats, are "praise", "neutral" or a "complaint"."""
    opinions = opinions_of(study)
    if opinions is None or not opinions.has_sentiment:
        raise CedlError(opinions.why_absent if opinions else "Only statements have a sentiment.")
    if side not in SENTIMENTS:
        raise CedlError(f"“{side}” is not a sentiment. Choose from {', '.join(SENTIMENTS)}.")
    given = checked_rows(rows, len(study.corpus))
    repeats = study.with_repeats(given)
    # "The staff" is praise in one answer and a complaint in another.
    chosen = repeats[np.isin(opinions.sides[repeats], opinions.sides[given])]
    corrected = dict.fromkeys(chosen.tolist(), SENTIMENTS[side])

    def changed(now: Contents) -> Contents:
        corrections = {**now.answers.corrections, **corrected}
        return replace(now, answers=replace(now.answers, corrections=corrections))

    study.change(changed, f"Marked {counted(chosen, 'statement')} as {side}")


def choose_asked_for(study: Study, asked_for: str) -> None:
    """Whether the question asks for "faults", "merits" or "either"."""
    if asked_for not in ASKED_FOR:
        raise CedlError(f"A question asks for {', '.join(ASKED_FOR)}, not “{asked_for}”.")
    said = f"Said that the question asks for {ASKED_FOR[asked_for].lower()}"
    choose(study, said, asked_for=asked_for)


def drivers_of(study: Study) -> Drivers | None:
    """None without a rating column."""
    if not (column := rating_of(study)):
        return None
    return find_drivers(respondents_of(study), column, opinions_of(study))


def _why_absent(features: Features) -> str:
    language = features.vectoriser.language
    return "" if "en" in language.codes else _NOT_ENGLISH.format(language.name)


def _without_sentiment(respondents: Respondents, reason: str) -> Opinions:
    spans, none = spans_of(respondents.source), np.full(len(respondents.source), np.nan)
    return Opinions(spans.rows, spans.starts, spans.ends, respondents, none, {}, EITHER, reason)


def _tones(texts: list[str], features: Features, progress: Progress) -> Matrix:
    """The texts are the last rows of the features, whose embeddings save encoding them again."""
    vectoriser, documents = features.vectoriser, features.documents.of_row[-len(texts) :]
    is_usable = vectoriser.encoded and is_english_encoder(vectoriser.encoder)
    embeddings = features.vectors.embeddings[documents] if is_usable else None
    return read_tones(texts, embeddings, progress)
