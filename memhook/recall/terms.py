"""Turns text into the terms that entries and prompts are compared by."""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby

from memhook.document import words
from memhook.document.phrases import UNSPACED_SCRIPTS, fold

LONGEST_TERM = 40
_COMMON = frozenset(words.COMMON.split())
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ENDINGS = (("ies", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("ss", "ss"), ("s", ""), ("e", ""))


class _TermsOfWord(dict[str, list[str]]):
    def __missing__(self, word: str) -> list[str]:
        self[word] = found = [
            term
            for is_unspaced, run in groupby(word, lambda character: character >= UNSPACED_SCRIPTS)
            for term in (_pairs if is_unspaced else _stems)("".join(run))
        ]
        return found


_TERMS = _TermsOfWord()


def terms(text: str) -> list[str]:
    """Distinct, in the order of the text."""
    found = _WORD.findall(unicodedata.normalize("NFC", text))
    return list({term: None for word in found for term in _TERMS[word]})


def _pairs(run: str) -> list[str]:
    """Chinese, Japanese and Korean do not part their words, so pairs of characters stand in."""
    return [run[at : at + 2] for at in range(max(1, len(run) - 1))]


def _stems(word: str) -> list[str]:
    """The word, and the parts of a camelCase name."""
    parts = [word, *_HUMP.findall(word)] if word.isascii() and not word.islower() else [word]
    folded = (fold(part).replace(" ", "")[:LONGEST_TERM] for part in parts)
    return [_stem(part) for part in folded if len(part) > 1 and part not in _COMMON]


def _stem(word: str) -> str:
    for ending, replacement in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word[: -len(ending)] + replacement
    return word
