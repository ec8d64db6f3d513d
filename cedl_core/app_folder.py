"""Where app.py, pages/, sample_corpora/ and .streamlit/ are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries them inside the package (see pyproject.toml); a checkout has them beside it.
APP_FOLDER: Path = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
