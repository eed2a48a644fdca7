"""An OpenAI-compatible server on this machine, which misbehaves as a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.campaign import rightly

KEY = "sk-proj-4f9c2b7e1d8a6305bbe7"
PROMPT_TOKENS, COMPLETION_TOKENS = 100, 10


@dataclass(frozen=True)
class Received:
    path: str
    headers: dict
    body: dict

    @property
    def instructions(self):
        return self.body["messages"][0]["content"]

    @property
    def material(self):
        return json.loads(self.body["messages"][1]["content"])

    @property
    def claims(self):
        return {number: item["item"] for number, item in self.material["items"].items()}


@dataclass(frozen=True)
class Response:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


def completion(content, *, finish_reason="stop", refusal=None, prompt_tokens=PROMPT_TOKENS):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    body = {
        "model": "tiny-2026",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": COMPLETION_TOKENS},
    }
    return Response(200, body)


def error(status, message, *, code=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response(status, {"error": {"message": message, "code": code}}, headers)


def labelled(request, label=rightly, **options):
    labels = {number: label(claim) for number, claim in request.claims.items()}
    return completion(json.dumps(labels), **options)


class ModelServer:
    """`script` has the next responses, or functions of the request. `usually` gives the rest."""

    def __init__(self, url):
        self.url = url
        self.received = []
        self.script = []
        self.usually = labelled
        self.released = threading.Event()

    @property
    def texts(self):
        return [request.material["text"] for request in self.received]

    @property
    def settings(self):
        return {"MODEL_URL": self.url, "MODEL_KEY": KEY}

    def stall(self, request):
        self.released.wait()
        return labelled(request, lambda claim: "explicit")

    def respond(self, request):
        self.received.append(request)
        step = self.script.pop(0) if self.script else self.usually
        return step(request) if callable(step) else step


@contextmanager
def model_server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            headers = {name.lower(): value for name, value in self.headers.items()}
            response = model.respond(Received(self.path, headers, body))
            text = response.body if isinstance(response.body, str) else json.dumps(response.body)
            with suppress(ConnectionError):
                self.send_response(response.status)
                for name, value in {"Content-Type": "application/json", **response.headers}.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(text.encode())))
                self.end_headers()
                self.wfile.write(text.encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        model = ModelServer(f"http://127.0.0.1:{server.server_port}/v1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield model
        finally:
            model.released.set()
            server.shutdown()
