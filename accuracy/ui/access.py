"""Who may reach the server, and who they are."""

import ipaddress
import os
import re
import secrets
import socket
from collections.abc import Mapping
from functools import cache
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from accuracy import settings

_COOKIE = "accuracy_visitor"
_COOKIE_SECONDS = 400 * 86400  # the longest that browsers allow
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
}


def is_shared() -> bool:
    return bool(os.environ.get(settings.SHARED)) or not _is_loopback(
        st.get_option("server.address")
    )


def visitor_of(cookies: Mapping[str, str]) -> str | None:
    value = cookies.get(_COOKIE, "")
    return value if re.fullmatch("[0-9a-f]{32}", value) else None


class Guard:
    """Answers only to our own host names, which stops DNS rebinding, and names each visitor."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        connection = HTTPConnection(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if is_shared() and headers.get("content-type", "").startswith("text/html"):
                    headers.append("Set-Cookie", _cookie(connection))
                    headers["Cache-Control"] = "no-store"
            await send(message)

        if _is_welcome(connection):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            refusal = (
                "This server does not answer to that name. Its host can add it to ACCURACY_HOSTS."
            )
            await PlainTextResponse(refusal, 400)(scope, receive, send)


def _cookie(connection: HTTPConnection) -> str:
    visitor = visitor_of(connection.cookies) or secrets.token_hex(16)
    secure = "; Secure" if connection.scope["scheme"] == "https" else ""
    return f"{_COOKIE}={visitor}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax{secure}"


def _is_welcome(connection: HTTPConnection) -> bool:
    host = connection.headers.get("host", "")
    try:
        name = urlsplit(f"//{host}").hostname
        origin = urlsplit(connection.headers.get("origin", f"//{host}")).netloc
    except ValueError:
        return False
    if origin != host:
        return False
    if not is_shared():
        return _is_loopback(name) and _is_loopback(connection.client and connection.client.host)
    own_address = (connection.scope.get("server") or [None])[0]
    return _is_loopback(name) or name in {own_address, *_own_names()} - {None}


@cache
def _own_names() -> set[str]:
    machine = socket.gethostname().lower()
    address = str(st.get_option("server.address")).lower()
    return {machine, f"{machine}.local", address, *settings.extra_host_names()}


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
