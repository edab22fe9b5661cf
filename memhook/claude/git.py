"""What memhook needs to know of a git checkout. Running git would cost more than the hook does."""

from __future__ import annotations

import os

from memhook.store import files


def checkout_above(folder: str) -> str:
    above = folder
    while not os.path.exists(os.path.join(above, ".git")):
        if above == os.path.dirname(above):
            return folder
        above = os.path.dirname(above)
    return above


def main_checkout(checkout: str) -> str:
    """For a worktree, the checkout or bare repository that it belongs to, and that knows it."""
    git = _git_folder(checkout)
    common = _path_in(git, "commondir")
    if common is None or _path_in(git, "gitdir") != os.path.join(checkout, ".git"):
        return checkout
    return os.path.dirname(common) if os.path.basename(common) == ".git" else common


def tracks(checkout: str, name: bytes) -> bool:
    """Whether a file of this name is checked in, in any folder."""
    index = files.read(os.path.join(_git_folder(checkout), "index"), follow=True) or b""
    if index[7:8] == b"\4":  # this version drops what a name shares with the one before it
        name = name.partition(b".")[2]
    return name + b"\0" in index.lower()


def _git_folder(checkout: str) -> str:
    return _path_in(checkout, ".git") or os.path.join(checkout, ".git")


def _path_in(folder: str, name: str) -> str | None:
    """The path that one of git's one-line files holds."""
    file = os.path.join(folder, name)
    if not os.path.isfile(file):
        return None
    text = os.fsdecode(files.read(file, files.MIB, follow=True) or b"").partition("\0")[0]
    return os.path.realpath(os.path.join(folder, text.removeprefix("gitdir:").strip()))
