"""What is left of a file as entries leave it one by one, and its exact size."""

from __future__ import annotations

from memhook.document import pointer
from memhook.document.entries import Document, Entry, Frame, Part
from memhook.document.markdown import BLANK, BULLET, STEP
from memhook.document.size import Size, on_disk
from memhook.policy.history import History

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable


class Remainder:
    def __init__(
        self,
        document: Document,
        history: History,
        measure: Callable[[bytes], Size],
        with_pointer: bool,
    ) -> None:
        self.page = document.page
        self.gone: set[Part] = set()
        self.topics = dict(history.topics)
        self.spans: list[tuple[Part | None, int, int]] = []  # None is the old pointer line
        self.lines = self.page.lines
        self.pointer_at: int | None = None
        self.data = self.page.data
        self.size = measure(self.data)
        self._measure = measure
        self._with_pointer = with_pointer
        self._counted = history.moved
        self._moved = history.moved - {entry.full_id for entry in document.entries}
        self._left_under: dict[Frame, int] = {}

    def drain(self, entries: Iterable[Entry], limit: Size) -> None:
        """Removes `entries` in order until the file is within `limit` or they run out."""
        estimate = self.size
        for entry in entries:
            # Laying the file out costs a pass over it, so it waits until the limit looks met.
            if not estimate.exceeds(limit):
                estimate = self._lay_out()
                if not estimate.exceeds(limit):
                    return
            if entry not in self.gone:
                for part in self._remove(entry):  # no unit counts more than is on disk
                    estimate -= on_disk(b"".join(self.page.lines[part.start : part.end]))
        self._lay_out()

    def _remove(self, entry: Entry) -> list[Part]:
        """The entry, and each frame that it was the last under."""
        leaving: list[Part] = [entry]
        frame = entry.parent
        while frame is not None:
            self._left_under[frame] = self._left_under.get(frame, frame.children) - 1
            if self._left_under[frame]:
                break
            leaving += [part for part in (frame, frame.rule) if part and part.end]
            frame = frame.parent
        self.gone.update(leaving)
        self._moved.add(entry.full_id)
        if entry.full_id not in self._counted:
            for topic, weight in pointer.topics_of(entry.section_name, entry.opening).items():
                self.topics[topic] = self.topics.get(topic, 0) + weight
        return leaving

    def _lay_out(self) -> Size:
        if not self.gone:
            return self.size
        page = self.page
        spans: list[tuple[Part | None, int, int]] = [(p, p.start, p.end) for p in self.gone]
        if self._with_pointer and page.pointer is not None:
            spans.append((None, page.pointer, page.pointer + 1))
        spans.sort(key=lambda span: span[1])
        self.lines = page.lines[: page.under_title]
        if self._with_pointer:
            self.pointer_at = page.under_title
            self.lines.append(
                pointer.compose(len(self._moved), self.topics).encode() + page.newline
            )
        self.spans, done = [], page.under_title
        for (part, start, end), following in zip(spans, [*spans[1:], None]):
            self.lines += page.lines[done:start]
            ends_run = following is None or following[1] != end
            done = end - (ends_run and self._needs_blank_above(end))
            self.spans.append((part, start, done))
        self.lines += page.lines[done:]
        self.data = page.join(self.lines)
        self.size = self._measure(self.data)
        return self.size

    def _needs_blank_above(self, at: int) -> bool:
        """A heading keeps its blank line. So does a paragraph, which would join the text above."""
        kinds = self.page.kinds
        follows_text = bool(self.lines and self.lines[-1].strip())
        stays_apart = at < len(kinds) and kinds[at] not in (BULLET, STEP)
        return follows_text and stays_apart and kinds[at - 1] == BLANK
