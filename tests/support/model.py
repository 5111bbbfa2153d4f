"""A scripted model on loopback. It proves the plumbing, never the quality."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def message(*blocks, stop_reason="end_turn", tokens=100):
    """A reply, as (status, body, headers). A string is a text block."""
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    body = {"id": "msg_1", "type": "message", "role": "assistant", "model": "scripted"}
    usage = {"input_tokens": tokens - 10, "output_tokens": 10}
    return 200, body | {"content": content, "stop_reason": stop_reason, "usage": usage}, {}


def structured(value, **more):
    return message(json.dumps(value), **more)


def claims(*items, **more):
    return structured({"claims": list(items)}, **more)


def tool_call(name, **arguments):
    block = {"type": "tool_use", "id": "toolu_1", "name": name, "input": arguments}
    return message(block, stop_reason="tool_use")


def completion(content=None, finish_reason="stop", tokens=100, **more):
    """A reply of Chat Completions. Content that is no string is sent as JSON."""
    text = content if isinstance(content, str | None) else json.dumps(content)
    said = {"role": "assistant", "content": text, **more}
    usage = {"prompt_tokens": tokens - 10, "completion_tokens": 10} if tokens else None
    return 200, {"choices": [{"message": said, "finish_reason": finish_reason}], "usage": usage}, {}


def error(status, text="scripted failure", **headers):
    body = {"type": "error", "error": {"type": "api_error", "message": text}}
    return status, body, {name.replace("_", "-"): value for name, value in headers.items()}


class ScriptedModel:
    """Gives the `queued` replies, then `always`. Either may be a function of the request."""

    def __init__(self):
        self.requests = []
        self.headers = []
        self.paths = []
        self.queued = deque()
        self.always = claims()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.script = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.settings = {"name": "scripted", "base_url": self.url, "api_key": "scripted-key"}
        self.chat_settings = self.settings | {"api": "openai", "base_url": f"{self.url}/v1"}

    def prompt(self, index=-1):
        messages = self.requests[index]["messages"]
        return next(said["content"] for said in messages if said["role"] == "user")

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        script = self.server.script
        try:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            script.headers.append(self.headers)
            script.paths.append(self.path)
            script.requests.append(request)
            reply = script.queued.popleft() if script.queued else script.always
            self._send(*(reply(request) if callable(reply) else reply))
        except (ConnectionError, json.JSONDecodeError):
            pass  # the caller was killed, which some tests do on purpose

    def _send(self, status, body, headers):
        payload = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("content-length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
