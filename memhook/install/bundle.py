"""Packs memhook and platformdirs into a zipapp. The same sources always give the same bytes."""

from __future__ import annotations

import importlib.util
import io
import marshal
import zipapp
import zipfile
from collections.abc import Iterator
from importlib import resources
from typing import TYPE_CHECKING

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
        elif child.name.endswith((".py", ".json", "LICENSE")):
            yield f"{prefix}/{child.name}", child.read_bytes()


def _compiled_modules(sources: dict[str, bytes]) -> bytes:
    """What `startup` imports from: each module's distance from the end, and then the code."""
    if isinstance(__spec__.loader, CompiledModules):  # this Python has compiled them already
        return bytes(__spec__.loader.compiled)
    places: dict[str, tuple[int, bool]] = {}
    code = b""
    for name in sorted(sources):
        if name.endswith(".py") and name not in _IMPORTED_FIRST:
            code = _code(name, sources[name]) + code
            module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            places[module] = len(code), name.endswith("/__init__.py")
    # Version 2 does not record which objects happen to be shared, so it never varies.
    return marshal.dumps(places, 2) + code


def _pyc(name: str, source: bytes) -> bytes:
    header = importlib.util.MAGIC_NUMBER + _UNCHECKED_HASH + importlib.util.source_hash(source)
    return header + _code(name, source)


def _code(name: str, source: bytes) -> bytes:
    # This module's own future statement is inherited, which saves every run an import.
    source = source.replace(b"\nfrom __future__ import annotations", b"\n")
    code = compile(source, name, "exec", optimize=2)
    # Marshal flags objects that this process happens to share. A fresh copy shares none by chance.
    return marshal.dumps(marshal.loads(marshal.dumps(code)))
