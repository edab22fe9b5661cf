"""What memhook needs to know of a git checkout. A usual turn cannot afford to run git."""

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


def is_untracked(path: str) -> bool:
    """Whether a file lies in a checkout that holds none of its name, as is or behind a link."""
    for file in {path, os.path.realpath(path)}:
        folder, name = os.path.split(file)
        checkout = checkout_above(folder)
        if not is_checkout(checkout) or tracks(checkout, name):
            return False
    return True


def is_checkout(folder: str) -> bool:
    return os.path.isfile(os.path.join(_git_folder(folder), "HEAD"))


def is_in_checkout(path: str) -> bool:
    return is_checkout(checkout_above(os.path.dirname(path)))


def ignores(paths: list[str]) -> bool:
    """Whether git's rules leave out any of these files, which share a folder."""
    folder = os.path.realpath(os.path.dirname(paths[0]))
    if not is_checkout(checkout_above(folder)):
        return False
    names = [os.path.join(".", os.path.basename(path)) for path in paths]
    return bool(_ask(folder, "check-ignore", "--no-index", "--", *names))


def wrote(path: str, data: bytes | None, since: float) -> bool:
    """Whether git made the latest change in a file's folder. `data` is the file, if it changed."""
    checkout = checkout_above(os.path.dirname(path))
    if not is_checkout(checkout):
        return False
    git = _git_folder(checkout)
    has_switched = _has_switched(git, since)
    if data is None:
        return has_switched
    import hashlib

    index = _index(git)
    objects = os.path.join(_path_in(git, "commondir") or git, "objects")
    for blob in {data, data.replace(b"\r\n", b"\n")}:
        for hashed in (hashlib.sha1, hashlib.sha256):
            name = hashed(b"blob %d\0%s" % (len(blob), blob), usedforsecurity=False).hexdigest()
            if bytes.fromhex(name) in index:
                # `git add` stores the object after the file is written, and a checkout before.
                # Whenever git writes a file, it writes the index afterwards.
                stored = files.modified(os.path.join(objects, name[:2], name[2:]))
                written, indexed = files.modified(path), files.modified(os.path.join(git, "index"))
                return has_switched or stored < written <= indexed
    return False


def _has_switched(git: str, since: float) -> bool:
    """Whether the latest thing to move HEAD was recent, and no mere commit."""
    reflog = os.path.join(git, "logs", "HEAD")
    if files.modified(reflog) < since:
        return False
    latest = (files.read(reflog, follow=True) or b"").rstrip().rpartition(b"\n")[2]
    before, _, rest = latest.partition(b" ")
    action = latest.partition(b"\t")[2]
    if rest.startswith(before) and action.startswith(b"checkout"):  # a new branch changes no file
        return False
    return action.startswith(b"commit (merge)") or not action.startswith(b"commit")


def tracks(checkout: str, name: str) -> bool:
    """Whether a path that ends with `name` is checked in."""
    git = _git_folder(checkout)
    index = _index(git)
    is_split = any(file.startswith("sharedindex.") for file in files.names_in(git))
    if is_split or index[7:8] == b"\4":  # neither spells every name out
        listed = _ask(checkout, "ls-files", "-z")
        if listed is None:
            return True
        index = listed
    return os.fsencode(name).lower() + b"\0" in index.lower()


def _ask(folder: str, *arguments: str) -> bytes | None:
    """What git prints, or None if it fails. A checkout's own settings could name a monitor."""
    import shutil
    import subprocess

    program = shutil.which("git")
    if program is None or not os.path.isabs(program):  # Windows looks in the working folder too
        return None
    command = [program, "-c", "core.fsmonitor=false", "-C", folder, *arguments]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=3)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout


def _index(git: str) -> bytes:
    return files.read(os.path.join(git, "index"), follow=True) or b""


def _git_folder(checkout: str) -> str:
    return _path_in(checkout, ".git") or os.path.join(checkout, ".git")


def _path_in(folder: str, name: str) -> str | None:
    """The path that one of git's one-line files holds."""
    file = os.path.join(folder, name)
    if not os.path.isfile(file):
        return None
    text = os.fsdecode(files.read(file, files.MIB, follow=True) or b"").partition("\0")[0]
    return os.path.realpath(os.path.join(folder, text.removeprefix("gitdir:").strip()))
