"""Where app.py, pages/, sample_corpora/ and .streamlit/ are, and where a user's files go."""

import os
from pathlib import Path

from platformdirs import user_data_path

HOME_VARIABLE = "CEDL_HOME"
_PACKAGE = Path(__file__).resolve().parent

# A wheel carries them inside the package (see pyproject.toml); a checkout has them beside it.
APP_FOLDER: Path = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent


def home_folder() -> Path:
    home = os.environ.get(HOME_VARIABLE) or user_data_path("cedl", False)
    return Path(home).expanduser().absolute()
