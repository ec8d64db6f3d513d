import asyncio
from concurrent.futures import ThreadPoolExecutor

from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response

from cedl_core.dashboard.runtime.downloads import UncompressedDownloads


def headers_of(path):
    sent = []

    async def send(message):
        sent.append(message)

    app = UncompressedDownloads(GZipMiddleware(Response("a," * 5_000, media_type="text/csv")))
    scope = {"type": "http", "path": path, "headers": [(b"accept-encoding", b"gzip")]}
    with ThreadPoolExecutor() as pool:  # The browser tests keep an event loop running in this one.
        pool.submit(asyncio.run, app(scope, None, send)).result()
    return dict(sent[0]["headers"])


def test_only_downloads_are_left_uncompressed():
    assert b"content-encoding" not in headers_of("/team/media/1.csv")
    assert headers_of("/explore")[b"content-encoding"] == b"gzip"
