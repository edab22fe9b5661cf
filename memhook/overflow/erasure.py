"""Decides what `forget` takes out of each record of the overflow."""

from __future__ import annotations

import re

from memhook.document import pointer
from memhook.document.markdown import wording
from memhook.document.presence import Finder
from memhook.document.text import encode, plain_lines
from memhook.overflow.overflow import Overflow
from memhook.overflow.records import ENTRY, FRAME, POINTER, RESCUED, TRIM, Record


class Erasure:
    def __init__(self, overflow: Overflow, full_ids: list[str]) -> None:
        self.ids = set(full_ids)  # grows by the entries that turn out to be the same
        self._overflow = overflow
        entries = [r for trim in overflow.of_kind(TRIM) for r in trim.records if r.kind == ENTRY]
        texts = {record: self._wording(record) for record in entries if record.fields}
        self.passages = [text for r, text in texts.items() if text and self._is_wanted(r)]
        self.ids.update(r.fields["id"] for r, text in texts.items() if text in self.passages)
        lines = {line for passage in self.passages for line in passage}
        self._lines = {line for line in lines if not line.lstrip().startswith(("```", "~~~"))}
        sharing = {r.fields["id"]: t for r, t in texts.items() if not self._lines.isdisjoint(t)}
        # The record of an entry that came back is only history, perhaps of an older wording.
        self.ids.update(sharing.keys() - overflow.moved())
        self._frames = self._frames_of_nothing_else()
        self._words = {
            word.lower()
            for line in lines.union(*self._frames)
            for topic in pointer.topics_of(line, line)
            for word in topic.split()
        }
        # Other moved entries, which the user is told of. The first lose the text, and the others
        # keep the lines that they have in common with it.
        others = [full_id for full_id in sharing if full_id not in self.ids]
        self.shortened = [full_id for full_id in others if self.stands_in(sharing[full_id])]
        self.similar = [full_id for full_id in others if full_id not in self.shortened]

    def stands_in(self, texts: list[str]) -> bool:
        return any(map(Finder(texts).holds, self.passages))

    def other_topics(self, topics: dict[str, int]) -> dict[str, int]:
        return {t: topics[t] for t in topics if self._words.isdisjoint(t.lower().split())}

    def left_of(self, record: Record) -> Record | None:
        """The same record if it has none of the text, a shorter one, or None."""
        lines = self._overflow.lines_of(record)
        if self._is_wanted(record) or (record.kind == FRAME and self._is_own_frame(record)):
            return None
        if not lines:
            return None if self.stands_in(plain_lines(self._raw(record))) else record
        each_line = [[line] for line in self._lines]
        left = _without(lines, each_line if record.kind == RESCUED else self.passages)
        if record.kind == POINTER:
            left = [self._without_words(line) for line in left]
        if left == lines:
            return record
        fields = {name: value for name, value in record.fields.items() if name != "stored_above"}
        return Record(record.kind, fields).holding(left) if b"".join(left).strip() else None

    def _frames_of_nothing_else(self) -> set[tuple[str, ...]]:
        """A heading or label belongs to the erased entries if no other ever left from under it."""
        erased: set[tuple[str, ...]] = set()
        needed: set[tuple[str, ...]] = set()
        for trim in self._overflow.of_kind(TRIM):
            frames = {r.fields.get("line"): r for r in trim.records if r.kind == FRAME}
            for record in trim.records:
                above = [frames[line] for line in record.fields.get("under", []) if line in frames]
                (erased if self._is_wanted(record) else needed).update(
                    tuple(self._wording(frame)) for frame in above
                )
        return erased - needed

    def _is_own_frame(self, frame: Record) -> bool:
        return tuple(self._wording(frame)) in self._frames

    def _is_wanted(self, record: Record) -> bool:
        if record.fields:
            return record.fields.get("id") in self.ids
        marker = self._raw(record).partition(b"\n")[0]
        return record.kind == ENTRY and any(full_id.encode() in marker for full_id in self.ids)

    def _raw(self, record: Record) -> bytes:
        return self._overflow.data[record.start : record.end]

    def _wording(self, record: Record) -> list[str]:
        lines = self._overflow.lines_of(record) or [record.text or b""]
        return wording(plain_lines(b"".join(lines)))

    def _without_words(self, line: bytes) -> bytes:
        """An old pointer may name an erased entry's words among its topics."""
        text = line.decode("utf-8", "surrogateescape")
        hidden = self._words - set(re.findall(r"\w+", pointer.compose(0, {}).lower()))
        return encode(re.sub(r"\w+", lambda w: "…" if w[0].lower() in hidden else w[0], text))


def _without(lines: list[bytes], passages: list[list[str]]) -> list[bytes]:
    finder = Finder(plain_lines(b"".join(lines)))
    erased = {at for passage in passages for run in finder.runs(passage) for at in run}
    return [line for at, line in enumerate(lines) if at not in erased]
