"""An OpenAI-style server on loopback, which misbehaves as a test tells it to."""

import base64
import hashlib
import json
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 2}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        image = base64.b64decode(body["messages"][0]["content"][0]["image_url"]["url"].split(";base64,")[1])
        record = server.records[hashlib.sha256(image).hexdigest()]
        with server.lock:
            server.asked[record["index"]] += 1
            server.requests.append((self.path, self.headers["Authorization"], record, body))
            server.busy += 1
            server.busiest, attempt = max(server.busiest, server.busy), server.asked[record["index"]]
        response = server.respond(record, attempt)
        with server.lock:
            server.busy -= 1
        if response is None:
            return
        content = response[1] if isinstance(response[1], bytes) else json.dumps(response[1]).encode()
        with suppress(OSError):
            self.send_response(response[0])
            for header in {
                "Content-Type": "application/json",
                "Content-Length": len(content),
                "Retry-After-Ms": 1,
            }.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *unused):
        pass


@contextmanager
def mock_server(records):
    """Set the server's `respond(record, attempt)` to give a status and a body, or None to drop the connection."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.records = {record["images"][0]["sha256"]: record for record in records}
        server.asked, server.requests, server.busy, server.busiest = Counter(), [], 0, 0
        server.lock, server.closing = threading.Lock(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
