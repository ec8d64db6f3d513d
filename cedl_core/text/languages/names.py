"""The languages that can be found or chosen."""

UNKNOWN = "und"
"""ISO 639-2's "undetermined": a language that is none of the others."""

_NAMES = """
    af Afrikaans, sq Albanian, am Amharic, ar Arabic, hy Armenian, az Azerbaijani, eu Basque,
    be Belarusian, bn Bengali, br Breton, bg Bulgarian, my Burmese, ca Catalan, zh Chinese,
    hr Croatian, cs Czech, da Danish, nl Dutch, en English, eo Esperanto, et Estonian, fi Finnish,
    fr French, gl Galician, ka Georgian, de German, el Greek, gu Gujarati, ha Hausa, he Hebrew,
    hi Hindi, hu Hungarian, is Icelandic, id Indonesian, ga Irish, it Italian, ja Japanese,
    kn Kannada, kk Kazakh, km Khmer, ko Korean, ku Kurdish, lo Lao, la Latin, lv Latvian,
    lt Lithuanian, mk Macedonian, ms Malay, ml Malayalam, mt Maltese, mr Marathi, mn Mongolian,
    ne Nepali, no Norwegian, or Odia, fa Persian, pl Polish, pt Portuguese, pa Punjabi,
    ro Romanian, ru Russian, sr Serbian, si Sinhala, sk Slovak, sl Slovenian, so Somali,
    st Sotho, es Spanish, sw Swahili, sv Swedish, tl Tagalog, ta Tamil, te Telugu, th Thai,
    tr Turkish, uk Ukrainian, ur Urdu, uz Uzbek, vi Vietnamese, cy Welsh, yo Yoruba, zu Zulu"""

LANGUAGES: dict[str, str] = {
    **dict(entry.split() for entry in _NAMES.split(",")),
    UNKNOWN: "Another language",
}
"""Each code's name, in the order to offer them."""
