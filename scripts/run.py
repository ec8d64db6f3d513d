"""Sets CEDL up in .venv, the first time, and starts it.

python scripts/run.py [ARGUMENTS]               the dashboard, or any `cedl` command
python scripts/run.py test [ARGUMENTS]          the tests
python scripts/run.py test-lowest [ARGUMENTS]   the tests, on the lowest versions that we declare
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTEST = "-m", "pytest", "--numprocesses", "2", "--dist", "loadfile", "--no-loadscope-reorder"


def install(home: Path, *steps: tuple[str, ...]) -> Path:
    """Once for each state of the two files that list the dependencies. Gives the interpreter."""
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    listed = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = home / f"installed-{hashlib.sha256(listed + str(steps).encode()).hexdigest()[:16]}"
    if stamp.exists():
        return python
    print(f"Installing CEDL in {home.name}. This takes a few minutes, once.", file=sys.stderr)
    venv.create(home, with_pip=True, symlinks=os.name != "nt")
    # uv installs the same wheels as pip, in a fraction of the time.
    call(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    options = "--quiet", "--compile-bytecode", "--python", str(python)
    for step in steps:
        call(python, "-m", "uv", "pip", "install", *options, *step)
    stamp.touch()
    return python


def call(python: Path, *arguments: str, folder: "Path | None" = ROOT) -> None:
    if status := subprocess.call([str(python), *arguments], cwd=folder):
        sys.exit(status)


def main(arguments: list[str]) -> None:
    if not (3, 11) <= sys.version_info < (3, 15):
        sys.exit("CEDL needs Python 3.11 to 3.14.")
    if arguments[:1] in (["test"], ["test-lowest"]):
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Each test process has one core.
    if arguments[:1] == ["test"]:
        python = install(ROOT / ".venv", ("-e", ".", "--group", "dev"))
        call(python, *PYTEST, *arguments[1:])
    elif arguments[:1] == ["test-lowest"]:
        lowest = "--upgrade", "--resolution", "lowest-direct", "-e", ".[dask]"
        python = install(ROOT / ".venv-lowest", lowest, ("--group", "dev"))
        call(python, *PYTEST, *arguments[1:])
    else:
        call(install(ROOT / ".venv", ("-e", ".")), "-m", "cedl_core", *arguments, folder=None)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
