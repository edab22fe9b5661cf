"""`search`."""

from __future__ import annotations

from argparse import Namespace

from memhook.actions.finding import Holdings
from memhook.actions.watch import records_with_losses
from memhook.cli.output import say, say_json
from memhook.cli.results import result_of, show_restore_hint, show_results
from memhook.cli.targets import for_each, memories_for
from memhook.errors import Refusal
from memhook.recall.search import earlier_wordings, search_memory
from memhook.store.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhook.contracts import SearchResult

LISTED = 10


def search(options: Namespace) -> int:
    if options.limit is not None and options.limit < 1:
        raise Refusal("--limit must be at least 1")
    words = " ".join(options.words)
    limit = options.limit or (None if options.json else LISTED)
    edited: list[SearchResult] = []

    def results_in(memory: Memory) -> list[tuple[float, SearchResult]]:
        holdings = Holdings(records_with_losses(memory))
        ranked = search_memory(holdings, words, options.loaded)
        edited.extend(result_of(memory, found) for found in earlier_wordings(holdings, words))
        return [(score, result_of(memory, found)) for score, found in ranked]

    found, status = for_each(memories_for(options), results_in)
    ranked = [scored for own in found for scored in own]
    ranked.sort(key=lambda scored: (scored[0], scored[1]["moved"]), reverse=True)
    results = [result for _, result in ranked[:limit]]
    if options.json:
        say_json({"results": results})
    elif results or edited:
        # JSON leaves earlier wordings to `log`, but a person who misses a line should see it.
        shown = results + edited[:limit]
        show_results(shown, is_whole=options.verbose, with_paths=len(found) > 1)
        print()
        if len(ranked) + len(edited) > len(shown):
            say("There are more; --limit shows them.")
        show_restore_hint(shown)
    elif words and not status:
        where = "entry" if options.loaded else "moved or dropped entry"
        say(f'No {where} matches "{words}".')
    elif not status:
        say("No entries have been moved or dropped.")
    return status
