"""The model's end of the wire."""

import json
import threading
from collections.abc import Callable, Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

from .script import Json


class Response(NamedTuple):
    content_type: str
    body: str


def document(value: Json) -> Response:
    return Response("application/json", json.dumps(value))


def named_events(events: Iterable[Json]) -> Response:
    lines = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Response("text/event-stream", "".join(lines))


def data_events(texts: Iterable[str]) -> Response:
    return Response("text/event-stream", "".join(f"data: {text}\n\n" for text in texts))


def serve(answer: Callable[[str, Json], Response | None]) -> str:
    """Starts a server on loopback and returns its URL. `answer` gets each request's route and body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            response = answer(self.path.partition("?")[0], request)
            if response is None:
                self.send_error(404)
                return
            body = response.body.encode()
            self.send_response(200)
            self.send_header("Content-Type", response.content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"
