"""Lichess and Chess.com on loopback, with the habits that their documentation describes."""

import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from helpers import exports, ndjson


class Asked(NamedTuple):
    path: str
    query: dict
    headers: dict


class Sites(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self):
        self.games = exports()
        self.files = {}  # whole replies, by path
        self.faults = []  # one for each coming request: a status, "cut", "slow", "drip" or a body
        self.asked = []
        self.active = self.most_at_once = 0

    def environment(self, home, engine):
        return {
            "ACCURACY_HOME": str(home),
            "ACCURACY_ENGINE": engine,
            "ACCURACY_LICHESS_URL": self.url,
            "ACCURACY_CHESSCOM_URL": f"{self.url}/pub",
            "ACCURACY_ENGINE_URL": f"{self.url}/release",
        }

    def add_months(self, player, months):
        """Chess.com's archives. Their addresses lead nowhere, since a client builds its own."""
        path = f"/pub/player/{player}/games"
        self.files[f"{path}/archives"] = json.dumps(
            {"archives": [f"unused:{path}/{m}" for m in sorted(months)]}
        )
        self.files |= {
            f"{path}/{month}": json.dumps({"games": games}) for month, games in months.items()
        }

    def body(self, path, query, headers):
        if path in self.files:
            return self.files[path]
        if "python-requests" in headers["User-Agent"]:
            return None
        games = [self._exported(game, query) for game in self.games]
        if match := re.fullmatch(r"/game/export/(\w{8})", path):
            assert headers["Accept"] == "application/json"
            return next((json.dumps(game) for game in games if game["id"] == match[1]), None)
        if re.fullmatch(r"/api/games/user/ann|/api/(tournament|swiss)/Event001/games", path, re.I):
            assert headers["Accept"] == "application/x-ndjson"
            games = [
                game
                for game in sorted(games, key=lambda game: -game["createdAt"])
                if int(query.get("since", 0)) <= game["createdAt"] <= int(query.get("until", 1e15))
                and game["speed"] in query.get("perfType", game["speed"]).split(",")
                and (game["status"] != "started" or query.get("ongoing") == "true")
            ]
            return ndjson(games[: int(query.get("max", len(games)))])
        return None

    @staticmethod
    def _exported(game, query):
        flags = {"analysis": "evals", "clocks": "clocks"}
        return {k: v for k, v in game.items() if k not in flags or query.get(flags[k]) == "true"}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        sites, address = self.server, urlsplit(self.path)
        asked = Asked(address.path, dict(parse_qsl(address.query)), dict(self.headers))
        sites.asked.append(asked)
        sites.active += 1
        sites.most_at_once = max(sites.most_at_once, sites.active)
        time.sleep(0.01)
        sites.active -= 1
        fault = sites.faults.pop(0) if sites.faults else None
        body = fault if isinstance(fault, bytes) else sites.body(*asked)
        status = fault if isinstance(fault, int) else 404 if body is None else 200
        body = (
            (body.encode() if isinstance(body, str) else body)
            if status == 200
            else b"<html>No</html>"
        )
        self.send_response(status)
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Connection", "close")
        if status == 429:
            self.send_header("Retry-After", "1")
        self.end_headers()
        with suppress(OSError):
            part = body[: len(body) // 2] if fault in ("cut", "slow") else body
            for chunk in part.splitlines(keepends=True) if fault == "drip" else [part] * bool(part):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
                time.sleep(0.5 if fault == "drip" else 0)
            if fault == "slow":
                time.sleep(3)
            elif fault != "cut":
                self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *_):
        pass
