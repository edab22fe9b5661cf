"""The classes, and the value gate that puts each entry in one."""

from __future__ import annotations

from memhook.document.text import spelled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhook.policy.signs import Signs

STALE = "stale"
JOURNAL = "journal"
ORDINARY = "ordinary"
VALUED = "valued"
PROTECTED = "protected"
PINNED = "pinned"
LEAST_VALUE_FIRST = (STALE, JOURNAL, ORDINARY, VALUED, PROTECTED, PINNED)


def classify(signs: Signs, restored: bool, own_patterns: bool) -> tuple[str, str]:
    """An entry's class and the reason for it. The first rule that matches wins."""
    journal = f"dated {spelled(signs.date)}" if signs.date else signs.log
    if signs.pin:
        return PINNED, signs.pin
    if restored:
        return PROTECTED, "restored by you"
    if signs.stale:
        return STALE, signs.stale
    if signs.protected:
        return PROTECTED, signs.protected
    if signs.deep_protected and (own_patterns or not journal):
        return PROTECTED, signs.deep_protected
    if signs.valued:
        return VALUED, signs.valued
    # Sooner or later most of a journal mentions a race or says "never". If that held an
    # entry, nothing could move.
    if signs.deep_protected:
        return VALUED, f"{signs.deep_protected} past the lead"
    if journal:
        return JOURNAL, journal
    if signs.deep_valued:
        return VALUED, signs.deep_valued
    return ORDINARY, "no mark of value"
