"""Writes docs/settings.md from the declarations in cedl_core/settings.py.

Run it from the project's folder: python -m scripts.write_settings_page
"""

from pathlib import Path

from cedl_core.commands.arguments import flag_of
from cedl_core.settings import DECLARATIONS, Declaration, method_name

PAGE = Path(__file__).resolve().parents[1] / "docs" / "settings.md"
_INTRODUCTION = """\
# Settings

<!-- Written by `python -m scripts.write_settings_page`. Edit cedl_core/settings.py instead. -->

Each setting is a control in the dashboard's sidebar, a flag of [`cedl cluster`](command-line.md)
and a keyword of `cedl_core.Settings`, where `--words-only` is `words_only`. On the command line, a
list is a text file with one entry a line. The report and the workbook give the value that each
automatic setting took.
"""
_HEAD = "| Setting | Flag | Values | Default | What it does |\n|---|---|---|---|---|"


def settings_page() -> str:
    sections: dict[tuple[str, ...], list[str]] = {}
    for name, declaration in DECLARATIONS.items():
        cells = (declaration.title, f"`{flag_of(name)}`", *_values(declaration), declaration.help)
        row = " | ".join(cell.replace("|", "\\|").replace("*", "\\*") for cell in cells)
        sections.setdefault(declaration.methods, []).append(f"| {row} |")
    tables = (
        "\n".join(
            [f"## {' and '.join(map(method_name, methods)) or 'Every method'}\n", _HEAD, *rows]
        )
        for methods, rows in sections.items()
    )
    return "\n".join([_INTRODUCTION, "\n\n".join(tables), ""])


def _values(declaration: Declaration) -> tuple[str, str]:
    """What it can be, and its default."""
    default = "automatic" if declaration.default is None else str(declaration.default)
    if declaration.choices:
        return ", ".join(f"`{choice}`" for choice in declaration.choices), default
    if declaration.kind is bool:
        return "on or off", {True: "on", False: "off"}.get(declaration.default, default)
    if declaration.kind is tuple:
        return "a list", "empty"
    if declaration.low is None:
        return "text", default
    return f"{declaration.low:,} to {declaration.high:,}", default


if __name__ == "__main__":
    PAGE.write_text(settings_page(), encoding="utf-8", newline="\n")
