"""A project as the client sees it: its roots, its settings files and its main memory's folder."""

from __future__ import annotations

import os
import sys

from memhook.claude import git
from memhook.claude.configure import json_object
from memhook.errors import Refusal
from memhook.store import files

LONGEST_SLUG = 200
MOST_SETTINGS_BYTES = 16 * files.MIB
_MANAGED = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}.get(sys.platform, "/etc/claude-code")


class Project:
    def __init__(self, folder: str) -> None:
        self.folder = os.path.realpath(folder)
        self.checkout = git.checkout_above(self.folder)
        self.root = git.main_checkout(self.checkout)
        self.config = os.path.abspath(
            os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
        )
        self._settings = {path: _read_leniently(path) for path in self.settings_files()}

    def settings_files(self) -> dict[str, str]:
        """Each of the client's settings files with its scope, the one that wins first."""
        found = {os.path.join(_MANAGED, "managed-settings.json"): "managed"}
        for folder in (self.root, self.folder):
            found[os.path.join(folder, ".claude", "settings.local.json")] = "local"
        found[os.path.join(self.folder, ".claude", "settings.json")] = "project"
        return {**found, os.path.join(self.config, "settings.json"): "user"}

    def settings(self, mentioning: str) -> dict[str, dict[str, object]]:
        """The settings files that hold a word, parsed. Most runs need parse none."""
        word = mentioning.encode()
        return {
            path: _parse_leniently(data) for path, data in self._settings.items() if word in data
        }

    def setting(self, name: str) -> tuple[object, str | None]:
        """The value in force, and the file that it comes from."""
        layers = self.settings(mentioning=name).items()
        return next(((found[name], path) for path, found in layers if name in found), (None, None))

    def known_projects(self) -> list[str]:
        """The folders in which the client has been used."""
        beside = self.config if os.environ.get("CLAUDE_CONFIG_DIR") else os.path.expanduser("~")
        listed = _parse_leniently(_read_leniently(os.path.join(beside, ".claude.json"))).get(
            "projects"
        )
        return list(filter(os.path.isdir, listed)) if isinstance(listed, dict) else []

    def has_memory(self) -> bool:
        switch = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").strip().lower()
        if switch in ("1", "true", "yes", "on", "0", "false", "no", "off"):
            return switch in ("0", "false", "no", "off")
        return self.setting("autoMemoryEnabled")[0] is not False

    def memory_folder(self) -> tuple[str, str | None]:
        """The folder, and the settings file that chose it, if one did."""
        chosen, source = self.setting("autoMemoryDirectory")
        if isinstance(chosen, str) and "\0" not in chosen:
            if chosen.startswith(("~/", "~\\")) and chosen[2:].strip("./\\"):
                chosen = os.path.expanduser(chosen)
            if os.path.isabs(chosen):
                return os.path.normpath(chosen), source
        name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
        is_plain = name.isascii() and name.replace("-", "0").replace("_", "0").isalnum()
        if not (is_plain and os.environ.get("CLAUDE_CONFIG_DIR")):
            name = slug(self.root)
        return os.path.join(self.config, "projects", name, "memory"), None

    def came_with_clone(self, settings_file: str) -> bool:
        """Local settings are the user's own, unless git tracks them."""
        scope = self.settings_files()[settings_file]
        if scope != "local":
            return scope == "project"
        return any(git.tracks(top, b"settings.local.json") for top in {self.checkout, self.root})


def current_project(payload_cwd: object = None) -> Project:
    if folder := os.environ.get("CLAUDE_PROJECT_DIR"):
        return Project(folder)
    is_usable = isinstance(payload_cwd, str) and payload_cwd.isprintable() and payload_cwd
    return Project(str(payload_cwd) if is_usable else working_folder())


def working_folder() -> str:
    """A folder that has been deleted holds no project, so the home folder stands in."""
    try:
        return os.getcwd()
    except FileNotFoundError:
        return os.path.expanduser("~")


def _read_leniently(path: str) -> bytes:
    """Like the client, memhook passes over a settings file that it cannot read or parse."""
    try:
        return files.read(path, MOST_SETTINGS_BYTES, follow=True) or b""
    except (OSError, Refusal):
        return b""


def _parse_leniently(data: bytes) -> dict[str, object]:
    try:
        return json_object("", data)
    except Refusal:
        return {}


def slug(root: str) -> str:
    if sys.platform == "darwin" and not root.isascii():  # on Linux the client composes nothing
        import unicodedata

        root = unicodedata.normalize("NFC", root)
    units: list[int] = []
    for code in map(ord, root):
        units += [code] if code <= 0xFFFF else [0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF)]
    name = "".join([chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units])
    if len(name) <= LONGEST_SLUG:
        return name
    hashed = 0
    for unit in units:
        hashed = (31 * hashed + unit) % 2**32
    hashed, digits = min(hashed, 2**32 - hashed), ""
    while hashed:
        hashed, digit = divmod(hashed, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{name[:LONGEST_SLUG]}-{digits or 0}"
