"""The secrets that stand for a visitor, and for the person who started the dashboard."""

import logging
import re
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from secrets import compare_digest, token_hex

from cedl_core.app_folder import home_folder
from cedl_core.atomic import written
from cedl_core.errors import CedlError

_log = logging.getLogger(__name__)


def new_token() -> str:
    return token_hex(24)


def valid_token(text: object) -> str | None:
    return text if isinstance(text, str) and re.fullmatch("[0-9a-f]{48}", text) else None


def owner_secret() -> str:
    return _kept_in(home_folder() / "owner-secret")


def is_owner_secret(text: object) -> bool:
    return compare_digest(valid_token(text) or "", owner_secret())


def owner_cookie() -> str:
    """The cookie's name. All ports share cookies, so each home folder needs a name of its own."""
    return f"cedl_owner_{sha256(bytes(home_folder())).hexdigest()[:8]}"


@cache
def _kept_in(path: Path) -> str:
    with suppress(OSError):
        path.chmod(0o600)  # A copy from a backup may be open to others.
        if secret := valid_token(path.read_text("ascii", "replace").strip()):
            return secret
    secret = new_token()
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with written(path, private=True) as file:
            file.write(secret.encode())
    except (OSError, CedlError):  # With a full disk, the owner must still get in to make room.
        _log.warning("%s cannot be written, so the link lasts only until CEDL stops.", path)
    return secret
