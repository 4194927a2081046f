"""Systems that are only lines in and lines out, and a chat server that fails as it is told to."""

import json
import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from noisymt.core.validation import validate
from noisymt.systems.base import Access, Runtime
from noisymt.systems.folder import open_system, write_manifest
from noisymt.systems.inline import Inline
from noisymt.text.languages import Languages


def make_folder(folder, keys, source="en", target="de"):
    system = validate(Inline, {"system": keys}, "").system
    if not (folder / "model").exists():
        system.fetch(folder)
    parts = [part for part in folder.glob("*") if part.is_dir()]
    write_manifest(system, Languages(source=source, target=target), parts, folder / "system.json")
    return system


def outside(place, keys, *languages, device="cpu"):
    """Opens a system whose folder, answers and program's files are all in `place`."""
    system = make_folder(place / "system", keys, *languages)
    access = Access(calls=system.calls(), answers=place / "answers", workplace=place)
    return open_system(place / "system", Runtime(device, None, access))


def translated(place, keys, lines):
    return list(outside(place, keys).translate([*lines]))


def completion(content, ending="stop", **further):
    """A fault for `ChatServer`: a reply with the status 200."""
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": ending}
    return 200, {"choices": [choice], **further}


class ChatServer(ThreadingHTTPServer):
    """It replies with the last message in capitals. `faults` lists what a text meets first.

    Above temperature 0 it adds a word: the seed, or with no seed one that no other reply has.
    A fault that is a tuple is sent as it is: a status, a body, and perhaps headers.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.faults, self.requests, self.lock, self.delay = {}, [], threading.Lock(), 0
        self.model, self.translate = "toy-1", str.upper
        self.waiting = self.most_waiting = 0
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def keys(self, **own):
        return {"kind": "http", "url": self.url, "model": "toy", "prompt": "{text}"} | own

    def asked(self):
        return Counter(request["text"] for request in self.requests)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, server = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        text, key = body["messages"][-1]["content"], self.headers["Authorization"]
        with server.lock:
            request = {
                "text": text,
                "body": body,
                "key": key,
                "path": self.path,
                "headers": self.headers,
            }
            server.requests.append(request | {"at": time.monotonic()})
            fault = server.faults[text].pop(0) if server.faults.get(text) else "none"
            if body.get("temperature"):
                text += f" seed{body['seed']}" if "seed" in body else f" draw{len(server.requests)}"
            server.waiting += 1
            server.most_waiting = max(server.most_waiting, server.waiting)
        time.sleep(server.delay)
        with server.lock:
            server.waiting -= 1
        with suppress(OSError):
            self._meet(fault, text, key)

    def _meet(self, fault, text, key):
        if isinstance(fault, int):
            self._send(fault, {"error": f"no luck with {key}"})
        elif isinstance(fault, tuple):
            self._send(*fault)
        elif fault == "filter":
            self._send(400, {"error": {"code": "content_filter"}})
        elif fault == "stall":
            time.sleep(3)
        elif fault == "trickle":
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
            for _ in range(60):
                self.wfile.write(b" ")
                time.sleep(0.05)
        elif fault == "half":
            self.wfile.write(b'HTTP/1.0 200 OK\r\nContent-Length: 99\r\n\r\n{"choices"')
        elif fault != "drop":
            message = {
                "empty": {"content": ""},
                "cut": {"content": text[:2]},
                "refuse": {"content": None, "refusal": "I cannot help with that."},
                "think": {"content": f"<think>\nLet me see.\n</think>\n\n{text.upper()}"},
                "lines": {"content": "ONE\nTWO\n"},
                "echo": {"content": f"You sent {key}"},
            }.get(fault, {"content": self.server.translate(text)})
            choice = {"message": message, "finish_reason": "length" if fault == "cut" else "stop"}
            usage = {"prompt_tokens": 3, "completion_tokens": 2}
            choices = [] if fault == "no-choice" else [choice]
            self._send(200, {"model": self.server.model, "choices": choices, "usage": usage})

    def _send(self, status, reply, headers=None):
        body = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        for name, value in (headers or ({"Retry-After": "1"} if status == 429 else {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
