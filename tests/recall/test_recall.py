import shutil

import pytest

from tests.support.machine import write
from tests.support.samples import bullets, day

pytestmark = pytest.mark.usefixtures("commands_in_process")

BACKUP = f"- {day(3)} The nightly backup uploads to the Glacier vault with restic\n"
ABOUT_BACKUP = "where does the nightly backup get uploaded, which vault?"
ENTRIES = [
    BACKUP,
    "- JwtAuthFilter lives in src/auth/token_parser.ts\n",
    "- Le déploiement échoue sur Québec\n",
    "- 数据库连接池的大小是二十\n",
    "- 배포는 화요일에만 진행한다\n",
    "- [Printing](printing.md)\n",
    "- ~~Staging runs on the Falkenstein cluster nodes~~\n",
    "- Invoices render through the Zephyr template engine\n" + "  and so on\n" * 300,
]


@pytest.fixture
def moved(machine):
    machine.remember("## Operations\n" + "".join(ENTRIES) + bullets(200))
    write(
        machine.folder / "printing.md",
        "---\ndescription: thermal label rolls\n---\nNeeds monochrome.",
    )
    return machine.trim("--keep-newest-day=0")


def recalled(machine, prompt, **fields):
    return machine.context("UserPromptSubmit", prompt=prompt, **fields)


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("GLACIER backups", 0), ("glac", 0), ("jwtauthfilter", 1), ("auth filter", 1),
        ("token_parser.ts", 1), ("deploiement QUEBEC", 2), ("连接池", 3), ("池", 3), ("화요일", 4),
        ("thermal", 5), ("falkenstein", 6), ("with", 0),
    ],
)  # fmt: skip
def test_search_finds(machine, moved, words, number):
    assert machine.report("search", *words.split())["results"][0]["text"] == ENTRIES[number]


def test_a_result_shows_its_facts_and_how_to_restore_it(machine, moved):
    output = machine.run("search", "restic")
    assert output.startswith(
        f"{moved['entries'][0]['id']} {day(3)} under Operations - {day(3)} The nightly"
    )
    assert f"as journal: dated {day(3)}" in output
    assert machine.spawn(["sh", "-c", output.partition("To restore one: ")[2]]).returncode == 0
    assert BACKUP in machine.text()
    assert machine.run("search", "restic") == 'No moved entry matches "restic".'


def test_without_words_search_lists_the_newest_first(machine, moved):
    machine.append(bullets(100, "later"))
    machine.trim()
    texts = [result["text"] for result in machine.report("search")["results"]]
    assert (texts[0], texts[-1]) == ("- note 174\n", BACKUP)
    assert "There are more" in machine.run("search")
    assert [
        machine.run("search", "zephyr", *flag).count("so on") for flag in ([], ["--verbose"])
    ] == [2, 300]


def test_a_prompt_gets_its_entry_once_until_compaction(machine, moved):
    context = recalled(machine, ABOUT_BACKUP)
    assert context.startswith("Older notes")
    assert f"under Operations; dated {day(3)}; moved 20" in context
    assert context.endswith(BACKUP.strip())
    machine.hook("SessionStart", source="resume")
    assert recalled(machine, ABOUT_BACKUP) == ""
    assert recalled(machine, ABOUT_BACKUP, session_id="two") == context
    machine.hook("SessionStart", source="compact")
    assert recalled(machine, ABOUT_BACKUP) == context
    assert recalled(machine, ABOUT_BACKUP, session_id="two") == ""
    assert not any(b"which vault" in path.read_bytes() for path in machine.work.iterdir())


@pytest.mark.parametrize(
    "prompt",
    ["yes", "continue", f"/ask {ABOUT_BACKUP}", "nightly backup", "rename the login page tests",
     "does staging run on the Falkenstein cluster nodes"],
)  # fmt: skip
def test_silence_is_the_usual_answer(machine, moved, prompt):
    assert machine.hook("UserPromptSubmit", prompt=prompt) is None


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("are the thermal label rolls monochrome?", "[Printing]"),
        ("连接池的大小是多少", "二十"),
        ("/src/auth has a token parser?", "JwtAuthFilter"),
        ("which template engine renders invoices", "Zephyr template engine\n[Read the rest"),
        ("x " * 500_000 + ABOUT_BACKUP, "restic"),
    ],
    ids=range(5),
)
def test_recall_finds(machine, moved, prompt, expected):
    assert expected in recalled(machine, prompt)


def test_at_most_three_entries_within_2000_characters(machine):
    machine.remember(bullets(9, "walrus tusk census " + "😀" * 400) + bullets(260))
    machine.trim()
    context = recalled(machine, "walrus tusk census")
    assert context.count("[MEMORY-overflow.md, entry") == 3
    assert len(context.encode("utf-16-le")) // 2 <= 2000


@pytest.mark.parametrize("how", ["written back", "forgotten", "switched off", "undone"])
def test_nothing_is_recalled_that_is(machine, moved, how):
    assert recalled(machine, ABOUT_BACKUP, session_id="before")
    {
        "written back": lambda: machine.append(BACKUP),
        "forgotten": lambda: machine.run("forget", moved["entries"][0]["id"]),
        "switched off": lambda: machine.configure(recall=False),
        "undone": lambda: machine.run("undo"),
    }[how]()
    assert recalled(machine, ABOUT_BACKUP) == ""


def test_an_entry_that_the_client_cuts_is_recalled(machine):
    machine.remember(bullets(200, "lesson") + BACKUP)
    assert f"[MEMORY.md, line 201; dated {day(3)}]\n{BACKUP.strip()}" in recalled(
        machine, ABOUT_BACKUP
    )


def flip_terms(index):
    write(
        index,
        index.read_bytes()
        .replace(b"\nnightly ", b"\nnightlz ")
        .replace(b"\nvault ", b"\nvaulu ")
        .replace(b"\nbackup ", b"\nbackuq "),
    )


@pytest.mark.parametrize(
    "harm",
    [
        lambda p: p.unlink(),
        lambda p: write(p, p.read_bytes()[:900]),
        flip_terms,
        lambda p: (p.unlink(), p.mkdir()),
    ],
    ids=["deleted", "cut", "flipped", "folder"],
)
def test_a_damaged_index_is_rebuilt(machine, moved, harm):
    machine.run("search")
    harm(machine.work / "index")
    assert "restic" in recalled(machine, ABOUT_BACKUP)


def test_an_index_that_came_with_a_copy_is_not_trusted(machine, moved):
    machine.run("search")
    shipped = (machine.work / "index").read_bytes()
    machine.folder.rename(machine.root / "origin")
    shutil.copytree(machine.root / "origin", machine.folder)
    machine.run("search")
    assert (machine.work / "index").read_bytes() != shipped


@pytest.mark.parametrize(
    "harm",
    [
        lambda p: p.unlink(),
        lambda p: write(p, p.read_bytes().replace(b"restic", b"rsync!")),
        lambda p: (p.unlink(), p.mkdir()),
    ],
    ids=["deleted", "edited", "folder"],
)
def test_a_damaged_overflow_gives_no_wrong_entry(machine, moved, harm):
    machine.run("search")
    harm(machine.overflow)
    assert machine.hook("UserPromptSubmit", prompt=ABOUT_BACKUP) is None
