"""The hook's entry point and error boundary. It always exits 0: status 2 would loop the model."""

from __future__ import annotations

import os
import sys

from memhook.hook.look import has_work
from memhook.hook.stdin import Stdin
from memhook.startup import leave_at_once

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from memhook.contracts import Reply


def main() -> NoReturn:
    """What registered commands call, with the zipapp, the event and the scope as arguments."""
    event, scope = sys.argv[2:4]
    run(event, scope)


def run(
    event: str | None = None, scope: str | None = None, flags: dict[str, object] | None = None
) -> NoReturn:
    reply: Reply = {}
    try:
        stdin = Stdin()
        if has_work(stdin.first_look(), event, flags or {}):
            from memhook.hook.events import respond

            reply = respond(stdin, scope, flags or {})
    except Exception as error:  # noqa: BLE001 - the boundary
        from memhook.failures import explain

        reply = {"systemMessage": f"memhook: {explain(error)}"}
    if reply:
        _send(reply)
    leave_at_once()


def _send(reply: Reply) -> None:
    import json

    data = json.dumps(reply).encode() + b"\n"
    try:
        while data:
            data = data[os.write(1, data) :]
    except OSError:
        pass  # nobody is listening
