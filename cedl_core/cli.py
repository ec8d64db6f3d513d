"""The `cedl` command. Nothing heavy is imported until a command needs it."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from pkgutil import resolve_name
from threading import current_thread, main_thread

from cedl_core.commands.arguments import build_parser
from cedl_core.commands.console import say
from cedl_core.runtime.errors import CedlError, EncoderUnavailableError

_BAD_INPUT = 2
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may lack a label's letters.
    try:
        arguments = build_parser().parse_args(argv)
        if arguments.command and current_thread() is main_thread():
            # As with Ctrl+C, a file that is half written is then removed.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        command = resolve_name(f"cedl_core.commands.subcommands:{arguments.command or 'dashboard'}")
        command(arguments)
        sys.stdout.flush()
    except CedlError as error:
        can_do_without = isinstance(error, EncoderUnavailableError)
        hint = " To do without the encoder, run `cedl cluster` with --words-only."
        say(f"cedl: {error}{hint if can_do_without else ''}")
        return _BAD_INPUT
    except KeyboardInterrupt:
        say("cedl: stopped.")
        return _INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


if __name__ == "__main__":
    sys.exit(main())
