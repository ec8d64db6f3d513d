"""What a column's name says about its content. In each list, the likelier names come first."""

import re
import unicodedata
from functools import lru_cache


def _names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


SURELY_BODY = _names("abstract text body content contents fulltext")
WHOLE_DOCUMENT = SURELY_BODY + _names("description summary")
BODY = WHOLE_DOCUMENT + _names("""
    question snippet comment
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
IDENTIFIER = _names("id identifier uid uuid pmid eid ut key doi number no nr")
DATE = _names("""
    date year published created timestamp datetime datum jahr annee fecha ano anno дата год 日期
""")
_OF_PUBLICATION = {"publication", "pub"}
_OF_UPKEEP = {"updated", "update", "modified", "added", "accessed", "load", "due", "ingestion"}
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


_VERSIONS = _names("en de fr es it pt nl ru zh english raw clean cleaned")  # as in `title_en`
_KNOWN = METADATA | {*BODY, *TITLE}
_BIBLIOGRAPHIC = {
    "article title": "title",
    "document title": "title",
    "abstract note": "abstract",
    "author": "authors",
    "author names": "authors",
    "publication year": "year",
    "source title": "journal",
    "publication title": "journal",
    "author keywords": "keywords",
    "page start": "pages",
    "start page": "pages",
}
PROMPT = re.compile(
    r"(q?\d+\w?[.):]\s+)?(please (describe|tell|explain|give|share|list|write|provide|enter)"
    r"|describe|tell us|write|explain|any other|other comments|additional|in your own words)\b",
    re.IGNORECASE,
)


def common_name(name: str) -> str:
    """The same for names that differ in case, and for two databases' names for one field."""
    return _BIBLIOGRAPHIC.get(name.casefold(), name.casefold())


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """`reviewText`, `Review text` and `review_text` give the same words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", spaced))
    return tuple(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", plain).casefold()))


@lru_cache(maxsize=4096)
def head_word(name: str) -> str:
    """The word that says what a short name is: the last. A question has none."""
    if len(name) > 200 or name.rstrip().endswith("?"):
        return ""
    innermost = name if " " in name else name.rstrip(".").rpartition(".")[2]
    words = name_words(re.sub(r"\(.*?\)", "", innermost))
    if len(words) > 1 and words[-1] in _VERSIONS:
        words = words[:-1]
    if not 0 < len(words) <= 3:
        return ""
    return "abstract" if common_name(name) == "abstract" else words[-1]


def is_known(name: str) -> bool:
    return head_word(name) in _KNOWN


def is_question(name: str) -> bool:
    return name.endswith(("?", ":", "？")) or "? " in name or bool(PROMPT.match(name))


def rank(name: str, names: tuple[str, ...]) -> tuple[int, int] | None:
    """Lower for a better match: `Title` before `Original title`. None for no match."""
    word = head_word(name)
    return (len(name_words(name)), names.index(word)) if word in names else None


def date_rank(name: str) -> tuple[bool, int, int] | None:
    """As `rank`. When a work came out counts most, and when its record was kept up, least."""
    found = rank(re.sub(r"(?<=ed)[ _]?(?i:at|on|utc)$", "", name), DATE)
    if found is None:
        return None
    words = {*name_words(name)}
    return bool(words & _OF_UPKEEP), found[0] - len(words & _OF_PUBLICATION), found[1]
