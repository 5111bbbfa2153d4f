"""A provider for real agent programs. It keeps each request, and streams the next scripted step.

A step is a text, or a call: {"name", "input"}. It speaks Anthropic's, OpenAI's and Google's APIs.
"""

import json
import threading
import uuid
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# For a request without tools, which asks for a title or a summary.
ASIDE = "<state_snapshot>We spoke of kilns.</state_snapshot>"


class MockProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.steps = deque()
        self.requests = []  # those that took a step, as text
        self.tokens = 10  # the input that each answer reports, which decides on compaction
        self.tokens_once = None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def next_step(self, body, *, takes_a_step):
        if not takes_a_step:
            return ASIDE, 10
        self.requests.append(json.dumps(body))
        tokens, self.tokens_once = self.tokens_once or self.tokens, None
        return self.steps.popleft() if self.steps else "Nothing was scripted.", tokens


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        speaks = next((api for ending, api in APIS.items() if path.endswith(ending)), None)
        if speaks is None:
            return self.send_error(404)
        body = json.loads(raw)
        has_tools = any(tool.get("functionDeclarations", True) for tool in body.get("tools", []))
        events = speaks(*self.server.next_step(body, takes_a_step=has_tools or speaks is responses))
        streams = not path.endswith(":generateContent")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            text = f"{name}data: {json.dumps(event)}\n\n" if streams else json.dumps(event)
            self.wfile.write(text.encode())
        return None

    def log_message(self, *_):
        pass


def new_id(kind):
    return f"{kind}_{uuid.uuid4().hex}"


def messages(step, tokens):
    if isinstance(step, str):
        block, stop = {"type": "text", "text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": step}
    else:
        block = {"type": "tool_use", "id": new_id("toolu"), "name": step["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
        stop = "tool_use"
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": "mock"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(step, tokens):
    if isinstance(step, str):
        content = [{"type": "output_text", "text": step}]
        item = {"type": "message", "id": new_id("msg"), "role": "assistant", "content": content}
    else:
        item = {"type": "custom_tool_call", "call_id": new_id("call"), **step}
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    response = {"id": new_id("resp")}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response | {"usage": usage}},
    ]


def generated_content(step, tokens):
    if isinstance(step, str):
        part = {"text": step}
    else:
        part = {"functionCall": {"name": step["name"], "args": step["input"]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 1, "totalTokenCount": tokens + 1}
    return [{"candidates": [candidate], "usageMetadata": usage}]


APIS = {"/v1/messages": messages, "/v1/responses": responses, "enerateContent": generated_content}
