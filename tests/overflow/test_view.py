"""The overflow under git, formatters and the model."""

import re
import shutil

import pytest
from hypothesis import given

from tests.support.invariants import check_reconciling
from tests.support.machine import snapshot, write
from tests.support.samples import EXAMPLE, bullets, facts, index
from tests.support.strategies import any_file


def texts(machine, *words):
    return [result["text"] for result in machine.found(*words)]


def assert_settled(machine):
    before = snapshot(machine.folder)
    assert (machine.hook(), snapshot(machine.folder)) == (None, before)
    machine.run("verify")


def test_it_is_the_moved_lines_under_their_headings_and_nothing_else(machine):
    machine.remember("## Log\n| a |\n|---|\n| 1 |\n| 📌 |\n\n### Sub\n" + bullets(150))
    machine.trim()
    body = machine.overflow.read_text().split("\n", 8)[8]
    assert body == "## Log\n| a |\n|---|\n| 1 |\n\n### Sub\n" + bullets(30)
    machine.run("restore", machine.id_of("| 1 |"))
    assert machine.overflow.read_text().split("\n", 8)[8] == "## Log\n### Sub\n" + bullets(30)


def diverge(machine):
    machine.keep_memory_in_git()
    machine.remember("# Memory\n\n" + facts(140))
    machine.commit()
    for start, branch in ((200, "other"), (400, "main")):
        machine.git("checkout", "-B", branch, "main")
        machine.append(facts(200 - start // 4, start))
        machine.hook()
        machine.commit()


@pytest.mark.parametrize("side", ["--ours", "--theirs", "both"])
def test_two_branches_that_each_trimmed_merge(machine, side):
    diverge(machine)
    moved = []
    for branch in ("other", "main"):
        machine.git("checkout", branch)
        moved += [result["text"] for result in machine.found() if result["state"] == "moved"]
    assert len(moved) > 250
    assert machine.git("merge", "other", check=False).returncode
    if side == "both":
        machine.remember(re.sub(r"(?m)^[<=>]{7}.*\n", "", machine.text()))
    else:
        machine.git("checkout", side, "notes/MEMORY.md")
    assert "Rebuilt" in machine.told()
    everything = machine.text() + machine.overflow.read_text()
    assert all(line in everything for line in moved)
    assert (everything.count("memhook moved"), "<<<<<<<" in everything) == (1, False)
    assert_settled(machine)


def test_two_forgets_that_conflict_in_one_file_both_hold(machine):
    machine.keep_memory_in_git()
    machine.remember("- hunter2\n- swordfish\n" + bullets(260))
    machine.hook()
    machine.commit()
    for branch, secret in (("other", "hunter2"), ("main", "swordfish")):
        machine.git("checkout", "-B", branch, "main")
        shutil.rmtree(machine.stores)  # as on another machine
        machine.run("forget", machine.id_of(secret))
        machine.commit()
    assert b"-trim-" in machine.git("merge", "other", check=False).stdout
    machine.git("checkout", "--ours", "notes/MEMORY.md")
    machine.hook()
    assert machine.files_with(b"hunter2") + machine.files_with(b"swordfish") == []
    assert len(texts(machine)) == 134
    assert_settled(machine)


def test_an_old_branch_does_not_bring_forgotten_text_back(machine):
    machine.keep_memory_in_git()
    machine.remember("- hunter2\n" + bullets(260))
    machine.hook()
    machine.commit()
    machine.git("branch", "old")
    machine.run("forget", machine.id_of("hunter2"))
    machine.commit()
    machine.git("checkout", "old")
    machine.hook()
    assert machine.files_with(b"hunter2") == []


def test_a_checkout_after_an_undo_hides_nothing(machine):
    machine.keep_memory_in_git()
    machine.remember(index())
    machine.hook()
    machine.commit()
    machine.run("undo")
    machine.git("checkout", "--", "notes/MEMORY.md")
    assert {result["state"] for result in machine.found()} == {"moved"}
    machine.hook()
    assert bullets(136) in machine.overflow.read_text()
    machine.run("undo")
    assert machine.text() == index()


def test_an_entry_that_came_back_and_was_removed_is_found_but_not_out(machine):
    machine.remember(index())
    machine.trim()
    machine.run("restore", machine.id_of("note 007"))
    machine.edit("- note 007\n", "")
    machine.configure(keep_dropped_days=0)
    machine.hook()
    assert "note 007" not in machine.overflow.read_text()
    assert machine.found("007")[0]["state"] == "dropped"
    machine.run("restore", machine.id_of("note 007"))
    assert "- note 007\n" in machine.text()


@pytest.mark.parametrize(
    ("written", "is_back"),
    [
        ("* __x__ <\n  5 holds\n", True),
        ("- x > 5 holds\n", False),
        ("\n## B\n- x < 5 holds\n", False),
    ],
)
def test_an_entry_is_back_if_its_words_and_signs_are_under_its_heading(machine, written, is_back):
    machine.remember("## A\n- x < 5 holds\n" + bullets(260))
    machine.trim()
    machine.append(written)
    machine.hook()
    assert (texts(machine, "holds") == [], "holds" in machine.overflow.read_text()) == (
        is_back,
        not is_back,
    )


@pytest.mark.parametrize("wrap", ["preserve", "always"])
def test_prettier_breaks_nothing_and_is_never_fought(machine, prettier, wrap):
    machine.remember(EXAMPLE.replace(b"\n- ", b"\n* "))
    machine.hook()
    found = texts(machine)
    prettier(machine.folder, f"--prose-wrap={wrap}")
    assert_settled(machine)
    assert texts(machine) == found
    prompt = "why was the catalogue page slow, was it the stock query?"
    assert "130 ms" in machine.context("UserPromptSubmit", prompt=prompt)
    machine.append("\n" + bullets(100))
    assert "Adopted" not in machine.told()
    assert machine.text().count("memhook moved") == machine.text().count("to be missing") == 1
    for _ in range(2):
        machine.run("undo")
    assert all(text in machine.text() for text in found)
    assert "overflow" not in machine.text()


def test_stripped_trailing_spaces_come_back(machine):
    original = index().replace("\n", "  \n")
    machine.remember(original)
    machine.hook()
    write(machine.overflow, machine.overflow.read_text().replace("  \n", "\n"))
    assert_settled(machine)
    machine.run("undo")
    assert machine.text() == original


@pytest.mark.parametrize("harm", [lambda p: p.unlink(), lambda p: write(p, p.read_bytes()[:600])])
def test_a_deleted_or_shortened_overflow_is_rebuilt_and_told_once(machine, harm):
    machine.remember(index())
    machine.hook()
    harm(machine.overflow)
    assert "use forget" in machine.told()
    assert bullets(136) in machine.overflow.read_text()
    assert_settled(machine)


def test_text_that_the_model_moves_there_is_adopted_and_is_no_loss(machine):
    machine.remember("## Log\n" + facts(260))
    machine.hook()
    moved = facts(4, start=256)
    added = "\n## Birds\nThe heron nests by the old weir.\n"
    write(machine.overflow, machine.overflow.read_text() + moved + added)
    machine.edit(moved, "")
    assert texts(machine, "heron") == [added[1:]]
    assert (
        machine.told() == "memhook: Adopted 5 entries that somebody else put in MEMORY-overflow.md."
    )
    assert "old weir" in machine.context(
        "UserPromptSubmit", prompt="where does the heron nest, the weir?"
    )
    assert_settled(machine)
    machine.run("restore", machine.id_of("f257x"))
    assert machine.text().count("## Log") == 1


def test_an_overflow_made_by_hand_is_searched_and_left_alone_until_a_trim(machine):
    machine.remember(index(10))
    write(machine.overflow, "\ufeff# Old notes\r\n\r\n- The heron nests\r\n")
    assert_settled(machine)
    assert "heron" in texts(machine, "heron")[0]
    machine.remember(index())
    assert "Adopted" in machine.told()
    assert "- The heron nests" in machine.overflow.read_text()


def test_without_its_log_the_overflow_is_adopted_whole(machine):
    machine.remember(index())
    machine.hook()
    shutil.rmtree(machine.log)
    assert "Adopted 136" in machine.told()
    assert sorted(texts(machine)) == bullets(136).splitlines(True)
    assert_settled(machine)


@pytest.mark.parametrize("remedy", ["delete the pointer", "get the files back"])
def test_with_neither_log_nor_overflow_the_loss_is_reported_until_it_is_settled(machine, remedy):
    machine.remember(index())
    machine.hook()
    machine.overflow.unlink()
    machine.log.rename(machine.root / "backup")
    assert ["Missing: 136 entries" in machine.told() for _ in range(2)] == [True, False]
    machine.append(bullets(100, "more"))
    machine.hook()
    assert "136 missing" in machine.run("verify", status=2)
    if remedy == "delete the pointer":
        machine.edit(machine.text().splitlines(True)[1], "")
    else:
        shutil.copytree(machine.root / "backup", machine.log, dirs_exist_ok=True)
    machine.run("verify")


def test_with_mode_warn_a_hook_only_says_what_it_would_mend(machine):
    machine.remember(index())
    machine.hook()
    machine.configure(mode="warn")
    machine.overflow.unlink()
    machine.edit(machine.text().splitlines(True)[1], "")
    before = machine.outside_stores()
    assert "would rebuild MEMORY-overflow.md from the log and mend the pointer" in machine.told()
    assert (machine.told(), machine.outside_stores()) == ("", before)


@pytest.mark.parametrize(("name", "suffix"), [("MEMORY.md", ""), ("my notes.md", "-my notes-md")])
def test_the_companions_of_a_link_lie_beside_the_real_file(machine, name, suffix):
    real = write(machine.root / "synced" / name, index())
    machine.folder.mkdir(parents=True)
    machine.memory.symlink_to(real)
    machine.hook()
    way = re.search(r"\]\((\S+)\)", machine.text())[1].replace("%20", " ")
    assert (machine.folder / way).resolve() == real.with_name(f"MEMORY-overflow{suffix}.md")
    assert real.with_name(f".memhook-log{suffix}").is_dir()
    assert list(machine.folder.iterdir()) == [machine.memory]
    assert_settled(machine)


@given(any_file)
def test_whatever_an_overflow_holds_is_adopted_in_one_pass(data):
    check_reconciling(data, [])


def test_forgotten_text_is_not_adopted_again_however_it_is_wrapped(machine):
    machine.remember("- The vault opens with the word hunter2\n" + bullets(260))
    machine.trim()
    machine.run("forget", machine.id_of("hunter2"))
    wrapped = "\n- The vault opens with\n  the word hunter2\n"
    machine.overflow.write_text(machine.overflow.read_text() + wrapped)
    machine.hook()
    assert machine.files_with(b"hunter2") == []
