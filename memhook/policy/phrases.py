"""Finds literal words whatever their case, accents or hyphens."""

from __future__ import annotations

import unicodedata

from memhook.policy import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

UNSPACED_SCRIPTS = "\u2e80"  # Chinese, Japanese and Korean start here


class _Folding(dict[int, str]):
    """A `str.translate` table that works each character out when it first meets it."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character == "_" or unicodedata.category(character) == "Pd":
            folded = " "
        elif character.isalpha() and character >= UNSPACED_SCRIPTS:
            folded = character
        else:
            parts = unicodedata.normalize("NFD", character.casefold())
            folded = "".join(
                words.PLAIN_LETTERS.get(part, part)
                for part in parts
                if not unicodedata.combining(part)
            )
        self[code] = folded
        return folded


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Lower case without accents, with one space for each run of hyphens and white space."""
    return " ".join(text.translate(_FOLDING).split())


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._spellings: dict[str, str] = {}
        for phrase in phrases:
            folded = fold(unicodedata.normalize("NFC", phrase))
            if folded:
                self._spellings[folded] = self._spellings[folded.replace(" ", "")] = phrase

    def find(self, folded: str) -> str | None:
        """The first of the phrases that stands in a text which `fold` has prepared."""
        for spelling in self._spellings:
            if spelling in folded and _stands_as_word(spelling, folded):
                return self._spellings[spelling]
        return None


def _stands_as_word(spelling: str, text: str) -> bool:
    start = text.find(spelling)
    while start >= 0:
        starts_word = not (start and _is_wordy(spelling[0]) and _is_wordy(text[start - 1]))
        if starts_word and _ends_word(spelling, text, start + len(spelling)):
            return True
        start = text.find(spelling, start + 1)
    return False


def _ends_word(spelling: str, text: str, end: int) -> bool:
    if not "a" <= spelling[-1] <= "z":
        return True
    after = text[end : end + 8]
    return any(
        after.startswith(ending) and not _is_wordy(after[len(ending) : len(ending) + 1])
        for ending in words.ENDINGS
    )


def _is_wordy(character: str) -> bool:
    return character.isalnum() and character < UNSPACED_SCRIPTS
