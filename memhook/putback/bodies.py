"""What stands under a frame in today's file, and where in it something can go."""

from __future__ import annotations

from bisect import bisect_left

from memhook.document.blocks import MEMBERS, Block
from memhook.document.markdown import BLANK, HEADING, POINTER
from memhook.document.page import Page
from memhook.document.passages import form_of


class Body:
    def __init__(self, page: Page, blocks: list[Block], start: int, depth: int = 0) -> None:
        self.depth = depth
        self._page = page
        self._blocks = blocks
        self._start = start
        self._heads: dict[str, list[int]] = {}
        for at, block in enumerate(blocks):
            self._heads.setdefault(form_of(page.texts[block.start]), []).append(at)
        self._below: dict[int, Body] = {}
        self._openings: dict[int, list[int]] = {}

    def under(self, name: str, near: int) -> Body | None:
        """That of the block which opens with `name`. Of several, the one over line `near`."""
        heads, blocks = self._heads.get(form_of(name)), self._blocks
        if not heads:
            return None
        at = max((at for at in heads if blocks[at].start < near), default=heads[0])
        if at not in self._below:
            head, end = blocks[at], at + 1
            while end < len(blocks) and self._is_under(head, blocks[end]):
                end += 1
            self._below[at] = Body(self._page, blocks[at + 1 : end], head.text_end, self.depth + 1)
        return self._below[at]

    def opening(self, level: int, near: int) -> int:
        """The first line from `near` on above which a section of `level`, or a block, fits."""
        if level not in self._openings:
            self._openings[level] = self._find_openings(level)
        openings = self._openings[level]
        return openings[min(bisect_left(openings, near), len(openings) - 1)]

    def _find_openings(self, level: int) -> list[int]:
        page, start = self._page, self._start
        openings: list[int] = []
        label = None
        for block in self._blocks:
            is_listed = label is not None and self._is_under(label, block)
            if not is_listed:
                label = block if block.kind in MEMBERS else None
            is_heading = block.kind == HEADING
            fits = is_heading and page.level(block.start) <= level if level else not is_listed
            if fits and block.kind != POINTER:
                openings += range(start, block.start + 1)
            if is_heading and not level:
                return openings
            start = block.text_end
        while start < len(page.kinds) and page.kinds[start] == BLANK:
            openings.append(start)
            start += 1
        return [*openings, start]

    def _is_under(self, head: Block, block: Block) -> bool:
        if head.kind != HEADING:
            return block.kind in MEMBERS.get(head.kind, ())
        return block.kind != HEADING or self._page.level(block.start) > self._page.level(head.start)
