"""`search`."""

from __future__ import annotations

from argparse import Namespace
from itertools import islice

from memhook.cli.output import BOLD, WIDTH, fitted, painted, say, say_json, say_line
from memhook.cli.targets import for_each, memories_at
from memhook.document.text import ID_DIGITS, spelled
from memhook.errors import Refusal
from memhook.messages import command, counted
from memhook.recall.search import search_memory
from memhook.store.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhook.contracts import SearchResult

LISTED = 10
SHOWN_LINES = 3


def search(options: Namespace) -> int:
    if options.limit is not None and options.limit < 1:
        raise Refusal("--limit must be at least 1")
    words = " ".join(options.words)
    limit = options.limit or (None if options.json else LISTED)
    memories = memories_at([options.path] if options.path else [], options.flags)
    found, status = for_each(memories, lambda memory: _results(memory, words, limit and limit + 1))
    ranked = sorted(
        (pair for pairs in found for pair in pairs),
        key=lambda p: (p[0], p[1]["moved"]),
        reverse=True,
    )
    results = [result for _, result in ranked[:limit]]
    if options.json:
        say_json({"results": results})
    elif results:
        _show(results, has_more=len(ranked) > len(results), verbose=options.verbose)
    elif found:
        say(f'No moved entry matches "{words}".' if words else "No entries have been moved.")
    return status


def _results(memory: Memory, words: str, limit: int | None) -> list[tuple[float, SearchResult]]:
    return [
        (
            score,
            {
                "id": note.full_id[:ID_DIGITS],
                "path": memory.path,
                "text": note.text,
                "heading": note.heading,
                "date": spelled(note.date) if note.date else None,
                "moved": note.moved,
                "reason": f"{note.value}: {note.reason}",
            },
        )
        for score, note in islice(search_memory(memory, words), limit)
    ]


def _show(results: list[SearchResult], has_more: bool, verbose: bool) -> None:
    for result in results:
        heading = f"under {result['heading']}" if result["heading"] else ""
        date = result["date"] or "undated"
        print(f"{painted(result['id'], BOLD)}  {date:<10}  {fitted(heading, 58)}".rstrip())
        lines = [line.rstrip() for line in result["text"].split("\n") if line.strip()]
        for line in lines if verbose else lines[:SHOWN_LINES]:
            say_line(f"    {line if verbose else fitted(line, WIDTH - 4)}".rstrip())
        hidden = 0 if verbose else len(lines[SHOWN_LINES:])
        more = f"; --verbose shows {counted(hidden, 'more line')}" if hidden else ""
        say(f"(moved {result['moved']} as {result['reason']}{more})", 4)
    print()
    if has_more:
        say("There are more; --limit shows them.")
    for path, first in {result["path"]: result["id"] for result in reversed(results)}.items():
        say_line(f"To restore one: {command('restore', first, '--path', path)}")
