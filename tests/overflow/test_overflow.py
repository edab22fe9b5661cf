"""An overflow as time, people and git leave it."""

import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memhook.overflow.records import Record
from tests.support.invariants import check_reader
from tests.support.machine import ROOT, write
from tests.support.samples import bullets, index

pytestmark = pytest.mark.usefixtures("commands_in_process")

SAMPLE = ROOT / "tests/samples/format-1"


def without_line(data, word, last=False):
    lines = data.splitlines(True)
    holders = [at for at, line in enumerate(lines) if word in line]
    del lines[holders[-1 if last else 0]]
    return b"".join(lines)


STRAY = (
    b"\n"
    + (SAMPLE / "MEMORY-overflow.md")
    .read_bytes()
    .partition(b"## Rescue")[2]
    .partition(b"## Restore")[0]
)
STRAY = STRAY.rpartition(b"<!-- memhook")[0]
DAMAGE = {
    "cut short": (lambda data: data[: len(data) // 2], "cut short"),
    "cut in its first line": (lambda data: data[:400], "pointer counts 136"),
    "emptied": (lambda data: b"", "missing or empty"),
    "text edited": (lambda data: data.replace(b"note 005", b"note five"), "checksum"),
    "marker edited": (lambda data: data.replace(b'"line": 9,', b'"line": 8,'), "checksum"),
    "marker deleted": (lambda data: without_line(data, b'"line": 9,'), "records are missing"),
    "header deleted": (lambda data: without_line(data, b" trim {"), "first or last line"),
    "header doubled": (lambda data: re.sub(rb".* trim \{.*\n", rb"\g<0>\g<0>", data), "checksum"),
    "stray record": (lambda data: data + STRAY, "first or last line"),
    "checksum recomputed": (
        lambda data: (
            data + Record("undo", {}).encode("0123abcd") + Record("end", {}).encode("0123abcd")
        ),
        "first or last line",
    ),
    "end deleted": (lambda data: without_line(data, b" end {"), "cut short"),
    "conflict": (lambda data: data + b"<<<<<<< ours\n=======\n>>>>>>> theirs\n", "merge conflict"),
}


@pytest.mark.parametrize(("damage", "cause"), DAMAGE.values(), ids=DAMAGE)
def test_damage_is_reported_left_alone_and_blocks_no_trim(machine, damage, cause):
    machine.remember(index())
    machine.trim()
    damaged = write(machine.overflow, damage(machine.overflow.read_bytes())).read_bytes()
    assert cause in machine.run("verify", status=2)
    machine.append(bullets(100, "more"))
    before = machine.text()
    machine.trim()
    assert machine.overflow.read_bytes().startswith(damaged)
    machine.run("undo")
    assert machine.text() == before


def test_a_deleted_overflow_is_reported_and_begun_again(machine):
    machine.remember(index())
    machine.trim()
    machine.overflow.unlink()
    assert "missing or empty" in machine.run("verify", status=2)
    machine.append(bullets(100, "more"))
    machine.trim()
    assert "moved 100 entries" in machine.text()


def test_a_changed_record_is_never_put_back(machine):
    machine.remember(index())
    changed = machine.trim()["entries"][5]["id"]
    write(machine.overflow, machine.overflow.read_bytes().replace(b"note 005", b"forged"))
    assert "is damaged" in machine.refuses("restore", changed)
    assert changed in machine.run("undo")
    assert machine.text() == index().replace("- note 005\n", "")


def test_a_record_that_a_merge_doubled_comes_back_once(machine):
    machine.remember(index())
    machine.trim()
    record = rb'(?m)^.*"line": 9,.*\n(.+\n)+'
    write(machine.overflow, re.sub(record, rb"\g<0>\g<0>", machine.overflow.read_bytes()))
    assert machine.overflow.read_text().count("note 006") == 2
    machine.run("undo")
    assert machine.text() == index()


@pytest.mark.parametrize("converts_memory", [False, True])
def test_git_may_convert_line_ends(machine, converts_memory):
    machine.remember(index())
    machine.trim()
    for path in [machine.overflow, machine.memory][: 1 + converts_memory]:
        write(path, path.read_bytes().replace(b"\n", b"\r\n"))
    machine.run("verify")
    assert len(machine.report("search")["results"]) == 136
    machine.run("undo")
    assert machine.text() == index().replace("\n", "\r\n" if converts_memory else "\n")


def test_an_entry_that_quotes_an_overflow_forges_nothing(machine):
    machine.remember(index(text="forged"))
    machine.trim()
    quoted = "\n".join([*machine.overflow.read_text().split("\n")[:30], "<<<<<<< ours", "```"])
    quoted += machine.overflow.read_text().rpartition("```")[2]
    original = f"- 2024-01-01 pasted:\n~~~~\n{quoted}~~~~\n" + bullets(200)
    machine.remember(original)
    assert machine.trim("--keep-newest-day=0")["entries"][0]["move"]
    assert machine.report("verify")["files"][0]["records"] == 136 + 75
    machine.run("undo")
    assert machine.text() == original


def test_a_tear_inside_a_quoted_overflow_forges_nothing(machine):
    machine.remember(bullets(152, "forged"))
    machine.trim("--budget-lines=151", "--low-watermark-ratio=1")
    original = f"- 2024-01-01 pasted:\n~~~~\n{machine.overflow.read_text()}~~~~\n" + bullets(260)
    machine.overflow.unlink()
    machine.remember(original)
    assert machine.trim("--keep-newest-day=0")["entries"][0]["move"]
    write(machine.overflow, machine.overflow.read_bytes().rpartition(b"~~~~")[0])
    machine.remember(index())
    for _ in range(2):
        assert machine.report("search", "forged")["results"] == []
        machine.trim()


def test_the_sample_of_format_1_opens_whole(machine):
    machine.folder.mkdir(parents=True)
    for name in ("MEMORY.md", "MEMORY-overflow.md"):
        shutil.copyfile(SAMPLE / name, machine.folder / name)
    assert machine.report("verify")["files"][0]["damage"] == []
    assert [result["id"] for result in machine.report("search", "kiln")["results"]] == ["eee9e5b4"]
    assert "restored by you" in [entry["reason"] for entry in machine.plan()["entries"]]
    machine.run("undo")
    machine.run("undo")
    assert machine.memory.read_bytes() == (SAMPLE / "undone.md").read_bytes()


@given(
    st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 300), st.sampled_from([b"", b"\n```", b"\0"])),
        max_size=4,
    ),
    st.floats(0, 1),
)
def test_any_mangled_overflow_can_be_read_and_appended_to(splices, length):
    data = (SAMPLE / "MEMORY-overflow.md").read_bytes()
    for place, dropped, added in splices:
        at = int(place * len(data))
        data = data[:at] + added + data[at + dropped :]
    check_reader(data[: int(length * len(data))])
