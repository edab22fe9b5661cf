"""Drive the real Claude Code client against a scripted Messages API on loopback.

The client gets an empty environment, a throw-away HOME and a dummy key. What it sends to
the API is what the model would see, so the recorded requests show where MEMORY.md was cut.
"""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Union

from tests.support.machine import Machine, write

CUT = "Only part of it was loaded"

Json = dict[str, Any]
Answer = Union[Json, list[Json]]
"""One content block, or several that the model gives at once."""
Script = Callable[[Json], Answer]


def say(text: str = "ok") -> Json:
    return {"type": "text", "text": text}


def use(tool: str, **arguments: Any) -> Json:
    return {"type": "tool_use", "name": tool, "input": arguments}


def define_agent(machine: Machine, name: str, scope: str = "project") -> None:
    definition = f"---\nname: {name}\ndescription: looks\nmemory: {scope}\n---\nYou are the {name}."
    write(machine.config / f"agents/{name}.md", definition)


def delegate(name: str, task: str = "look") -> Json:
    return use("Agent", subagent_type=name, description="d", prompt=task, run_in_background=False)


def assert_loads_whole(text: str) -> None:
    """For `samples.index()`."""
    assert CUT not in text
    assert "- note 259" in text
    assert "[MEMORY-overflow.md]" in text


def in_turn(*blocks: Answer) -> Script:
    """Answer the requests that offer tools with `blocks` in order, and all others with 'ok'."""
    queue = list(blocks)
    return lambda request: queue.pop(0) if queue and request.get("tools") else say()


def texts(value: Any) -> Iterator[str]:
    """Every piece of prose in a request's system prompt or messages."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from texts(item)
    elif isinstance(value, dict):
        for key in ("system", "messages", "content", "text"):
            yield from texts(value.get(key))


def seen(request: Json) -> str:
    return "\n".join(texts(request))


def _events(answer: Answer, serial: int) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "content": []}
    yield {"type": "message_start", "message": {**message, "model": "mock", "usage": usage}}
    for at, block in enumerate(answer if isinstance(answer, list) else [answer]):
        if block["type"] == "text":
            start, stop = say(""), "end_turn"
            delta = {"type": "text_delta", "text": block["text"]}
        else:
            start, stop = {**block, "id": f"toolu_{serial}_{at}", "input": {}}, "tool_use"
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": at, "content_block": start}
        yield {"type": "content_block_delta", "index": at, "delta": delta}
        yield {"type": "content_block_stop", "index": at}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}


class Client:
    """The real client, on a test's own machine."""

    def __init__(self, binary: Path, machine: Machine) -> None:
        self.binary = binary
        self.machine = machine
        self.output = ""

    def run(
        self, *arguments: str, script: Script | None = None, cwd: Path | None = None
    ) -> list[Json]:
        """Run `claude ARGUMENTS`, and return its API requests."""
        requests: list[Json] = []
        with _serve(script or in_turn(), requests) as server:
            env = {
                "ANTHROPIC_API_KEY": "dummy",
                "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}",
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            }
            done = self.machine.spawn([self.binary, *arguments], cwd=cwd, env=env)
            server.shutdown()
        self.output = done.stdout.decode()
        assert done.returncode == 0, done.stdout + done.stderr
        return requests

    def session(
        self, *answers: Answer, prompt: str = "hello", cwd: Path | None = None, flags: tuple = ()
    ) -> list[str]:
        """One prompt, answered with `answers`. Returns what the model saw at each of its turns."""
        options = ["--output-format", "stream-json", "--verbose", *flags]
        options += ["--allowedTools", "Write,Read,Edit,Bash,Skill"]
        requests = self.run("-p", prompt, *options, script=in_turn(*answers), cwd=cwd)
        return [seen(request) for request in requests if request.get("tools")]

    def told(self) -> str:
        """What memhook showed the user in the last session."""
        rows = [json.loads(line) for line in self.output.splitlines()]
        shown = [row.get("content") for row in rows if row["type"] == "system"]
        for row in rows:  # before a turn begins, the client passes the reply on as it came
            if row.get("hook_event") == "SessionStart" and row.get("stdout"):
                shown.insert(0, json.loads(row["stdout"]).get("systemMessage"))
        return "\n".join(text for text in shown if isinstance(text, str) and "memhook" in text)

    def memory_folder(self, cwd: Path | None = None) -> Path:
        """Where the client tells the model that its memory is."""
        return Path(re.search(r"memory at `([^`]+)`", self.session(cwd=cwd)[0])[1])


def _serve(script: Script, requests: list[Json]) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if "count_tokens" in self.path:
                return self.reply("application/json", '{"input_tokens": 1}')
            requests.append(request)
            events = _events(script(request), len(requests))
            body = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
            return self.reply("text/event-stream", body)

        def reply(self, content_type: str, body: str) -> None:
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_: Any) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    return server
