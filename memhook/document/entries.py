"""Splits a file into entries, which can move, and the frame that holds them."""

from __future__ import annotations

from memhook.document.blocks import LABEL, MOST_LINES, Block, blocks_of, is_large
from memhook.document.dates import Calendar
from memhook.document.links import has_link, linked_files
from memhook.document.markdown import HEADING, POINTER, RULE, TEXT, without_marker, wording
from memhook.document.page import Page
from memhook.document.sections import Section, section_tree
from memhook.document.text import ID_DIGITS, fingerprint

MOST_LINES_WITH_SUBHEADINGS = 40
FEWEST_INDEX_ITEMS = 3
SECTION_NAME_CHARACTERS = 80


class Part:
    """Lines `start` to `end` of the page, trailing blank lines included."""

    def __init__(self, page: Page, start: int, end: int, parent: Frame | None) -> None:
        self.start = start
        self.end = end
        self.parent = parent
        self.texts = wording(page.texts[start:end])

    def frames(self) -> list[Frame]:
        """The headings, labels and table headers above it, outermost first."""
        if self.parent is None:
            return []
        return self.parent.frames() + ([self.parent] if self.parent.texts else [])


class Frame(Part):
    """The head of a split section. It leaves with the last entry under it."""

    def __init__(self, page: Page, block: Block | None, parent: Frame | None) -> None:
        super().__init__(page, block.start if block else 0, block.end if block else 0, parent)
        self.names_section = block is not None and block.kind in (HEADING, LABEL)
        self.children = 0
        self.rule: Frame | None = None
        self.key: str = fingerprint([parent.key if parent else "", *self.texts[:1]])


class Entry(Part):
    def __init__(self, page: Page, blocks: list[Block], parent: Frame | None) -> None:
        super().__init__(page, blocks[0].start, blocks[-1].end, parent)
        headings = [
            " ".join(page.texts[block.start : block.text_end])
            for block in blocks
            if block.kind == HEADING
        ]
        self.heading = headings[0] if headings else ""
        self.subheadings = headings[1:]
        self.first_line = next((page.texts[b.start] for b in blocks if b.kind != HEADING), "")
        self.links = linked_files("\n".join(self.texts))
        self.full_id = fingerprint([*(frame.key for frame in self.frames()[-1:]), *self.texts])
        self.id = self.full_id[:ID_DIGITS]

    @property
    def opening(self) -> str:
        return self.heading or self.first_line

    @property
    def section_name(self) -> str:
        """The start of the nearest heading or label above it."""
        names = [frame.texts[0] for frame in self.frames() if frame.names_section]
        return without_marker(names[-1][:SECTION_NAME_CHARACTERS]) if names else ""


class Document:
    """Any line that no entry and no `Frame` covers belongs to the top of the file, and stays."""

    def __init__(self, data: bytes, today: int, was_trimmed: bool) -> None:
        self.page = Page(data, was_trimmed)
        self.calendar = Calendar(today, self.page.texts)
        self.entries: list[Entry] = []
        root = section_tree(self.page, self._without_title_prose(blocks_of(self.page)))
        for child in root.children:
            self._add(child, None)

    def _without_title_prose(self, blocks: list[Block]) -> list[Block]:
        page = self.page
        if HEADING not in page.kinds[: page.under_title]:
            return blocks
        count = next(
            (at for at, block in enumerate(blocks) if block.kind not in (TEXT, POINTER)),
            len(blocks),
        )
        prose = [block for block in blocks[:count] if block.kind == TEXT]
        if prose and (is_large(page, prose[0].start, prose[-1].text_end) or self._is_index(prose)):
            return blocks
        return blocks[count:]

    def _add(self, node: Section | Block, parent: Frame | None) -> int:
        """Returns how many children `parent` gained."""
        if isinstance(node, Block):
            if node.kind == POINTER:
                return 0
            self.entries.append(Entry(self.page, [node], parent))
            return 1
        if node.children and (node.is_list or self._splits(node)):
            frame = Frame(self.page, node.head, parent)
            frame.rule = Frame(self.page, node.rule, frame) if node.rule else None
            frame.children = sum([self._add(child, frame) for child in node.children])
            return min(frame.children, 1)
        blocks = node.blocks()
        if blocks[0].kind == RULE:
            return 0
        self.entries.append(Entry(self.page, blocks, parent))
        return 1

    def _splits(self, section: Section) -> bool:
        blocks, items = section.blocks(), section.items()
        kinds = {block.kind for block in blocks if block is not section.head}
        most_lines = MOST_LINES_WITH_SUBHEADINGS if HEADING in kinds else MOST_LINES
        return (
            POINTER in kinds
            or is_large(self.page, blocks[0].start, blocks[-1].text_end, most_lines)
            or self._is_index([i if isinstance(i, Block) else i.blocks()[0] for i in items])
            or any(self._splits(item) for item in items if isinstance(item, Section))
        )

    def _is_index(self, items: list[Block]) -> bool:
        lines = [self.page.texts[item.start] for item in items]
        marked = sum(1 for line in lines if has_link(line) or self.calendar.latest(line))
        return marked >= FEWEST_INDEX_ITEMS and 2 * marked > len(lines)
