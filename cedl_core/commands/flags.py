"""A flag for every declared setting."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from cedl_core.errors import CedlError
from cedl_core.settings import DECLARATIONS, Declaration, Settings

_PLACEHOLDERS = {int: "N", float: "X", str: "NAME", tuple: "FILE"}


def path_of(text: str) -> Path:
    """Windows shells leave ~ as it is."""
    return Path(text).expanduser()


def flag_of(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def add_setting_flags(parser: ArgumentParser) -> None:
    main, more = map(parser.add_argument_group, ("settings", "more settings"))
    for name, declaration in DECLARATIONS.items():
        spellings = dict.fromkeys([flag_of(name), f"--{name.replace('_', '-')}"])
        group = more if declaration.folded else main
        group.add_argument(
            *spellings, dest=name, default=None, help=_help(declaration), **_reading(declaration)
        )


def settings_from(arguments: Namespace) -> Settings:
    given = {name: value for name in DECLARATIONS if (value := vars(arguments)[name]) is not None}
    for name, value in given.items():
        if DECLARATIONS[name].kind is tuple:
            given[name] = _entries(flag_of(name), value)
        DECLARATIONS[name].check(flag_of(name), given[name])
    settings = Settings(**given)
    for name in given:
        if not settings.uses(name):
            users = DECLARATIONS[name].methods
            raise CedlError(
                f"{flag_of(name)} is a setting of --method {' and '.join(users)}, not of "
                f"{settings.method}. Leave it out, or change the method."
            )
    return settings


def list_files(arguments: Namespace) -> list[Path]:
    values = (vars(arguments).get(name) for name in DECLARATIONS)
    return [value for value in values if isinstance(value, Path)]


def _reading(declaration: Declaration) -> dict[str, Any]:
    if declaration.kind is bool:
        return {
            "action": BooleanOptionalAction if declaration.default is not False else "store_true"
        }
    if declaration.choices:
        return {"choices": declaration.choices}
    kind = path_of if declaration.kind is tuple else declaration.kind
    return {"type": kind, "metavar": _PLACEHOLDERS[declaration.kind]}


def _help(declaration: Declaration) -> str:
    text = declaration.help
    if declaration.kind is tuple:
        text += " One entry a line."
    elif declaration.kind is not bool and declaration.default is not None:
        text += f" Default: {declaration.default}."
    return text.replace("%", "%%")


def _entries(flag: str, path: Path) -> tuple[str, ...]:
    from cedl_core.corpus import read_list

    try:
        return read_list(path.read_bytes())
    except OSError as error:
        raise CedlError(
            f"{flag} {path} cannot be read: {error.strerror}. Name a file with one entry a line."
        ) from error
    except CedlError as error:
        raise CedlError(f"{flag} {path}: {error}") from error
