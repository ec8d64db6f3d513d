"""Sends downloads as they are."""

from starlette.types import ASGIApp, Receive, Scope, Send


class UncompressedDownloads:
    """Streamlit would compress each one, which takes several times as long as making it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and "/media/" in scope["path"]:
            headers = [each for each in scope["headers"] if each[0] != b"accept-encoding"]
            scope = {**scope, "headers": headers}
        await self._app(scope, receive, send)
