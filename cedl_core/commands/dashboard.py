"""`cedl` with no command: the dashboard."""

from argparse import Namespace

from cedl_core.dashboard.runtime.server import launch
from cedl_core.runtime.errors import CedlError

_PORTS = range(1, 65_536)


def run(arguments: Namespace) -> None:
    if arguments.port is not None and arguments.port not in _PORTS:
        raise CedlError(f"--port must be from 1 to {_PORTS[-1]}, not {arguments.port}.")
    launch(arguments.port, arguments.samples, arguments.serve or (), arguments.address)
