"""What a page shows: its column, chart, cluster, search and filters.

Widgets only show this state. It is kept in the address, so a reload and a link give the same view.
Each tab keeps it for each page and study, so it is still there after a visit to another.

    column = view_state.choice(st.selectbox, "column", "Break down by", columns, clears=["unit"])
    shown = view_state.choices(st.multiselect, "clusters", "Clusters", label_of_number)
    finer = view_state.flag(st.toggle, "subtopics", "Subtopics")
    most = view_state.number(st.number_input, "most", "Most groups", 2, 200, 12, width=130)
    typed = view_state.text(st.text_area, "texts", "Documents", EXAMPLES, private=True)
    grid, chart = view_state.tabs("tab", ["Grid", "Chart"])

    st.button("Restore", on_click=view_state.forget, args=("texts",))
    view_state.put("cell", 3)  # State with no widget, such as a click on a chart: in a callback.
    cell = view_state.get("cell", int, None)

The name is the one in the address, so it may not be a setting's. Further arguments go to the
widget, except `clears`, which names the state that a change resets. A value that does not fit,
from a bad link or because the options have changed, gives way to the default. What is private or
too long for an address stays on the server, where a reload finds it and a link does not.

For a value that has another owner, such as a setting or the current run, use `bound`.
"""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from math import isfinite
from typing import Any, TypeVar
from urllib.parse import urlencode

import streamlit as st

from cedl_core.dashboard.runtime.connection import current_session
from cedl_core.settings import DECLARATIONS

Value = TypeVar("Value")
Widget = Callable[..., Any]
Query = dict[str, list[str]]

SAMPLE, STUDY, SEEDS = "sample", "study", "seeds"
NAMES = (SAMPLE, STUDY, SEEDS, *DECLARATIONS)
"""The names in an address that say which study is open. All others belong to the page."""
_HELD = "held"
"""In an address, the token under which the server holds the rest of the state."""
_LONGEST_QUERY = 1500  # With the settings' 6,000, this stays under what proxies accept.
_PAGES_WITHOUT_STUDY = ("how_it_works",)
_ALL, _OPEN = "view-states", "view-state"


@dataclass
class _State:
    values: Query = field(default_factory=dict)
    private: set[str] = field(default_factory=set)
    token: str = field(default_factory=lambda: secrets.token_hex(8))


def choice(
    widget: Widget,
    name: str,
    label: str,
    options: Iterable[Value],
    default: Value | None = None,
    *,
    optional: bool = False,
    **more: Any,
) -> Any:
    """A selectbox, radio, pills or segmented control. Options are told apart by their `str`.

    A mapping gives each option's wording. The default is the first, or with `optional` None.
    """
    known = {_as_text(each): each for each in options}
    listed: list[Any] = list(known.values())
    if default not in listed:
        default = None if optional or not listed else listed[0]
    value = get(name, (dict.fromkeys([""] * optional) | known).__getitem__, default)
    if widget.__name__ in ("pills", "segmented_control"):
        more |= {"default": value, "required": not optional}
    elif optional:  # Only a selectbox that starts empty can be emptied again.
        more |= {"index": None, "preset": True}
    else:
        more["index"] = listed.index(value) if listed else None
    widget(label, listed, **_binding(name, value, more, _wording(options, listed, more)))
    return value


def choices(
    widget: Widget,
    name: str,
    label: str,
    options: Iterable[Value],
    default: Sequence[Value] = (),
    **more: Any,
) -> list[Value]:
    """A multiselect, or pills with `selection_mode="multi"`."""
    known = {_as_text(each): each for each in options}
    listed, texts = list(known.values()), get_all(name)
    value = [known[each] for each in dict.fromkeys(texts) if each in known]
    if not value and texts != [""]:
        value = list(default)
        forget(name)
    elif value and len(value) < len(texts):
        put(name, value)
    more["default"] = value
    widget(label, listed, **_binding(name, value, more, _wording(options, listed, more)))
    return value


def flag(widget: Widget, name: str, label: str, default: bool = False, **more: Any) -> bool:
    """A toggle or a checkbox."""
    value = get(name, lambda text: {"true": True, "false": False}[text.lower()], default)
    widget(label, value, **_binding(name, value, more))
    return value


def number(
    widget: Widget, name: str, label: str, low: Any, high: Any, default: Any, **more: Any
) -> Any:
    """A slider, number box or date box, of the type of `low`. A pair as default makes a range."""

    def parse(text: str) -> Any:
        kind: Any = float if low is None else type(low)
        found: Any = date.fromisoformat(text) if kind is date else kind(text)
        if not (isfinite(found) if low is None else low <= found <= high):
            raise ValueError(text)
        return found

    def parse_range(text: str) -> tuple[Any, Any]:
        first, last = sorted(map(parse, text.split("~")))
        return first, last

    value = get(name, parse_range if isinstance(default, tuple) else parse, default)
    more |= {"min_value": low, "max_value": high, "preset": default is None}
    start = None if default is None else value  # Only a box that starts empty can be emptied.
    widget(label, value=start, **_binding(name, value, more, (low, high)))
    return value


def text(
    widget: Widget, name: str, label: str, default: str = "", *, private: bool = False, **more: Any
) -> str:
    """A text box or area. A `private` text never enters the address."""
    if private:
        _state().private.add(name)
    value = get(name, str, default)
    if value == default:
        forget(name)
    widget(label, value, **_binding(name, value, more))
    return value


