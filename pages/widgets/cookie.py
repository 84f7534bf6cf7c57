"""The cookie by which a browser finds its workspace again after a refresh."""

import secrets

from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response

COOKIE = "markerlab_workspace"
LIFETIME_SECONDS = 365 * 24 * 3600


class WorkspaceCookie(BaseHTTPMiddleware):
    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await call_next(request)
        # Only on the page itself, which no proxy may then hand to someone else.
        if COOKIE not in request.cookies and "text/html" in request.headers.get("accept", ""):
            response.set_cookie(
                COOKIE,
                secrets.token_urlsafe(32),
                max_age=LIFETIME_SECONDS,
                secure=request.url.scheme == "https",
                httponly=True,
                samesite="lax",
            )
            response.headers["Cache-Control"] = "no-store"
        return response
