"""Users' text, shown as typed. `st.text`, `st.dataframe` and selectbox options need none of it."""

import html
import re

from cedl_core.figures.palette import cluster_colour

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji and arrows after escapes are read; a zero-width space parts them.
_FOUND_LATER = re.compile(
    r":(?=//|[\w+/-]+:)|www(?=\.)|@(?=[\w-]+\.)|<(?=[-=])|-(?=[->])|[>~](?==)", re.IGNORECASE
)


def md(text: object) -> str:
    """One line for anywhere that reads Markdown: labels, captions, alerts, toasts, titles."""
    line = _FOUND_LATER.sub("\\g<0>\u200b", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def swatch(number: int) -> str:
    """A cluster's colour, as HTML for `st.html`."""
    return f'<span class="cedl-swatch" style="background:{cluster_colour(number)}"></span>'


def cluster_html(number: int, label: str) -> str:
    """A cluster's colour and label, for `st.html`."""
    return swatch(number) + html.escape(label)
