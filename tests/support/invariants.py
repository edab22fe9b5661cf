"""What must hold for any bytes. The property tests and the fuzzer share these."""

from types import SimpleNamespace
from unittest import mock

from memhook.actions.verify import overflow_damage
from memhook.document.page import Page
from memhook.document.size import on_disk
from memhook.errors import Refusal
from memhook.overflow.departures import departure_of
from memhook.overflow.overflow import Overflow
from memhook.overflow.records import Record
from memhook.overflow.trim_log import log_trim
from memhook.putback.restoring import restored
from memhook.putback.undoing import undone
from tests.support.machine import lines_of
from tests.support.planning import plan_for


def overflow_from(data):
    """An overflow that lives in memory. What is appended to it shows in `written`."""
    with mock.patch("memhook.store.files.read", return_value=data):
        overflow = Overflow(SimpleNamespace(overflow="overflow"))
    overflow.written = data
    overflow.append = lambda *parts: setattr(overflow, "written", data + overflow.addition(*parts))
    return overflow


def check_split(data):
    """Entries never overlap, so with the frame between them they give the input back."""
    plan = plan_for(data)
    lines, rebuilt, done = plan.page.lines, plan.page.bom, 0
    for entry in sorted((c.entry for c in plan.ranking), key=lambda entry: entry.start):
        assert done <= entry.start < entry.end <= len(lines)
        rebuilt += b"".join(lines[done : entry.start]) + b"".join(lines[entry.start : entry.end])
        done = entry.end
    assert rebuilt + b"".join(lines[done:]) == data


def check_round_trip(data, budget_lines, pointer):
    """A trim loses no line, its size is exact, and the overflow alone undoes or restores it."""
    plan = plan_for(
        data, force=True, budget_lines=budget_lines, pointer=pointer, keep_floor_entries=1
    )
    after = plan.remainder.data
    assert vars(plan.remainder.size) == vars(on_disk(after))
    if not plan.moving:
        assert after == data
        return
    log_trim(overflow := overflow_from(b""), plan)
    stored = lines_of(overflow.written)
    assert all(
        line in plan.remainder.lines or line in stored or line + b"\n" in stored
        for line in plan.page.lines
    )
    overflow = overflow_from(overflow.written)
    (trim,) = overflow.operations
    departure = departure_of(overflow, trim)
    assert undone(Page(after), departure, set(), [])[0] == data, (data, budget_lines, pointer)
    entry = next(piece for piece in departure.pieces if piece.full_id)
    assert set(entry.wording) <= set(Page(restored(Page(after), departure, entry)).texts)


def check_reader(data):
    """Whatever an overflow holds, it can be read, and a trim that follows it reads back whole."""
    try:
        overflow = overflow_from(data)
    except Refusal as refusal:
        assert "upgrade memhook" in str(refusal)
        return
    overflow.history()
    list(overflow_damage(overflow, Page(b"")))
    for trim in overflow.trims:
        undone(Page(b"- a\n"), departure_of(overflow, trim), set(), [])
    overflow.append(Record("rescue", {}), [Record("rescued", {}).holding([b"- new\n"])])
    last = overflow_from(overflow.written).operations[-1]
    assert [record.text for record in last.records if record.intact] == [b"- new\n"]
