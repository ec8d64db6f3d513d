"""Writes docs/settings.md from the declarations in cedl_core/settings.py.

Run it from the project's folder: python -m scripts.write_settings_page
"""

from pathlib import Path

from cedl_core.commands.arguments import flag_of
from cedl_core.settings import DECLARATIONS, Declaration, method_name

PAGE = Path(__file__).resolve().parents[1] / "docs" / "settings.md"
_INTRODUCTION = """\
# Settings

<!-- Written by `python -m scripts.write_settings_page`. -->

Each setting is a control in the sidebar, a flag of `cedl cluster` and a keyword of
`cedl_core.Settings`, where `--words-only` is `words_only`. A number or name with no default is
chosen automatically. On the command line, a list is a file with one entry a line.
"""


def settings_page() -> str:
    sections: dict[tuple[str, ...], list[str]] = {}
    for name, declaration in DECLARATIONS.items():
        sections.setdefault(declaration.methods, []).append(_entry(name, declaration))
    lists = (
        "\n".join([f"## {' and '.join(map(method_name, methods)) or 'Every method'}\n", *entries])
        for methods, entries in sections.items()
    )
    return "\n".join([_INTRODUCTION, "\n\n".join(lists), ""])


def _entry(name: str, declaration: Declaration) -> str:
    title, help = (text.replace("*", "\\*") for text in (declaration.title, declaration.help))
    return f"- **{title}**, `{flag_of(name)}`{_values(declaration)}. {help}"


def _values(declaration: Declaration) -> str:
    """What it can be, and its default, in brackets."""
    values = [f"`{choice}`" for choice in declaration.choices]
    if declaration.low is not None:
        values = [f"{declaration.low:,}–{declaration.high:,}"]
    if declaration.kind is tuple:
        values = ["list"]
    if not values:
        return ""
    default = "" if declaration.default in (None, ()) else f"; default `{declaration.default}`"
    return f" ({', '.join(values)}{default})"


if __name__ == "__main__":
    PAGE.write_text(settings_page(), encoding="utf-8", newline="\n")
