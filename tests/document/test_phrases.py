import random

import pytest

from memhook.document import words
from memhook.document.phrases import Haystack, Phrases, fold

PHRASES = [*words.PROTECT, *words.LESSONS, *words.RULES, *words.OPEN_PHRASES, "v2", "C++ ABI"]
JOINERS = [" ", "", "-", "_", "/", "(", "s ", "ing ", "2", "é", "漢", "—", "\n"]


@pytest.mark.parametrize("seed", range(3))
def test_a_haystack_rules_out_no_phrase_that_stands_in_it(seed):
    draw = random.Random(seed)
    phrases = Phrases(PHRASES)
    found = []
    for _ in range(300):
        text = fold(draw.choice(JOINERS).join(["so", draw.choice(PHRASES).upper(), "then"]))
        found.append(phrases.find(text))
        assert phrases.occurring_in(Haystack(text)).find(text) == found[-1], text
    assert 100 < sum(map(bool, found)) < 300


def test_a_haystack_rules_out_a_phrase_that_opens_no_word():
    haystack = Haystack(fold("A trace of Lessons"))
    assert [haystack.may_hold(word) for word in ("race", "trace", "lesson")] == [False, True, True]
