"""Recall: the few hidden entries, usually none, that a prompt is about."""

from __future__ import annotations

from memhook.document.markdown import wording
from memhook.document.presence import Finder
from memhook.document.size import CLIFF, on_disk
from memhook.document.text import BOM, plain_lines
from memhook.policy.value import STALE
from memhook.recall.conversation import Conversation
from memhook.recall.moved import Moved
from memhook.recall.notes import Note
from memhook.recall.scoring import Match, matches
from memhook.recall.terms import terms
from memhook.store.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memhook.recall.index import Index

MOST_NOTES = 3
FEWEST_SHARED_TERMS = 3
THRESHOLD = 0.75  # docs/recall.md says how it was set
SHARE_OF_BEST = 0.7
PROMPT_CHARACTERS = 2_000  # read from each end; the middle of a long prompt is pasted material
MOST_CANDIDATES = 30


def recall(memory: Memory, prompt: object, session: str) -> list[str]:
    """The context for a prompt, if it gets any."""
    notes = notes_for(memory, prompt) if isinstance(prompt, str) else []
    if not notes:
        return []
    conversation = Conversation(memory, session)
    notes = [note for note in notes if not conversation.has_seen(note.full_id)]
    if not notes:
        return []
    from memhook.recall.quoting import quoted

    conversation.remember([note.full_id for note in notes])
    return [quoted(memory, notes)]


def notes_for(memory: Memory, prompt: str, threshold: float = THRESHOLD) -> list[Note]:
    query = terms(f"{prompt[:PROMPT_CHARACTERS]} {prompt[-PROMPT_CHARACTERS:]}")
    if len(query) < FEWEST_SHARED_TERMS or _is_slash_command(prompt):
        return []
    data = memory.read()
    loaded = plain_lines(data.removeprefix(BOM))
    moved = Moved(memory)
    sources: dict[Index, Callable[[int], Note | None]] = {moved.index: moved.note}
    if on_disk(data).exceeds(CLIFF):
        from memhook.document.cliff import client_view
        from memhook.recall.cut import Cut

        if cut_line := client_view(data, memory.is_main).cut_line:
            cut = Cut(memory, data, cut_line)
            sources[cut.index], loaded = cut.note, loaded[: cut_line - 1]

    relevant = [m for m in matches(list(sources), query) if relevance(m, query) >= threshold]
    finder = Finder(loaded)
    notes: dict[str, Note] = {}
    best = 0.0
    for match in relevant[:MOST_CANDIDATES]:
        if len(notes) == MOST_NOTES or match.score < SHARE_OF_BEST * best:
            break
        note = sources[match.index](match.number)
        if note and note.value != STALE and not finder.holds(wording(plain_lines(note.data))):
            notes.setdefault(note.full_id, note)
            best = max(best, match.score)
    return list(notes.values())


def relevance(match: Match, query: list[str]) -> float:
    """The more a prompt says, the more it shares with any entry by chance."""
    return match.score / len(query) ** 0.5 if match.shared >= FEWEST_SHARED_TERMS else 0.0


def _is_slash_command(prompt: str) -> bool:
    """`/review` is one, and `/etc/hosts` is not."""
    first = prompt.split(None, 1)[0]
    return first.startswith("/") and "/" not in first[1:]
