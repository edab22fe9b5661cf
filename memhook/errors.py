"""The failures that memhook expects. Anything else is a bug."""


class Refusal(Exception):
    """Something that memhook will not do. The message names the cause in one line."""


class Busy(Refusal):
    """Another memhook run holds the lock."""
