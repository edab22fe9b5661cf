import unicodedata

import pytest

from tests.support.machine import write

pytestmark = pytest.mark.usefixtures("commands_in_process")

INDEX = """\
# Archive index
> Legend: substring:"an example" names text to search for.

- Sửa lỗi → 2026-01.md substring:"Bài học về khóa"

| What | Where |
|---|---|
| pipes | 2026-01.md · substring:"a \\| b" |

The prose says substring:"say \\"hi\\"" and Substring: “đã xong”, wherever it points.
"""


@pytest.fixture
def archive(machine):
    for name in ("a", "b"):
        folder = machine.agent(name, "- [Archive](archive/_INDEX.md)\n").with_name("archive")
        write(folder / "_INDEX.md", "\ufeff" + INDEX.replace("\n", "\r\n"))
        write(folder / "2026-01.md", unicodedata.normalize("NFD", "## Bài học về khóa\na | b\n"))
        write(folder / "2026-02.md", 'We say "hi". Việc đã xong.\n')
    return folder


def test_a_sound_archive_passes_with_counts_and_a_total(machine, archive):
    output = machine.run("verify", archive.parents[1])
    assert output.count("4 archive pointers, 4 resolved, 0 failed") == 2
    assert "Total: 0 records; 8 archive pointers, 8 resolved, 0 failed: sound" in output


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "_INDEX.md",
            INDEX + 'substring:"only in the index"',
            'line 11: no archive holds "only in',
        ),
        ("_INDEX.md", 'substring:""', 'no archive holds ""'),
        ("2026-02.md", "Việc ĐÃ XONG", 'no archive holds "đã xong"'),
        ("2026-03.md", "", "archive/2026-03.md is empty"),
        ("2026-03.md", "text".encode("utf-16"), "is UTF-16"),
    ],
    ids=range(5),
)
def test_damage_is_named_and_exits_2(machine, archive, name, content, cause):
    write(archive / name, content)
    assert cause in machine.run("verify", status=2)
    assert [bool(file["damage"]) for file in machine.report("verify", status=2)["files"]] == [
        False,
        True,
    ]


def test_dead_links_and_orphans_are_only_warnings(machine):
    machine.remember("- [a](a.md)\n- [gone](gone.md)\n")
    write(machine.folder / "a.md", "See [[b]].")
    for name in ("b", *(f"orphan{n:02}" for n in range(11))):
        write(machine.folder / f"{name}.md", "text")
    warnings = machine.report("verify")["files"][0]["warnings"]
    assert warnings[:2] == [
        "MEMORY.md links gone.md, which does not exist",
        "nothing links to orphan00.md",
    ]
    assert "and 2 more warnings" in machine.run("verify")