def tabs(name: str, labels: Sequence[str]) -> Sequence[Any]:
    """As `st.tabs`. Each has `.open`, so that only the one on show need be drawn."""
    value = get(name, {each: each for each in labels}.__getitem__, labels[0])
    return st.tabs(labels, **_binding(name, value, {"preset": True}, list(labels)))


def get(name: str, parse: Callable[[str], Value], default: Value) -> Value:
    """`parse` refuses a text by raising a ValueError or a LookupError."""
    try:
        return parse(get_all(name)[-1])
    except (ValueError, LookupError, OverflowError):
        forget(name)
        return default


def get_all(name: str) -> list[str]:
    return _state().values.get(name, [])


def put(name: str, value: object) -> None:
    """A list is kept as several texts, and anything else as one."""
    assert name not in (*NAMES, _HELD), f"{name} already has a meaning in an address"
    several = value if isinstance(value, list) else [value]
    _state().values[name] = [_as_text(each) for each in several] or [""]
    _write_address()


def forget(*names: str) -> None:
    """Back to the default. "unit." stands for a group: "unit.age", "unit.year" and so on."""
    values = _state().values
    if gone := [each for each in values if each in names or each[: each.find(".") + 1] in names]:
        for each in gone:
            del values[each]
        _write_address()


def renumber(names: Sequence[str], numbers: Mapping[int, int]) -> None:
    """On every page of the open study. A number that has no successor is forgotten."""
    heirs = {str(old): str(new) for old, new in numbers.items()}
    for (_, study), state in st.session_state[_ALL].items():
        for name in set(names) & set(state.values) if study == current_session().id else ():
            texts = (
                heirs.get(each) if each.isdecimal() else each for each in state.values.pop(name)
            )
            if kept := [each for each in dict.fromkeys(texts) if each is not None]:
                state.values[name] = kept
    _write_address()


def bound(
    name: str,
    value: Any,
    on_change: Callable[[Any], object],
    options: object = None,
    preset: bool = False,
) -> dict[str, Any]:
    """The key and callback of a widget that shows `value`, and tells its owner of a change.

    Start the widget at `value`, or let `preset` do so. If the value did not come from the widget,
    or `options` have changed, it is a new widget: one that is only sent the value can miss it, in
    a closed popover or a busy browser, and its old value then looks like a move by the user.
    """
    stored, record, sending = st.session_state, f"{name}--", f"{name}--preset"
    version, shown = stored.get(record, (0, None))
    key = f"{record}{version}"
    if key not in stored or stored[key] != value or shown != options:
        version += 1
        key, stored[record] = f"{record}{version}", (version, options)
        stored[sending] = preset and value is not None
    if stored[sending]:  # On every rerun, since the widget may not be on screen yet.
        stored[key] = value

    def moved() -> None:
        # The browser may still send the value of a widget that has been replaced.
        if stored[record][0] == version:
            stored[sending] = False
            on_change(stored[key])

    return {"key": key, "on_change": moved}


def open_page(page: str, address: Mapping[str, list[str]]) -> None:
    """Before a page is drawn. `address` is what a tab that has just arrived asks for."""
    session = current_session()
    scope = page, None if page in _PAGES_WITHOUT_STUDY else session.id
    states = st.session_state.setdefault(_ALL, {})
    if scope not in states:
        asked = {name: texts for name, texts in address.items() if name not in NAMES}
        held = session.page_data.get(_HELD, {}).get(asked.pop(_HELD, [""])[-1], _State())
        states[scope] = _State(asked | held.values, set(held.private))
    st.session_state[_OPEN] = states[scope]
    _write_address()


def for_link() -> tuple[Query, bool]:
    """The state that a link can carry, and whether that is all of it."""
    state = _state()
    query = {name: texts for name, texts in state.values.items() if name not in state.private}
    while _length(query) > _LONGEST_QUERY:
        del query[max(query, key=lambda name: _length({name: query[name]}))]
    return query, len(query) == len(state.values)


def read_address() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _write_address() -> None:
    """At each change, since a page that stops early never comes back to the frame."""
    state, (query, whole) = _state(), for_link()
    if not whole:
        rest = {name: texts for name, texts in state.values.items() if name not in query}
        current_session().page_data.setdefault(_HELD, {})[state.token] = _State(rest, state.private)
        query[_HELD] = [state.token]
    address = read_address()
    wanted = {name: texts for name, texts in address.items() if name in NAMES} | query
    if wanted != address:
        st.query_params.from_dict(wanted)


def _binding(name: str, value: Any, more: dict[str, Any], options: object = None) -> dict[str, Any]:
    state, clears = _state(), more.pop("clears", ())

    def changed(new: Any) -> None:
        forget(*clears)
        put(name, new)

    return bound(name, value, changed, (state.token, options), more.pop("preset", False)) | more


def _wording(options: object, listed: list[Any], more: dict[str, Any]) -> list[tuple[str, str]]:
    """The browser remembers a choice by its wording, which an edit can change."""
    usual = options.__getitem__ if isinstance(options, Mapping) else str
    return [(str(each), more.setdefault("format_func", usual)(each)) for each in listed]


def _as_text(value: object) -> str:
    if isinstance(value, tuple):
        return "~".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def _length(query: Query) -> int:
    return len(urlencode(query, doseq=True))


def _state() -> _State:
    return st.session_state[_OPEN]
