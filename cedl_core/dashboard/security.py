"""Headers that keep documents in the app, and the cookie that tells visitors apart."""

import re
import secrets

from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response

COOKIE = "cedl_visitor"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_HEADERS = {
    # Should users' text ever reach Markdown unescaped, the browser still fetches nothing.
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; "
        "script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
        "style-src 'self' 'unsafe-inline'; "
        "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def new_token() -> str:
    return secrets.token_hex(24)


def valid_token(cookie: object) -> str | None:
    return cookie if isinstance(cookie, str) and re.fullmatch("[0-9a-f]{48}", cookie) else None


class PrivacyMiddleware(BaseHTTPMiddleware):
    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await call_next(request)
        response.headers.update(_HEADERS)
        if "text/html" in request.headers.get("accept", ""):
            token = valid_token(request.cookies.get(COOKIE)) or new_token()
            secure = request.url.scheme == "https"
            response.set_cookie(COOKIE, token, _COOKIE_SECONDS, httponly=True, secure=secure)
        return response
