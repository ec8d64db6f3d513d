"""What differs from one language to the next: words, lemmas, parts of speech and grammar."""

from cedl_core.text.languages.detection import detect_language
from cedl_core.text.languages.language import Language
from cedl_core.text.languages.lexicons import LANGUAGES

__all__ = ["LANGUAGES", "Language", "detect_language"]
