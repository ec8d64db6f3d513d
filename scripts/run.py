"""Sets CEDL up in .venv, the first time, and starts it.

python scripts/run.py [ARGUMENTS]        the dashboard, or any `cedl` command
python scripts/run.py test [ARGUMENTS]   the tests
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(*extras: str) -> None:
    """Once for each state of the two files that list the dependencies."""
    listed = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = HOME / f"installed-{hashlib.sha256(listed + str(extras).encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    print("Installing CEDL in .venv. This takes a few minutes, once.", file=sys.stderr)
    venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    # uv installs the same wheels as pip, in a fraction of the time.
    python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    options = "--quiet", "--compile-bytecode", "--python", str(PYTHON)
    python("-m", "uv", "pip", "install", *options, "-e", ".", *extras)
    stamp.touch()


def python(*arguments: str, folder: Path | None = ROOT) -> None:
    if status := subprocess.call([str(PYTHON), *arguments], cwd=folder):
        sys.exit(status)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("CEDL needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("--group", "dev")
        python("-m", "pytest", "--numprocesses", "2", "--dist", "loadfile", *arguments[1:])
    else:
        install()
        python("-m", "cedl_core", *arguments, folder=None)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
