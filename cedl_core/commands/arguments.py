"""The commands and their options, with a flag for every declared setting."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

from cedl_core.commands.coding import add_coding_options
from cedl_core.export.formats import FORMATS
from cedl_core.runtime.errors import CedlError
from cedl_core.settings import DECLARATIONS, READING_SETTINGS, Declaration, Settings

_PLACEHOLDERS = {int: "N", float: "X", str: "NAME", tuple: "FILE"}


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="cedl",
        description="Turn documents into clusters with readable labels. "
        "Without a command, open the dashboard.",
        allow_abbrev=False,
    )
    _add_dashboard_options(parser)
    commands = parser.add_subparsers(dest="command", title="commands", metavar="[COMMAND]")

    def command(name: str, help: str) -> ArgumentParser:
        return commands.add_parser(name, help=help, description=help, allow_abbrev=False)

    inspect = command("inspect", "Say what the files hold, without clustering them.")
    _add_input(inspect)
    inspect.add_argument("--json", action="store_true", help="Print one JSON object.")

    cluster = command("cluster", "Cluster the files and write every row with its cluster.")
    _add_input(cluster)
    _add_output(cluster)
    cutting = cluster.add_mutually_exclusive_group().add_argument
    cutting("--passages", action="store_true", help="Cut long documents into passages, a row each.")
    cutting(
        "--statements", action="store_true",
        help="Cluster the statements inside each answer, so that it can have several themes.",
    )  # fmt: skip
    cluster.add_argument(
        "--ignore-values", action="append", default=[], metavar="COLUMN",
        help="Ignore this column's values wherever a text spells them out. It may be repeated.",
    )  # fmt: skip
    _add_analysis(cluster, DECLARATIONS)

    code = command("code", "Code the files with a codebook, and write every row with its code.")
    _add_input(code)
    _add_output(code)
    add_coding_options(code, path_of)
    _add_analysis(code, READING_SETTINGS)

    assign = command("assign", "Place new documents in the clusters of a saved study.")
    assign.add_argument("study", type=path_of, metavar="STUDY", help="It is read, not changed.")
    _add_input(assign)
    _add_output(assign)

    _add_drafting(
        command("draft", "Have a language model that you run draft the clusters’ wording.")
    )
    accept = command("accept", "Make the drafts in a table from `cedl draft` edits of the study.")
    accept.add_argument("study", type=path_of, metavar="STUDY", help="It is read, not changed.")
    accept.add_argument("drafts", type=path_of, metavar="DRAFTS", help="The corrected table.")
    _add_output(accept, of_new_rows=False)
    return parser


def path_of(text: str) -> Path:
    """Windows shells leave ~ as it is."""
    return Path(text).expanduser()


def flag_of(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def _add_analysis(parser: ArgumentParser, settings: Iterable[str]) -> None:
    parser.add_argument(
        "--question", action="append", default=[], metavar="COLUMN",
        help="One of a survey's open questions. Repeat it to get them all in one table.",
    )  # fmt: skip
    parser.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="Send the documents to this Dask scheduler's workers to be read, encoded and placed.",
    )
    add_setting_flags(parser, settings)


def add_setting_flags(parser: ArgumentParser, names: Iterable[str] = DECLARATIONS) -> None:
    main, more = map(parser.add_argument_group, ("settings", "more settings"))
    for name in names:
        declaration = DECLARATIONS[name]
        spellings = dict.fromkeys([flag_of(name), f"--{name.replace('_', '-')}"])
        group = more if declaration.folded else main
        group.add_argument(
            *spellings, dest=name, default=None, help=_help(declaration), **_reading(declaration)
        )


def settings_from(arguments: Namespace) -> Settings:
    given = {n: value for n in DECLARATIONS if (value := vars(arguments).get(n)) is not None}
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


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CedlError(f"{message}. See `{self.prog} --help`.")


def _add_dashboard_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("dashboard").add_argument
    add(
        "--port",
        type=int,
        metavar="N",
        help="The port to listen on. Default: 8501, or the next free one.",
    )
    add("--samples", type=path_of, metavar="FOLDER", help="Offer this folder's files as samples.")
    add(
        "--serve", action="append", metavar="HOST",
        help="Serve other people, who will come by this host name. Each sees only their own "
        "studies. May be repeated.",
    )  # fmt: skip
    add("--address", metavar="IP", help="Where to listen. Default: loopback, or all with --serve.")


def _add_input(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=path_of, metavar="FILE", help="Files or folders.")
    add = parser.add_argument_group("reading (found from the files unless given)").add_argument
    add("--text", action="append", metavar="COLUMN", help="A column of text. May be repeated.")
    add("--sheet", metavar="NAME", help="The sheet of a workbook.")
    add("--header-row", type=int, metavar="N", help="The row with the column names; 0 for none.")
    add("--separator", metavar="CHARACTER", help="What stands between cells, such as ; or tab.")
    add("--lines", action=BooleanOptionalAction, help="Each line of a text file is a document.")
    add(
        "--split-at", metavar="LINE",
        help="Start a new document at each line that starts like this, such as 'Interview 1' or "
        "--split-at=-----. Or 'heading 2', 'rule' or 'blank line'.",
    )  # fmt: skip
    add("--encoding", metavar="NAME", help="The encoding of text files, such as utf-8 or cp1252.")


def _add_drafting(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("study", type=path_of, metavar="STUDY", help="It is read, not changed.")
    add("--server", required=True, metavar="ADDRESS", help="Such as http://localhost:11434.")
    add("--out", "-o", required=True, type=path_of, metavar="DRAFTS", help="A new .csv file.")
    add("--model", default="", metavar="NAME", help="Needed if the server has several.")
    add("--cluster", action="append", type=int, metavar="N", help="Only this. May be repeated.")
    add("--send-to", metavar="HOST", help="Agree to send texts to this other computer.")
    add("--timeout", type=float, default=300, metavar="SECONDS", help="For a reply. Default: 300.")
    add("--quiet", "-q", action="store_true", help="Show no progress.")


def _add_output(parser: ArgumentParser, of_new_rows: bool = True) -> None:
    group = parser.add_argument_group("output")
    add = group.add_argument
    add(
        "--out", "-o", action="append", required=of_new_rows, default=[], type=path_of,
        metavar="OUT",
        help=f"The file to write: {', '.join(FORMATS)}. May be repeated.",
    )  # fmt: skip
    add("--save", type=path_of, metavar="STUDY", help="Also save a study, such as work.cedl.")
    add(
        "--by", action="append", metavar="COLUMN",
        help="Add a crosstab by this column to a workbook or report. May be repeated.",
    )  # fmt: skip
    add(
        "--period", choices=("day", "week", "month", "quarter", "half-year", "year", "decade"),
        help="For a crosstab by a date. Default: periods that are long enough to hold enough rows.",
    )  # fmt: skip
    examined = group.add_mutually_exclusive_group().add_argument
    examined(
        "--examine", action="append", metavar="COLUMN",
        help="Seek findings only in this column. May be repeated. Default: the date, the rating, "
        "the group columns that are not personal, and those of --by.",
    )  # fmt: skip
    examined(
        "--no-findings", dest="examine", action="store_const", const=[], help="Examine no column."
    )
    if of_new_rows:
        add("--weight", metavar="COLUMN", help="Weight every share and test by this column.")
    add(
        "--base", choices=("answered", "everyone", "clustered"),
        help="Who the shares are of. Default: all who answered, which leaves out blank rows.",
    )  # fmt: skip
    add("--rating", metavar="COLUMN", help="Find the themes that raise or lower this rating.")
    add(
        "--no-quotes", dest="quotes", action="store_false",
        help="Quote no texts in a report or codebook.",
    )  # fmt: skip
    add("--quiet", "-q", action="store_true", help="Show no progress and no list of clusters.")
    if of_new_rows:
        add("--truth", metavar="COLUMN", help="Print how well the clusters match this column.")
        add("--drop-duplicates", action="store_true", help="Keep the fullest of a set of copies.")
