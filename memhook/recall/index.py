"""An index of terms as plain text, which is looked up without being parsed.

It has a row of fixed width for each entry, an empty line, and then a sorted line for each term
with the numbers of the rows that hold it.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_ROW = "{:06} {:16} {:012} {:012} {:012} {:012} {:10.10}\n"
_ROW_WIDTH = len(_ROW.format(0, "", 0, 0, 0, 0, ""))


class Row:
    """Where an entry's latest record stands in the overflow, and the record with its text."""

    def __init__(self, full_id: str, spans: list[int], moved: str) -> None:
        self.full_id = full_id
        self.spans = spans
        self.moved = moved


class Index:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self._terms_at = 1 if data.startswith(b"\n") else data.find(b"\n\n") + 2
        self.count = self._terms_at // _ROW_WIDTH

    @classmethod
    def of(cls, entries: Iterable[tuple[Row, list[str]]]) -> Index:
        rows: list[str] = []
        holders: dict[str, list[str]] = {}
        for row, terms in entries:
            number = str(len(rows))
            rows.append(_ROW.format(len(terms), row.full_id, *row.spans, row.moved))
            for term in terms:
                holders.setdefault(term, []).append(number)
        lines = [f"{term} {' '.join(holders[term])}\n" for term in sorted(holders)]
        return cls("".join([*rows, "\n", *lines]).encode())

    def row(self, number: int) -> Row:
        _, full_id, *spans, moved = self._row_text(number).decode().split(" ", 6)
        return Row(full_id, [int(offset) for offset in spans], moved.strip())

    def term_count(self, number: int) -> int:
        return int(self._row_text(number)[:6])

    def holders(self, term: str) -> list[bytes]:
        """The numbers of the rows that hold `term`, by a binary search of the lines."""
        data, wanted = self.data, term.encode()
        low, high = self._terms_at, len(data)
        while low < high:
            start = data.rfind(b"\n", 0, (low + high) // 2) + 1
            space, end = data.index(b" ", start), data.index(b"\n", start)
            if data[start:space] == wanted:
                return data[space:end].split()
            low, high = (end + 1, high) if data[start:space] < wanted else (low, start)
        return []

    def holders_of_part(self, part: str) -> list[bytes]:
        """The same for every term that has `part` in it."""
        data, wanted = self.data, part.encode()
        found: set[bytes] = set()
        at = data.find(wanted, self._terms_at)
        while at >= 0:
            term, _, numbers = data[data.rfind(b"\n", 0, at) + 1 : data.index(b"\n", at)].partition(
                b" "
            )
            found.update(numbers.split() if wanted in term else ())
            at = data.find(wanted, data.index(b"\n", at))
        return list(found)

    def _row_text(self, number: int) -> bytes:
        return self.data[number * _ROW_WIDTH : (number + 1) * _ROW_WIDTH]
