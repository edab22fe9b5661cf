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
    from collections.abc import Callable
    from re import Pattern
    from types import CodeType, ModuleType
    from typing import Any, NoReturn, TypeVar

    Key = TypeVar("Key")
    Value = TypeVar("Value")

SOURCES = "sources.txt"  # each after a form feed and its path
PACKS = [f"compiled-{MAGIC_NUMBER.hex()}-{number}.marshal" for number in (1, 2, 3, 4)]
_PATTERNS: "dict[tuple[int, str], Any]" = {}


class Bundled:
    """Imports memhook from the few members of the zipapp that hold all of its modules.

    With a member for each, merely listing the archive would cost a tenth of a start.
    """

    def __init__(self, zipapp: "Any") -> None:
        self.zipapp = zipapp
        self._unread = PACKS.copy()  # in the order of need; another Python finds none of them
        self._groups: dict[str, memoryview] = {}  # of the modules that are loaded together
        self._compiled: dict[str, tuple[bool, CodeType, list[str]]] = {}
        self._sources: dict[str, bytes] = {}

    def sources(self) -> dict[str, bytes]:
        if not self._sources:
            for file in self.zipapp.get_data(SOURCES).split(b"\f")[1:]:
                path, _, source = file.partition(b"\n")
                self._sources[path.decode()] = source
        return self._sources

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if name.startswith("memhook.") and (self._is_compiled(name) or self._path_of(name)):
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        name = module.__name__
        if self._is_compiled(name):
            if name not in self._compiled:
                modules, patterns = marshal.loads(self._groups[name])
                self._compiled.update(modules)
                _PATTERNS.update(patterns)
            is_package, code, imports = self._compiled[name]
        else:
            path = self._path_of(name)
            is_package, imports = path.endswith("/__init__.py"), []
            code = compile(self.sources()[path], path, "exec")
        if is_package:
            module.__path__ = [path_sep.join([self.zipapp.archive, *name.split(".")])]
        for other in imports:
            if other not in sys.modules:
                self._import(other)
        exec(code, vars(module))

    def _import(self, name: str) -> None:
        """The import system's own steps would take as long as a small module does."""
        module = sys.modules[name] = type(sys)(name)
        module.__spec__ = ModuleSpec(name, self)  # type: ignore[arg-type]
        vars(module.__spec__)["_initializing"] = False  # every `import` asks, and a miss is slow
        self.exec_module(module)
        package, _, child = name.rpartition(".")
        setattr(sys.modules[package], child, module)

    def _is_compiled(self, name: str) -> bool:
        while name not in self._groups and self._unread:
            try:
                pack = memoryview(self.zipapp.get_data(self._unread.pop(0)))
            except OSError:
                continue
            for module, from_end in marshal.loads(pack).items():
                self._groups[module] = pack[-from_end:]
        return name in self._groups

    def _path_of(self, name: str) -> str:
        stem = name.replace(".", "/")
        paths = {f"{stem}.py", f"{stem}/__init__.py"}.intersection(self.sources())
        return "".join(paths)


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
    if not hasattr(__spec__.loader, "archive"):
        return  # not a zipapp
    sys.meta_path.insert(0, Bundled(__spec__.loader))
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


class _Cache(dict):  # type: ignore[type-arg]
    function: "Any"

    def __missing__(self, key: object) -> object:
        value = self[key] = self.function(key)
        return value


def cached(function: "Callable[[Key], Value]") -> "Callable[[Key], Value]":
    """`functools.cache`, for one argument."""
    cache = _Cache()
    cache.function = function
    return cache.__getitem__


def read_without_waiting(descriptor: int, size: int) -> "bytes | None":
    """What has come already, if anything has. That spares most runs a thread to wait in."""
    import os

    if sys.platform == "win32":
        return None
    try:
        was_blocking = os.get_blocking(descriptor)
        os.set_blocking(descriptor, False)
        try:
            return os.read(descriptor, size)
        finally:
            os.set_blocking(descriptor, was_blocking)
    except OSError:
        return None


class _JsonRules:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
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
    except (StopIteration, ValueError, SystemError, AttributeError):
        pass  # only `json` can say what is wrong, or knows the rules of a later Python
    import json

    return json.loads(data)


def dump_json(value: object) -> bytes:
    """`json.dumps` with sorted keys and no spaces, by the encoder inside it."""
    import _json

    quote = _json.encode_basestring_ascii
    encode = _json.make_encoder(None, repr, quote, None, ":", ",", True, False, True)
    return "".join(encode(value, 0)).encode()


def digest(data: "bytes | memoryview", digits: int = 16) -> str:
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
