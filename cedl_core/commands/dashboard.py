"""`cedl` with no command: the dashboard."""

from argparse import Namespace

from cedl_core.dashboard.launch import launch


def run(arguments: Namespace) -> None:
    launch(port=arguments.port, samples=arguments.samples)
