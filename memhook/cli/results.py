"""An entry as `search` and `show` print it."""

from __future__ import annotations

from memhook.actions.finding import DROPPED, LOADED, Found
from memhook.cli.output import BOLD, WIDTH, fitted, painted, say, say_line, short_path
from memhook.document.text import spelled
from memhook.invocation import command
from memhook.naming import counted
from memhook.overflow.operation import DROP
from memhook.store.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhook.contracts import SearchResult

SHOWN_LINES = 3


def result_of(memory: Memory, found: Found) -> SearchResult:
    piece = found.piece
    return {
        "id": found.id,
        "path": memory.path,
        "text": piece.data.decode("utf-8", "replace"),
        "heading": piece.heading,
        "date": spelled(piece.date) if piece.date else None,
        "moved": found.operation.time[:10] if found.operation else "",
        "reason": _reason(found),
        "state": found.state,
    }


def show_results(results: list[SearchResult], is_whole: bool, with_paths: bool = False) -> None:
    for result in results:
        heading = f"under {result['heading']}" if result["heading"] else ""
        if result["reason"].endswith("a topic file"):
            heading = f"the topic file {result['heading']}"
        date = result["date"] or "undated"
        print(f"{painted(result['id'], BOLD)}  {date:<10}  {fitted(heading, 58)}".rstrip())
        lines = [line.rstrip() for line in result["text"].rstrip().split("\n")]
        hidden = ""
        if not is_whole:
            lines = list(filter(None, lines))
            if lines[SHOWN_LINES:]:
                hidden = f"; --verbose shows {counted(len(lines) - SHOWN_LINES, 'more line')}"
            lines = [fitted(line, WIDTH - 4) for line in lines[:SHOWN_LINES]]
        for line in lines:
            say_line(f"    {line}".rstrip())
        say(f"({_whereabouts(result)}{hidden})", 4)
        if with_paths:
            say_line(f"    in {short_path(result['path'])}")


def show_restore_hint(results: list[SearchResult]) -> None:
    firsts: dict[str, str] = {}
    for result in results:
        if result["state"] != LOADED:
            firsts.setdefault(result["path"], result["id"])
    for path, first in firsts.items():
        say_line(f"To restore one: {command('restore', first, '--path', path)}")


def _reason(found: Found) -> str:
    piece, operation = found.piece, found.operation
    if operation is None:
        return f"in MEMORY.md, line {piece.line}"
    if found.is_earlier_wording:
        return "an earlier wording of an entry that was edited"
    if found.state == DROPPED and operation.kind != DROP:
        return "absent again, after it had moved and come back"
    return f"{piece.value}: {piece.reason}"


def _whereabouts(result: SearchResult) -> str:
    if result["state"] == LOADED:
        return f"loaded; it once left on {result['moved']}" if result["moved"] else result["reason"]
    if result["state"] == DROPPED:
        return f"dropped {result['moved']}; {result['reason']}"
    return f"moved {result['moved']} as {result['reason']}"
