"""Every start-up trick, in one place.

memhook runs on every turn, and nearly all of its time goes to imports. So, besides what is below:

- Modules on the healthy path import other modules where they first need them.
- `TYPE_CHECKING = False` stands in for `typing`, and plain classes for `dataclasses`.
- What a hook runs does without `collections` and `functools`.
"""

import gc
import marshal
import sys
from _frozen_importlib import ModuleSpec  # `importlib` has these too, but imports `warnings`
from _frozen_importlib_external import MAGIC_NUMBER, path_sep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern
    from types import ModuleType
    from typing import Any, NoReturn

# Another Python finds no such member, and uses the sources.
COMPILED = f"compiled-{MAGIC_NUMBER.hex()}.marshal"
_PATTERNS: "dict[tuple[int, str], Any]" = {}


class CompiledModules:
    """Imports memhook from the one member of the zipapp that holds all of its compiled modules.

    With a `.pyc` for each, zipimport would list twice as many names, and read every module twice.
    """

    def __init__(self, archive: str, compiled: bytes) -> None:
        self._archive = archive
        self.compiled = memoryview(compiled)
        self._places: dict[str, tuple[int, bool]] = marshal.loads(compiled)

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if name not in self._places:
            return None
        spec = ModuleSpec(name, self)  # type: ignore[arg-type]
        if self._places[name][1]:
            spec.submodule_search_locations = [path_sep.join([self._archive, *name.split(".")])]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        from_end, _ = self._places[module.__name__]
        code, patterns = marshal.loads(self.compiled[-from_end:])
        _PATTERNS.update(patterns)
        exec(code, vars(module))


def _defer_os() -> None:
    """Importing `os` takes as long as all the rest of a healthy run, which needs little of it.

    So `os` starts as its system calls and `os.path`. Asking for anything else imports the real one.
    """
    import posix

    def complete(name: str) -> object:
        del sys.modules["os"], vars(early)["__getattr__"]
        import os

        vars(early).update(vars(os))
        return getattr(os, name)

    early = sys.modules["os"] = type(sys)("os")
    codec = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
    environ = {name.decode(*codec): value.decode(*codec) for name, value in posix.environ.items()}
    calls = {name: value for name, value in vars(posix).items() if not name.startswith("__")}
    vars(early).update(calls, environ=environ, name="posix", sep="/", __getattr__=complete)
    vars(early)["fsencode"] = lambda path: path.encode(*codec)
    vars(early)["fsdecode"] = lambda path: path.decode(*codec)
    import posixpath

    vars(early)["path"] = sys.modules["os.path"] = posixpath


def speed_up() -> None:
    zipapp: Any = __spec__.loader
    try:
        sys.meta_path.insert(0, CompiledModules(zipapp.archive, zipapp.get_data(COMPILED)))
    except (AttributeError, OSError):
        return  # not a zipapp, or one that another Python built
    gc.disable()  # a run is over before a collection could pay for itself
    is_registered_command = sys.argv[:1] == ["-c"] and "os" not in sys.modules
    if is_registered_command and sys.platform != "win32":
        _defer_os()


def pattern(source: str) -> "Pattern[str]":
    """`re.compile`. The bundle holds each pattern compiled, which spares a run all of `re`."""
    import _sre  # type: ignore[import-not-found]

    if (_sre.MAGIC, source) in _PATTERNS:
        compiled: Pattern[str] = _sre.compile(*_PATTERNS[_sre.MAGIC, source])
        return compiled
    import re

    return re.compile(source)


class _JsonRules:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def parse_json(data: bytes) -> "Any":
    """`json.loads`, by the scanner inside it. `json` itself would import `re`."""
    import _json

    try:
        text = data.decode().strip()
        value, end = _json.make_scanner(_JsonRules)(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except (StopIteration, ValueError, SystemError):
        pass  # only `json` can say what is wrong
    import json

    return json.loads(data)


def dump_json(value: object) -> bytes:
    """`json.dumps` with sorted keys and no spaces, by the encoder inside it."""
    import _json

    quote = _json.encode_basestring_ascii
    encode = _json.make_encoder(None, repr, quote, None, ":", ",", True, False, True)
    return "".join(encode(value, 0)).encode()


def digest(data: bytes, digits: int = 16) -> str:
    """A BLAKE2b checksum in hexadecimal digits, without the OpenSSL that `hashlib` loads."""
    import _blake2

    return _blake2.blake2b(data, digest_size=digits // 2).hexdigest()


def call_libc(function: str, *arguments: "int | bytes") -> int:
    """Calls a function of the C library, in a quarter of the time that `ctypes` takes to import."""
    import _ctypes

    address = _ctypes.dlsym(_ctypes.dlopen(None), function)  # type: ignore[arg-type]
    return int(_ctypes.call_function(address, arguments))


def leave_at_once() -> "NoReturn":
    """Skips the interpreter's shutdown. The hook writes unbuffered, so nothing awaits a flush."""
    import os

    os._exit(0)
