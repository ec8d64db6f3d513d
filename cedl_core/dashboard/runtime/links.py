"""A sample and its settings as the query of an address, and back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from cedl_core.runtime.errors import CedlError
from cedl_core.settings import DECLARATIONS, Seed, Settings

Query = dict[str, list[str]]

SAMPLE, STUDY, SEEDS = "sample", "study", "seeds"
# A link comes from someone else, so it may not name a folder to read or a model to fetch.
_CARRIED = {name: each for name, each in DECLARATIONS.items() if name != "encoder"}
NAMES = (SAMPLE, STUDY, SEEDS, *DECLARATIONS)
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


def query_of(sample: str, settings: Settings) -> Query:
    """Settings at their default are left out."""
    query = {SAMPLE: [sample]}
    for name, declared in _CARRIED.items():
        value = getattr(settings, name)
        if value != declared.default:
            text = str(value).lower() if declared.kind is bool else str(value)
            query[name] = list(value) if declared.kind is tuple else [text]
    if settings.seeds:
        query[SEEDS] = [json.dumps(asdict(seed)) for seed in settings.seeds]
    return query


def settings_of(query: Mapping[str, Sequence[str]]) -> Settings:
    values = {name: _value(name, query[name]) for name in (*_CARRIED, SEEDS) if query.get(name)}
    try:
        return Settings(**values)
    except CedlError as error:
        raise CedlError(f"The link has a bad setting: {error}") from None


def _value(name: str, texts: Sequence[str]) -> Any:
    try:
        if name == SEEDS:
            return tuple(map(_seed, texts))
        kind = _CARRIED[name].kind
        if kind is tuple:
            return tuple(texts)
        return _TRUTH[texts[-1].lower()] if kind is bool else kind(texts[-1])
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CedlError(f"The link has a bad setting: {name} cannot be {texts[-1]!r}.") from None


def _seed(text: str) -> Seed:
    seed = json.loads(text)
    return Seed(str(seed["phrase"]), tuple(map(str, seed["examples"])))
