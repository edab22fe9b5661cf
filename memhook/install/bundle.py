"""Packs memhook and platformdirs into a zipapp. The same sources always give the same bytes."""

from __future__ import annotations

import ast
import importlib.util
import io
import marshal
import re
import zipapp
import zipfile
from collections.abc import Container, Iterator
from contextlib import suppress
from importlib import resources
from types import CodeType
from typing import TYPE_CHECKING, Any

from memhook.errors import Refusal
from memhook.startup import PACKS, SOURCES, Bundled

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

_IMPORTED_FIRST = (
    "__main__.py",
    "memhook/__main__.py",
    "memhook/__init__.py",
    "memhook/startup.py",
)
# With all that they import, these make up the first packs: a healthy turn, a prompt, a trim.
_PACK_ROOTS = (
    "hook",
    "store.lock store.snapshot hook.additions hook.respond hook.claims hook.answer recall.picking",
    "recall.loaded recall.conversation recall.quoting hook.tending",
)
_UNCHECKED_HASH = (1).to_bytes(4, "little")


def bundle() -> bytes:
    """A zipapp of the running copy, compiled for the running Python. Others use its sources."""
    if importlib.util.find_spec("platformdirs") is None:
        raise Refusal("this copy lacks platformdirs; run build_zipapp.py, and use the memhook.pyz")
    loader = __spec__.loader
    members = dict(_sources(resources.files("memhook"), "memhook"))
    members.pop("memhook/contracts.py", None)  # for type checkers and msgspec only
    members["__main__.py"] = members["memhook/__main__.py"]
    paths = [path for path in members if path.endswith(".py") and path not in _IMPORTED_FIRST]
    modules = {path: members.pop(path) for path in paths}
    if isinstance(loader, Bundled):
        modules = loader.sources()
    members.update({f"{path}c": _pyc(path, members[path]) for path in _IMPORTED_FIRST})
    members.update(_sources(resources.files("platformdirs"), "platformdirs"))
    members[SOURCES] = b"".join(b"\f%s\n%s" % (p.encode(), modules[p]) for p in sorted(modules))
    members.update(_own_packs() or _packs(modules))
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


def _own_packs() -> dict[str, bytes]:
    """Those of the running zipapp, if this Python has compiled it already."""
    loader = __spec__.loader
    with suppress(OSError):
        if isinstance(loader, Bundled):
            return {pack: loader.zipapp.get_data(pack) for pack in PACKS}
    return {}


def _packs(sources: dict[str, bytes]) -> dict[str, bytes]:
    """What `startup` imports from: how far from the end each module's group is, and the groups."""
    paths = {
        path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
        for path in sorted(sources)
    }
    imports = {name: _imports(name, sources[path], paths) for name, path in paths.items()}
    packs = {}
    for pack, roots in zip(PACKS, (*_PACK_ROOTS, None)):
        places: dict[str, int] = {}
        groups = b""
        for root in [f"memhook.{root}" for root in roots.split()] if roots else list(paths):
            # Modules that are marshalled together share their names, and so load sooner.
            modules, patterns = {}, {}
            waiting = [root]
            for name in waiting:
                if path := paths.pop(name, None):
                    waiting += imports[name]
                    is_package = path.endswith("/__init__.py")
                    modules[name] = is_package, _code(path, sources[path]), imports[name]
                    patterns.update(_patterns(sources[path]))
            groups = _marshalled((modules, patterns)) + groups
            places.update(dict.fromkeys(modules, len(groups)))
        # Version 2 does not record which objects happen to be shared, so it never varies.
        packs[pack] = marshal.dumps(places, 2) + groups
    return packs


def _imports(own_name: str, source: bytes, modules: Container[str]) -> list[str]:
    """The modules that one imports at its top, each after its package."""
    names = [own_name.rpartition(".")[0]]
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module.rpartition(".")[0], node.module]
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return [name for name in dict.fromkeys(names) if name in modules]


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
    """Without the annotations of functions, which nothing reads."""
    # This module's own future statement is inherited, which saves every run an import.
    tree = ast.parse(source.replace(b"\nfrom __future__ import annotations", b"\n"))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.Set):  # before 3.11, a constant set is saved in a random order
            unpacked = ast.Starred(ast.List(node.elts, ast.Load()), ast.Load())
            node.elts = [ast.fix_missing_locations(ast.copy_location(unpacked, node))]
    return compile(tree, name, "exec", optimize=2)


def _marshalled(value: Any) -> bytes:
    # Marshal flags objects that this process happens to share. A fresh copy shares none by chance.
    return marshal.dumps(marshal.loads(marshal.dumps(value)))
