"""Arranges blocks into a tree of sections, lists and tables."""

from __future__ import annotations

from memhook.document.blocks import MEMBERS, Block
from memhook.document.markdown import HEADING, RULE
from memhook.document.page import Page


class Section:
    """What stands under a heading, label or table header. A run between rules has no head."""

    def __init__(self, head: Block | None) -> None:
        self.head = head
        self.children: list[Section | Block] = []
        self.rule: Block | None = None  # the `---` that closes it

    @property
    def is_list(self) -> bool:
        return self.head is not None and self.head.kind in MEMBERS

    def blocks(self) -> list[Block]:
        found = [self.head] if self.head else []
        for child in self.children:
            found += [child] if isinstance(child, Block) else child.blocks()
        return [*found, self.rule] if self.rule else found

    def items(self) -> list[Section | Block]:
        """Its children, with the members of a list or table in place of the whole."""
        found: list[Section | Block] = []
        for child in self.children:
            found += child.items() if isinstance(child, Section) and child.is_list else [child]
        return found


def section_tree(page: Page, blocks: list[Block]) -> Section:
    root = Section(None)
    above = [(0, root)]
    bodies: list[tuple[Section, list[Block]]] = [(root, [])]
    for block in blocks:
        if block.kind == HEADING:
            level, section = page.level(block.start), Section(block)
            while above[-1][0] >= level:
                above.pop()
            above[-1][1].children.append(section)
            above.append((level, section))
            bodies.append((section, []))
        else:
            bodies[-1][1].append(block)
    for section, body in bodies:
        runs = _runs(body)
        if len(runs) == 1 and not (runs[0].rule and section.children):
            section.children[:0], section.rule = runs[0].children, runs[0].rule
        else:
            section.children[:0] = runs
    return root


def _runs(body: list[Block]) -> list[Section]:
    """Parts a section's own blocks at its rules, and puts lists under their labels."""
    runs: list[Section] = []
    holders: list[Section] = []
    for block in body:
        if not holders:
            runs.append(Section(None))
            holders = [runs[-1]]
        if block.kind == RULE:
            runs[-1].rule, holders = block, []
            continue
        while (head := holders[-1].head) and block.kind not in MEMBERS[head.kind]:
            holders.pop()
        if block.kind in MEMBERS:
            group = Section(block)
            holders[-1].children.append(group)
            holders.append(group)
        else:
            holders[-1].children.append(block)
    return runs
