"""What a column's name says about it. In each list, the likelier names come first."""

import re
import unicodedata
from functools import lru_cache


def _names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


BODY = _names("""
    abstract text body content contents fulltext description summary question snippet comment
    comments review feedback message narrative answer answers response responses verbatim
    complaint tweet post transcript passage paragraph sentence utterance document article
    details reason texte resume commentaire commentaires reponse contenu avis inhalt beschreibung
    zusammenfassung kommentar antwort texto resumen resumo descripcion descricao comentario
    respuesta resposta testo descrizione commento risposta tekst omschrijving текст аннотация
    описание комментарии отзыв ответ 摘要 正文 内容 文本 评论 本文
""")
TITLE = _names("""
    title headline subject heading titre objet titel betreff titulo asunto titolo заголовок
    название 标题 题名 タイトル
""")
TRUTH = _names("""
    truth topic label category class newsgroup intent theme categorie kategorie categoria thema
    tema тема категория 类别 folder
""")
IDENTIFIER = _names("id identifier uid uuid pmid eid key number no nr doi")
DATE = _names("""
    date year published created timestamp datum jahr annee fecha ano anno дата год 日期
""")
# Columns that hold words, but words about a record and not the record's own.
METADATA = frozenset(TRUTH + IDENTIFIER + DATE) | frozenset(
    _names("""
    name names firstname lastname surname username user author authors editor editors creator
    affiliation affiliations address email mail url link links references reference citation
    journal source publisher sponsor sponsors funding copyright license licence keywords tags tag
    type status state priority group segment gender sex age country city region language
    department team product channel agent assignee customer respondent speaker party sentiment
    rating score code cluster topics labels categories file filename path time nom prenom auteur
    autor nombre pays ville land stadt
""")
)


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """`reviewText`, `Review text` and `review_text` give the same words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", spaced))
    return tuple(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", plain).casefold()))


def head_word(name: str) -> str:
    """The word that says what a short name is: the last. A question has none."""
    words = name_words(re.sub(r"\(.*?\)", "", name))
    return words[-1] if 0 < len(words) <= 3 and not name.rstrip().endswith("?") else ""


def rank(name: str, names: tuple[str, ...]) -> tuple[int, int] | None:
    """Lower for a better match: `Title` before `Original title`. None for no match."""
    word = head_word(name)
    return (len(name_words(name)), names.index(word)) if word in names else None
