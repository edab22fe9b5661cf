"""Every start-up trick, in one place.

memhook runs on every turn, and nearly all of its time goes to imports. So:

- Modules on the healthy path import `json`, and other memhook modules, where they first need them.
- `TYPE_CHECKING = False` stands in for `typing`, and plain classes for `dataclasses`.
- BLAKE2 comes from its own extension, because `hashlib` loads OpenSSL.
- The hook skips the interpreter's shutdown. It writes unbuffered, so nothing waits for a flush.
"""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def digest(data: bytes, digits: int = 16) -> str:
    """A BLAKE2b checksum of `digits` hexadecimal digits."""
    import _blake2

    return _blake2.blake2b(data, digest_size=digits // 2).hexdigest()


def leave_at_once() -> "NoReturn":
    os._exit(0)
