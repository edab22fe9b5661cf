"""Which journal and ordinary entries stay because the project needs them next."""

import pytest

from memhook.policy.use import Day
from tests.support.planning import in_order, left_of, plan_for
from tests.support.samples import bullets, day, sections


def current(text, **options):
    return [c.entry.opening for c in in_order(text, **options) if c.is_current]


def days(*words):
    found = [Day() for _ in words]
    for one, text in zip(found, words):
        one.words = set(text.split())
    return found


def test_the_last_two_weeks_are_current_and_outlast_undated_notes():
    fresh = "- 2026-06-01 the kiln is gas now\n- the glaze is matt (checked 10 June 2026)\n"
    text = "- 2026-05-31 older\n" + fresh + bullets(260)
    assert current(text) == fresh.splitlines()
    assert left_of(text).startswith(fresh + "- note ")


def test_only_a_third_of_the_budget_is_recent_and_the_newest_get_it():
    text = "".join(f"- 2026-06-{10 + n // 20} firing {n}\n" for n in range(100))
    assert current(text) == text.splitlines()[50:]


def test_a_fresh_topic_file_makes_its_link_current():
    topics = {"a.md": "---\nmetadata:\n  modified: 2026-06-14T09:00:00Z\n---\n"}
    assert current("- [A](a.md)\n- [B](b.md)\n", topics=topics) == ["- [A](a.md)"]


def test_current_entries_move_only_to_meet_the_budget():
    text = bullets(50, "2026-06-14") + bullets(20) + bullets(90, "lesson")
    assert len(plan_for(text).moving) == 20
    assert plan_for(text + bullets(20, "guard")).state == "trim"


def test_small_undated_sections_at_the_top_and_decisions_are_current():
    top = "## Pottery\nA studio's site.\n\n## Run it\n```\nnpm start\n```\n\n"
    text = f"# T\n{top}## {day(0)}\n- a\n\n{sections(2)}## Design decisions\n- b\n"
    assert current(text) == ["## Pottery", "## Run it", "## Design decisions"]
    assert current("## Long\n" + bullets(30) + sections(2)) == []


def test_the_top_of_the_file_leaves_from_below():
    assert left_of(sections(6), budget_lines=21, low_watermark_ratio=1).startswith("## Topic 0")


@pytest.mark.parametrize("name", ["Sprint {}", "Session #{}: notes", "v2.{}.0", "[3.{}]"])
def test_falling_numbers_show_which_end_is_the_newest(name):
    text = "".join(f"### {name.format(n)}\n- a\n- b{n}\n\n" for n in range(60, 0, -1))
    left = left_of(text)
    assert ("b60\n" in left, "b40\n" in left, "b1\n" in left) == (True, True, False)


def test_a_falling_list_among_other_notes_loses_its_lowest():
    text = bullets(110, "lesson") + "\n## Tags\n" + "".join(f"- v1.{n}\n" for n in range(90, 0, -1))
    assert left_of(text).endswith("## Tags\n" + "".join(f"- v1.{n}\n" for n in range(90, 75, -1)))


def test_the_most_used_third_is_current_and_the_least_used_leave_first():
    text = "- aB_1\n- PAY-2\n- src/cc.py\n- kebab-case\n- camelCase\n- plain words\n"
    used = days("ab_1 pay-2 cc.py plain words", "ab_1 pay-2", "ab_1", "ab_1")
    ranking = plan_for(text, days=used, keep_floor_entries=0).ranking
    assert [(c.use.amount, c.reason) for c in ranking[3:]] == [
        (1, "no mark of value"), (2, "in use: pay-2"), (3, "in use: ab_1"),
    ]  # fmt: skip


def test_use_is_shared_out_among_the_lines_that_hold_identifiers():
    (candidate,) = in_order("## A\n- a_b and c_d\n- e_f\n- none\n", days=days("a_b c_d"))
    assert candidate.use.amount == 1


def test_rules_leave_last_among_valued_entries():
    text = "- never rush\n- TODO fix a_b\n"
    ranking = plan_for(text, days=days("a_b"), keep_floor_entries=0).ranking
    assert [c.entry.first_line for c in ranking] == ["- TODO fix a_b", "- never rush"]
