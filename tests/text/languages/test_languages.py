import gzip
import itertools
import json
import random
import re
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cedl_core import read_corpus
from cedl_core.methods import run
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import Settings
from cedl_core.text.cleaning import clean
from cedl_core.text.languages import LANGUAGES, Language, detect_language
from cedl_core.text.phrases.candidates import screen_whole_phrases
from cedl_core.text.phrases.variants import Variants, highlight
from cedl_core.text.tokens import tokenise
from tests.text.languages.corpora import SKETCHES

FOREIGN = sorted(SKETCHES.keys() - {"en"})
ENGLISH, FRENCH = SKETCHES["en"].texts(), SKETCHES["fr"].texts()


def candidates(text, code):
    language = Language(code)
    tokens, variants = tokenise([clean(text)], language), Variants(language)
    return set(screen_whole_phrases(tokens, variants, 100).pool(tokens, variants).texts)


def counted(text, code):
    tokens = tokenise([clean(text)], Language(code))
    return [lemma for each in tokens.ids for lemma in tokens.words[each].counted]


def wording(cluster):
    """Its phrases, and those that its label is made of."""
    return {*re.split(", | & | and ", cluster.label), *cluster.phrases}


@pytest.mark.parametrize("code", FOREIGN)
def test_a_language_is_found_and_clustered_on_its_own_words(code):
    sketch = SKETCHES[code]
    result = run(sketch.texts(), Settings(k=2))
    assert result.features.vectoriser.language.code == code
    assert not result.features.vectoriser.encoded
    assert any("words only" in note for note in result.clustering.notes)
    for topic, rows in zip(
        sketch.topics, result.clustering.assignments.reshape(2, -1), strict=True
    ):
        assert len(set(rows)) == 1
        # A whole word, with its accents and marks, and neither a stop word nor a sentence.
        assert wording(result.clustering.clusters[rows[0]]) <= set(topic)


@pytest.mark.parametrize("code", ["fr", "de", "ru", "ar"])
def test_composed_and_decomposed_letters_are_equal(code):
    texts = SKETCHES[code].texts()
    decomposed = [unicodedata.normalize("NFD", text) for text in texts]
    assert decomposed != texts
    assert candidates(" ".join(decomposed), code) == candidates(" ".join(texts), code)
    assert counted(" ".join(decomposed), code) == counted(" ".join(texts), code)


@pytest.mark.parametrize("other", ["fr", "de", "zh", "te"])
def test_neither_languages_stop_words_become_labels(other):
    result = run(ENGLISH + SKETCHES[other].texts(), Settings(k=4))
    assert set(result.features.vectoriser.language.codes) == {"en", other}
    assert result.features.vectoriser.encoded == result.features.vectoriser.language.is_english
    things = {word for code in ("en", other) for topic in SKETCHES[code].topics for word in topic}
    for cluster in result.clustering.clusters:
        assert wording(cluster) <= things


@pytest.mark.parametrize(
    "answers",
    [
        "price|NA|none|n/a|too expensive|wifi|ok|staff|idk|app",
        "NA|NA|none",
        "Nike|Adidas|Zara|Uniqlo|Lidl|Spotify|Netflix|Lululemon",
        "pricee|delivry|custmer servce|expensiv",
        "coffee|tea|latte|espresso|cappuccino|macchiato|water|juice|café|hot chocolate",
        "|12|?!",
    ],
)
def test_short_english_answers_are_english(answers):
    assert detect_language(answers.split("|")).is_english


@pytest.mark.parametrize(
    ("answers", "code"),
    [
        ("Preis|Lieferung|zu teuer|Qualität|nichts|Service|Kundendienst", "de"),
        ("prix|livraison|trop cher|qualité|rien|service|accueil", "fr"),
        ("цена|доставка|качество", "ru"),
    ],
)
def test_short_foreign_answers_are_not(answers, code):
    assert detect_language(answers.split("|")).code == code


def test_a_few_foreign_rows_leave_a_corpus_english_and_many_make_a_mix():
    assert detect_language(ENGLISH + FRENCH[:3]).code == "en"
    assert detect_language(ENGLISH + FRENCH[:12]).code == "en+fr"
    assert detect_language(ENGLISH[:12] + FRENCH).name == "French and English"


