"""Turns text into the terms that entries and prompts are compared by."""

from __future__ import annotations

import unicodedata

from memhook.document import words
from memhook.document.phrases import UNSPACED_SCRIPTS, fold
from memhook.startup import pattern

LONGEST_TERM = 40
_COMMON = frozenset(words.COMMON.split())
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_TO_WORDS = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))
_RUN = pattern(r"[\u2e80-\ud7ff\uf900-\ufaff]+|[^\W_\u2e80-\ud7ff\uf900-\ufaff]+")
_HUMP = pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


class _TermsOfWord(dict[bytes, tuple[str, ...]]):
    def __missing__(self, word: bytes) -> tuple[str, ...]:
        text = word.decode()
        if word.isascii() and (word[1:].islower() or word.isdigit()):
            found = _stemmed(text.lower())
        else:
            runs = _RUN.findall(unicodedata.normalize("NFC", text))
            found = tuple(term for run in runs for term in _terms_of_run(run))
        self[word] = found
        return found


_TERMS = _TermsOfWord()


def terms(text: str) -> list[str]:
    """In the order of the text, and as often as they stand in it."""
    found: list[str] = []
    for word in text.encode("utf-8", "replace").translate(_TO_WORDS).split():
        found += _TERMS[word]
    return found


def distinct_terms(text: str) -> list[str]:
    return list(dict.fromkeys(terms(text)))


def _terms_of_run(run: str) -> list[str]:
    if run[0] >= UNSPACED_SCRIPTS:  # these scripts do not part their words, so pairs stand in
        letters = "".join(filter(str.isalnum, run))
        return [letters[at : at + 2] for at in range(max(1, len(letters) - 1)) if letters]
    humps = _HUMP.findall(run) if run.isascii() else []
    parts = [run] if humps == [run] else [run, *humps]
    return [term for part in parts for term in _stemmed(fold(part).replace(" ", ""))]


def _stemmed(word: str) -> tuple[str, ...]:
    if len(word) < 2 or word in _COMMON:
        return ()
    word = word[:LONGEST_TERM]
    if word[-1] in "sged":
        for ending, replacement in words.STEM_ENDINGS:
            if word.endswith(ending) and len(word) - len(ending) >= 3:
                return (word[: -len(ending)] + replacement,)
    return (word,)
