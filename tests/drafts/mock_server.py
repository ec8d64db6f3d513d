"""A stand-in for a model server, on loopback."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


def completion(content, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice]})


def wording(name, definition="Texts of this kind.", summary="They say so."):
    return json.dumps({"name": name, "definition": definition, "summary": summary})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers, None))
        self._send(200, json.dumps({"data": [{"id": name} for name in self.server.models]}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        label = json.loads(body["messages"][-1]["content"])["label"]
        usual = completion(wording(f"About {label}"))
        answer = (self.server.answers.pop(0) if self.server.answers else None) or usual
        with suppress(OSError):
            answer(self) if callable(answer) else self._send(*answer)

    def _send(self, status, text, headers=()):
        self.send_response(status)
        for header in (("Content-Length", len(text.encode())), *headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock_server():
    """Its `answers` are given in turn: a status and a body, a function, or None for a draft."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.address = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.answers, server.models = [], [], ["/home/someone/tiny.gguf"]
        server.closing = Event()
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