def test_row_order_does_not_change_the_language():
    # Near the share that makes a mix, where a sample that followed the order would waver.
    texts = [f"{text} {number}" for number in range(10) for text in ENGLISH * 9 + FRENCH]
    texts = [f"{text} {row}" for row, text in enumerate(texts)]
    orders = (random.Random(seed).sample(texts, len(texts)) for seed in range(8))
    assert len({detect_language(order) for order in orders}) == 1


def test_an_unlisted_language_is_not_taken_for_english():
    malagasy = "Ny fianarana dia zava-dehibe ho an'ny ankizy rehetra eto Madagasikara ary tokony"
    assert detect_language([malagasy]).code == "und"


def test_english_loads_nothing_of_other_languages():
    script = (
        "import sys; from cedl_core.text.languages import detect_language;"
        "assert detect_language(['the price is too high', 'jquery ajax fails', 'ok']).is_english;"
        "assert not {'py3langid', 'rjieba', 'icu4py'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_public_corpora(shared):
    for path in (shared / "corpora").glob("*.jsonl.gz"):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in itertools.islice(lines, 500)]
        expected = {"gnad_de.jsonl.gz": "de", "thucnews_zh.jsonl.gz": "zh"}.get(path.name, "en")
        assert detect_language(texts).code == expected, path.name


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("iramuteq_theses.txt", "fr"),
        ("txt_cp1252_french.txt", "fr"),
        ("pdf_udhr_russian.pdf", "ru"),
        ("survey_google_forms.csv", "en"),
        ("carrot2_serverfault.json", "en"),
    ],
)
def test_real_files(shared, name, code):
    assert detect_language(read_corpus(shared / "user_files" / name).texts).code == code


def test_the_language_can_be_chosen():
    result = run(FRENCH, Settings(k=2, language="ca+fr"))
    assert result.features.vectoriser.language.name == "Catalan and French"
    with pytest.raises(CedlError, match=r"'french' is not known.*fr \(French\)"):
        run(FRENCH, Settings(language="french"))
    assert LANGUAGES["de"] == "German"


@pytest.mark.parametrize(
    ("code", "text", "wanted", "unwanted"),
    [
        (
            "de",
            "Die Europäische Union berichtet offenbar, die Regierung bringt schnell Geld.",
            "Europäische Union|Regierung|Geld",
            "berichtet|offenbar|bringt|schnell Geld|Europäische",
        ),
        ("de", "die lieferung bleibt aus und der preis steigt", "lieferung|preis", "bleibt|steigt"),
        ("zh", "基金经理放弃了，我们喜欢3G手机", "基金经理|3G手机", "放弃|我们"),
        ("zh", "我們對於大學教育的看法", "大學教育", "我們|對於"),
    ],
)
def test_candidates_are_noun_phrases(code, text, wanted, unwanted):
    found = candidates(text, code)
    assert set(wanted.split("|")) <= found
    assert not set(unwanted.split("|")) & found


@pytest.mark.parametrize(
    ("code", "text", "phrases"),
    [
        (
            "fr",
            "Il n'y a qu'à voir : les droits de l'homme et une politique économique.",
            "voir|droits|homme|droits de l'homme|politique économique",
        ),
        ("es", "La tarjeta de crédito y el empleo.", "tarjeta de crédito|tarjeta|crédito|empleo"),
        (
            "it",
            "La consegna dell'ordine e la sanità.",
            "consegna dell'ordine|consegna|ordine|sanità",
        ),
        ("pt", "O cartão de crédito e a entrega.", "cartão de crédito|cartão|crédito|entrega"),
        ("nl", "Het openbaar vervoer en de levering.", "openbaar vervoer|levering"),
        ("ru", "Это служба поддержки, а не работа.", "служба поддержки|работа"),
        ("ar", "بطاقة الائتمان في المدرسة", "بطاقة الائتمان|المدرسة"),
        ("ja", "それは新しいシステムです", "新しいシステム"),
    ],
)
def test_generic_candidates_lie_between_stop_words(code, text, phrases):
    assert candidates(text, code) == set(phrases.split("|"))


@pytest.mark.parametrize(
    ("code", "one", "other", "are_variants"),
    [
        ("en", "cancelled order", "cancel orders", True),
        ("en", "kubelet logs", "kubelets log", True),
        ("en", "building site", "build site", False),
        ("en", "France", "franc", False),
        ("de", "Klimakonzept", "Klimakonzepts", True),
        ("fr", "covoitureur", "covoitureurs", True),
    ],
)
def test_stems_join_the_forms_that_the_dictionary_lacks(code, one, other, are_variants):
    first, second = Variants(Language(code)).keys_of([one, other])
    assert (first == second) == are_variants


