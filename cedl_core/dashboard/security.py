"""Headers that keep documents in the app, and the cookies that tell browsers apart."""

from urllib.parse import urlsplit

from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

from cedl_core.dashboard.hosting import serves_others
from cedl_core.dashboard.tokens import is_owner_secret, new_token, owner_cookie, valid_token

COOKIE = "cedl_visitor"
TOKEN = "token"
"""The name of the owner's secret in the launch link."""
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


class PrivacyMiddleware(BaseHTTPMiddleware):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and _is_from_another_site(HTTPConnection(scope)):
            await WebSocketClose()(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = _admit(request) if TOKEN in request.query_params else await call_next(request)
        response.headers.update(_HEADERS)
        if "text/html" in request.headers.get("accept", ""):
            token = valid_token(request.cookies.get(COOKIE)) or new_token()
            _set_cookie(request, response, COOKIE, token)
        return response


def _admit(request: Request) -> Response:
    """Moves the secret from the address to a cookie, before any page can see it."""
    response = RedirectResponse(request.url.remove_query_params(TOKEN), status_code=303)
    secret = request.query_params[TOKEN]
    if not serves_others() and is_owner_secret(secret):
        _set_cookie(request, response, owner_cookie(), secret)
    return response


def _set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    secure = request.url.scheme == "https"
    response.set_cookie(name, value, _COOKIE_SECONDS, httponly=True, secure=secure)


def _is_from_another_site(connection: HTTPConnection) -> bool:
    """Streamlit lets in a page from any local port, which would come with the owner's cookie.

    For any other page, it asks an outside host for this machine's address.
    """
    origin = connection.headers.get("origin")
    return origin is not None and urlsplit(origin).netloc != connection.headers.get("host")
