"""The settings and versions that someone would need to get the same result."""

import platform
import re
import tomllib
from importlib import metadata
from pathlib import PureWindowsPath
from typing import Any

from cedl_core.app_folder import APP_FOLDER
from cedl_core.export.findings import Findings
from cedl_core.settings import DECLARATIONS, method_name
from cedl_core.study.edits.quotes import masked
from cedl_core.text.embeddings.encoder import REPOSITORY, REVISION

_NAMED = re.compile(r"“(.*?)”", re.DOTALL)
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas", "simplemma", "textblob", "stopwordsiso")


def notes(findings: Findings) -> list[str]:
    return [*reading_notes(findings), *findings.clustering.notes]


def reading_notes(findings: Findings) -> list[str]:
    """Less those that name a column or a value which the user did not choose."""
    chosen = {*findings.corpus.text_columns, *(each.groups.column for each in findings.breakdowns)}
    return [note for note in findings.corpus.notes if chosen.issuperset(_NAMED.findall(note))]


def edits(findings: Findings) -> list[str]:
    """A description may quote the opening of a seed's example."""
    return [masked(edit.description) for edit in findings.entry.edits]


def settings_used(findings: Findings) -> list[tuple[str, str]]:
    """Each setting that bears on the method, with the value that an automatic one took."""
    settings, resolved = findings.entry.run.settings, findings.clustering.resolved
    named = {"method": method_name(settings.method), "encoder": encoder_name(findings)}
    rows = [("Text columns", ", ".join(findings.corpus.text_columns))]
    for name, declaration in DECLARATIONS.items():
        value = named.get(name, getattr(settings, name))
        if not settings.uses(name):
            continue
        if value is None and resolved.get(name) is not None:
            rows.append((declaration.title, f"{_shown(resolved[name])} (automatic)"))
        elif value is not None and value != ():
            rows.append((declaration.title, _shown(value)))
    for seed in settings.seeds:
        examples = f"{len(seed.examples):,} example documents" if seed.examples else ""
        rows.append(("Seeded cluster", ", ".join(filter(None, (seed.phrase, examples)))))
    return rows


def encoder_name(findings: Findings) -> str | None:
    """None where none was used. A folder is given by its last name, as its path is private."""
    run = findings.entry.run
    if not run.features.vectoriser.encoded:
        return None
    if run.settings.encoder:
        return PureWindowsPath(run.settings.encoder).name
    return f"{REPOSITORY}, revision {REVISION[:7]}"


def versions(findings: Findings) -> list[tuple[str, str]]:
    encoding = ("onnxruntime", "tokenizers") if encoder_name(findings) else ()
    libraries = [(name, metadata.version(name)) for name in (*_LIBRARIES, *encoding)]
    return [("CEDL", own_version()), ("Python", platform.python_version()), *libraries]


def own_version() -> str:
    """A checkout runs without being installed."""
    project = APP_FOLDER / "pyproject.toml"
    if project.exists():
        return tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"]
    return metadata.version("cedl")


def _shown(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.4g}"
        case tuple():
            return "; ".join(value)
    return str(value)