def test_nltk_is_loaded_without_its_slow_extras_and_stays_whole_for_others():
    script = (
        "import sys; from cedl_core.text.languages.lexicons import stem_of;"
        "assert stem_of('labelled', 'en') == 'label';"
        "assert not {'scipy.stats', 'sklearn'} & set(sys.modules);"
        "from nltk.metrics.association import fisher_exact; import scipy.stats;"
        "assert fisher_exact is scipy.stats.fisher_exact"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("fr", "l'école publique", "des écoles publiques"),
        ("fr", "l´éco\u00adle", "L’école"),
        ("de", "der Flüchtling", "den Flüchtlingen"),
        ("ru", "кредитная карта", "кредитную карту"),
        ("ar", "التعليم", "التَّعْلِـيم"),
        ("th", "น\u0e49\u0e33", "น\u0e49\u0e4d\u0e32"),
    ],
)
def test_forms_of_a_word_are_counted_as_one(code, one, other):
    assert counted(one, code) == counted(other, code) != []


def test_chinese_compounds_that_share_a_word_are_linked():
    assert {"港股", "股"} <= set(counted("港股", "zh"))
    assert "股" in counted("认股证", "zh")


@pytest.mark.parametrize(
    ("code", "text", "phrase", "marked"),
    [
        ("fr", "Vive les e\u0301coles !", "école", "e\u0301coles"),
        ("zh", "他是基金经理。", "基金经理", "基金经理"),
        ("th", "เรามีคำถามและหนังสือ", "คำถาม", "คำถาม"),
    ],
)
def test_phrases_are_found_in_the_text_as_typed(code, text, phrase, marked):
    pieces = highlight(text, [phrase], Variants(Language(code)))
    assert [piece for piece, is_marked in pieces if is_marked] == [marked]


@given(
    st.text("aÉßİl'’-.·3 学校がーカำก้\u0301\u200d\u0640\u064eوالिक𠮷゛ﾞ", max_size=20),
    st.sampled_from(["en", "fr", "de", "ar", "zh", "ja", "th", "und", "en+zh", "fr+en"]),
)
def test_no_character_is_lost_or_breaks_the_reading(text, code):
    language = Language(code)
    assert language.segment(text).replace(" ", "") == text.replace(" ", "")
    assert "".join(piece for piece, _ in highlight(text, ["学校"], Variants(language))) == text
    assert all(counted(text, code))


@pytest.mark.parametrize(
    ("code", "count"), [("de", 1), ("fr", 2), ("ru", 3), ("de", 16), ("fr", 16)]
)
def test_a_minority_changes_no_english_text_and_loses_its_stop_words(code, count):
    english = [*ENGLISH, "The war has hurt my son and his car."]
    texts = english + SKETCHES[code].texts()[:count]
    alone, mixed = (run(each, Settings(k=2)).features for each in (english, texts))
    rows = np.arange(len(english))
    assert np.array_equal(alone.of_rows(rows).embeddings, mixed.of_rows(rows).embeddings)
    foreign = {word for topic in SKETCHES[code].topics for word in topic}
    added = set(mixed.vectoriser.vocabulary.spellings) - set(alone.vectoriser.vocabulary.spellings)
    assert added and added <= foreign
    assert {"war", "son", "car"} <= set(mixed.vectoriser.vocabulary.lemmas)


def test_a_few_english_texts_among_german_ones_lose_their_stop_words():
    texts = SKETCHES["de"].texts() + ENGLISH[:2]
    vectoriser = run(texts, Settings(k=2)).features.vectoriser
    assert vectoriser.language.code == "de"
    assert not {"the", "not", "have", "and"} & set(vectoriser.vocabulary.lemmas)


def test_a_large_minority_is_divided_by_topic():
    texts = ENGLISH + SKETCHES["zh"].texts()[4:20]
    features = run(texts, Settings(k=2, language="en+zh")).features
    embeddings = features.of_rows(np.arange(len(ENGLISH), len(texts))).embeddings
    cosines = embeddings @ embeddings.T
    assert cosines[:8, :8].mean() > cosines[:8, 8:].mean() + 0.2
