"""Packs memhook and platformdirs into a zipapp. The same sources always give the same bytes."""

from __future__ import annotations

import ast
import importlib.util
import io
import marshal
import re
import zipapp
import zipfile
from collections.abc import Iterator
from importlib import resources
from types import CodeType
from typing import TYPE_CHECKING, Any

from memhook.errors import Refusal
from memhook.startup import COMPILED, CompiledModules

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

_IMPORTED_FIRST = ("__main__.py", "memhook/__init__.py", "memhook/startup.py")
_UNCHECKED_HASH = (1).to_bytes(4, "little")


def bundle() -> bytes:
    """A zipapp of the running copy, compiled for the running Python. Others use its sources."""
    if importlib.util.find_spec("platformdirs") is None:
        raise Refusal("this copy lacks platformdirs; run build_zipapp.py, and use the memhook.pyz")
    own = dict(_sources(resources.files("memhook"), "memhook"))
    own.pop("memhook/contracts.py", None)  # for type checkers and msgspec only
    own["__main__.py"] = own["memhook/__main__.py"]
    members = {
        **own,
        **dict(_sources(resources.files("platformdirs"), "platformdirs")),
        **{f"{name}c": _pyc(name, own[name]) for name in _IMPORTED_FIRST},
        COMPILED: _compiled_modules(own),
    }
    archive, program = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name in sorted(members):
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o644 << 16
            writer.writestr(member, members[name])
    archive.seek(0)
    zipapp.create_archive(archive, program, interpreter="/usr/bin/env python3")
    return program.getvalue()


def _sources(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for child in folder.iterdir():
        if child.is_dir():
            yield from _sources(child, f"{prefix}/{child.name}")
        elif child.name.endswith((".py", ".json", ".md", "LICENSE")):
            yield f"{prefix}/{child.name}", child.read_bytes()


def _compiled_modules(sources: dict[str, bytes]) -> bytes:
    """What `startup` imports from: each module's distance from the end, and then the modules."""
    if isinstance(__spec__.loader, CompiledModules):  # this Python has compiled them already
        return bytes(__spec__.loader.compiled)
    places: dict[str, tuple[int, bool]] = {}
    modules = b""
    for name in sorted(sources):
        if name.endswith(".py") and name not in _IMPORTED_FIRST:
            modules = _marshalled((_code(name, sources[name]), _patterns(sources[name]))) + modules
            module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            places[module] = len(modules), name.endswith("/__init__.py")
    # Version 2 does not record which objects happen to be shared, so it never varies.
    return marshal.dumps(places, 2) + modules


def _patterns(source: bytes) -> dict[tuple[int, str], Any]:
    """What `re` hands its engine for each literal that a module passes to `startup.pattern`."""
    engine: Any = importlib.import_module("_sre")
    compile_for_real = engine.compile
    found = {}

    def record(text: str, flags: int, code: list[int], *groups: object) -> object:
        found[engine.MAGIC, text] = (text, int(flags), list(map(int, code)), *groups)
        return compile_for_real(text, flags, code, *groups)

    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "pattern":
            text = ast.literal_eval(node.args[0])
            re.purge()
            engine.compile = record
            try:
                re.compile(text)
            finally:
                engine.compile = compile_for_real
    return found


def _pyc(name: str, source: bytes) -> bytes:
    header = importlib.util.MAGIC_NUMBER + _UNCHECKED_HASH + importlib.util.source_hash(source)
    return header + _marshalled(_code(name, source))


def _code(name: str, source: bytes) -> CodeType:
    # This module's own future statement is inherited, which saves every run an import.
    source = source.replace(b"\nfrom __future__ import annotations", b"\n")
    return compile(source, name, "exec", optimize=2)


def _marshalled(value: Any) -> bytes:
    # Marshal flags objects that this process happens to share. A fresh copy shares none by chance.
    return marshal.dumps(marshal.loads(marshal.dumps(value)))
