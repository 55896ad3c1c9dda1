"""A scripted model, and one run of a client against it. Run as a script, inside the network namespace.

Standard input has the client's command and the replies to give, in order: a text ends the turn, and an object
calls a tool. Standard output gets the client's own output and each request that it made.
"""

import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8471
"""Any port is free in a new namespace."""


def messages_events(reply, number):
    """A reply as Anthropic's Messages API streams it."""
    if isinstance(reply, str):
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply["tool"], "input": {}}
        delta, reason = {"type": "input_json_delta", "partial_json": json.dumps(reply["input"])}, "tool_use"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses_events(reply, number):
    """A reply as OpenAI's Responses API streams it. A tool whose input is a text is a custom tool."""
    item = {"id": f"item_{number}", "status": "completed"}
    if isinstance(reply, str):
        content = [{"type": "output_text", "text": reply, "annotations": []}]
        item |= {"type": "message", "role": "assistant", "content": content}
    elif isinstance(reply["input"], str):
        item |= {"type": "custom_tool_call", "input": reply["input"]}
    else:
        item |= {"type": "function_call", "arguments": json.dumps(reply["input"])}
    if not isinstance(reply, str):
        item |= {"call_id": f"call_{number}", "name": reply["tool"]}
    response = {
        "id": f"resp_{number}",
        "object": "response",
        "created_at": 0,
        "model": "scripted",
        "output": [],
    }
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": response | {"status": "in_progress"}},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {
            "type": "response.completed",
            "response": response | {"status": "completed", "output": [item], "usage": usage},
        },
    ]


class Model(BaseHTTPRequestHandler):
    """Gives the next reply to each request of the conversation. Others, as for a title, get a filler."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply, server = "Done.", self.server
        if request.get("stream") and (request.get("tools") or "/responses" in self.path):
            reply = next(server.replies, reply)
            server.requests.append(request)
        encode = responses_events if "/responses" in self.path else messages_events
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in encode(reply, f"{server.turn}_{len(server.requests)}"):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        pass


def main():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("A client may run only where loopback is the one network.")
    job = json.load(sys.stdin)
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    server.replies, server.requests, server.turn = iter(job["replies"]), [], job["turn"]
    threading.Thread(target=server.serve_forever, daemon=True).start()
    done = subprocess.run(job["command"], stdin=subprocess.DEVNULL, capture_output=True, timeout=240)
    output = (done.stdout + done.stderr).decode(errors="replace")
    json.dump({"code": done.returncode, "output": output, "requests": server.requests}, sys.stdout)


if __name__ == "__main__":
    main()
