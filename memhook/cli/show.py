"""`show`."""

from __future__ import annotations

from argparse import Namespace

from memhook.cli.output import say, say_json
from memhook.cli.results import result_of, show_restore_hint, show_results
from memhook.cli.targets import entries_for


def show(options: Namespace) -> int:
    results = []
    for holdings, named in entries_for(options, everywhere=True).items():
        for full_id in holdings.entries_named(named):
            if full_id in named:
                holdings.check_known(full_id)
            if holdings.knows(full_id):
                results.append(result_of(holdings.memory, holdings.entry(full_id)))
    if options.json:
        say_json({"results": results})
    elif results:
        show_results(results, is_whole=True)
        show_restore_hint(results)
    else:
        say("That operation holds no entry.")
    return 0
