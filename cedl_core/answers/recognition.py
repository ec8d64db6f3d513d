"""Whether a corpus holds open answers or reviews, and the question that they answer."""

import re
from statistics import median

from cedl_core.corpus import Corpus
from cedl_core.corpus.non_answers import BLANK, non_answer
from cedl_core.corpus.tables.cells import count_words
from cedl_core.corpus.tables.column_names import head_word, is_question, name_words

_SAMPLE = 500
_MOST_WORDS = 120
_NON_ANSWERS = 0.02
"""In other texts, hardly a row says only "nothing" or "don't know"."""
_ANSWER_WORDS = re.compile(
    r"(answer|response|verbatim|comment|feedback|review|opinion|suggestion|reason)s?|why"
    r"|antwort|kommentar|avis|reponse|commentaires?|respuesta|comentario|resposta|risposta"
)
_RATING_WORDS = re.compile(r"ratings?|stars?|nps|csat|satisfaction|satisfied|recommend|rate")


def holds_open_answers(corpus: Corpus) -> bool:
    """Short texts, with a question, an answer's name, a rating, or some "don't know" among them."""
    texts = list(filter(None, corpus.texts))
    texts = texts[:: len(texts) // _SAMPLE + 1]
    if corpus.noun != "document" or not texts or median(map(count_words, texts)) > _MOST_WORDS:
        return False
    named = (word for name in corpus.text_columns for word in name_words(name))
    if question_of(corpus) or any(map(_ANSWER_WORDS.fullmatch, named)):
        return True
    if any(map(names_a_rating, corpus.table)):
        return True
    return sum(non_answer(text) not in (None, BLANK) for text in texts) >= _NON_ANSWERS * len(texts)


def names_a_rating(name: str) -> bool:
    words = name_words(name)
    # A "rate" is a verb only in a question: "heart rate" is no rating.
    return any(_RATING_WORDS.fullmatch(w) and (w != "rate" or is_question(name)) for w in words)


def question_of(corpus: Corpus) -> str:
    """The wording of the one question that was asked, or "" if it is not known.

    It is the column's label or name, or stands in every row of a column called "question".
    """
    corpus = corpus.whole or corpus
    if len(corpus.text_columns) != 1:
        return ""
    name = corpus.text_columns[0]
    if wording := corpus.questions.get(name) or (name if is_question(name) else ""):
        return wording
    for column in corpus.table:
        if column != name and head_word(column) in ("question", "prompt"):
            asked = set(corpus.table[column].unique()) - {""}
            if len(asked) == 1:
                return asked.pop()
    return ""
