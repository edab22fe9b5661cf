import ast

import pytest

from tests.support.machine import ROOT

# A module may import from its own layer and from those after it.
LAYERS = [
    "__main__", "cli", "hook", "install", "claude", "failures", "messages", "recall", "actions",
    "overflow", "store", "contracts", "policy", "putback", "settings", "document", "errors", "__init__", "startup",
]  # fmt: skip
PURE_LIBRARIES = {"__future__", "collections", "functools", "io", "re", "unicodedata"}
SOURCES = sorted((ROOT / "memhook").rglob("*.py"))


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer_of(path):
    return path.relative_to(ROOT / "memhook").parts[0].removesuffix(".py")


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_downward(layer):
    names = {name for path in SOURCES if layer_of(path) == layer for name in imports_of(path)}
    used = {name.split(".")[1] for name in names if name.startswith("memhook.")} - {"__version__"}
    assert used <= set(LAYERS[LAYERS.index(layer) :])


def test_every_module_has_a_layer():
    assert {layer_of(path) for path in SOURCES} == set(LAYERS)


def test_the_policy_touches_no_file_and_no_clock():
    sources = [path for path in SOURCES if layer_of(path) == "policy"]
    libraries = {name.split(".")[0] for path in sources for name in imports_of(path)}
    assert libraries - {"memhook"} <= PURE_LIBRARIES
    assert not [path.name for path in sources if "open(" in path.read_text(encoding="utf-8")]
