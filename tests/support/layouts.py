"""Each sets a project up, and returns where to start and where its memory is expected."""

from memhook.claude.project import slug
from tests.support.machine import write


def _default(machine, root):
    return machine.config / "projects" / slug(str(root)) / "memory"


def _repository(machine, folder):
    folder.mkdir(exist_ok=True)
    machine.git("init", cwd=folder)
    machine.git("commit", "--allow-empty", "-m", "first", cwd=folder)
    return folder


def subfolder(machine):
    (start := _repository(machine, machine.project) / "a/b").mkdir(parents=True)
    return start, machine.folder


def worktree(machine):
    _repository(machine, machine.project)
    machine.git("worktree", "add", str(machine.root / "tree"))
    return machine.root / "tree", machine.folder


def worktree_of_a_bare_repository(machine):
    machine.git("clone", "--bare", str(_repository(machine, machine.project)), "../bare.git")
    machine.git("worktree", "add", "../tree", cwd=machine.root / "bare.git")
    return machine.root / "tree", _default(machine, machine.root / "bare.git")


def submodule(machine):
    _repository(machine, machine.project)
    machine.git("submodule", "add", str(_repository(machine, machine.root / "library")), "library")
    return machine.project / "library", _default(machine, machine.project / "library")


def spaces_dots_and_emoji(machine):
    (start := machine.root / "my proj.v2 😀 e\u0301").mkdir()
    return start, _default(machine, start)


def long_path(machine):
    (start := machine.root / ("x" * 120) / ("😀y" * 40)).mkdir(parents=True)
    return start, _default(machine, start)


def linked_project(machine):
    (machine.root / "link").symlink_to(machine.project)
    return machine.root / "link", machine.folder


def config_dir(machine):
    machine.config = machine.root / "other config"
    machine.env["CLAUDE_CONFIG_DIR"] = str(machine.config)
    return machine.project, _default(machine, machine.project)


def project_dir_name(machine):
    config_dir(machine)
    machine.env["CLAUDE_CODE_PROJECT_DIR_NAME"] = "named"
    return machine.project, machine.config / "projects/named/memory"


def auto_memory_directory(machine):
    write(machine.config / "settings.json", {"autoMemoryDirectory": "~/notes"})
    return machine.project, machine.home / "notes"


def local_settings_of_the_main_checkout(machine):
    auto_memory_directory(machine)
    write(machine.project / ".claude/settings.local.json", {"autoMemoryDirectory": "~/local"})
    return worktree(machine)[0], machine.home / "local"


def relative_auto_memory_directory(machine):
    auto_memory_directory(machine)
    write(machine.project / ".claude/settings.local.json", {"autoMemoryDirectory": "notes"})
    return machine.project, machine.folder


def null_auto_memory_directory(machine):
    write(machine.project / ".claude/settings.local.json", {"autoMemoryDirectory": None})
    return auto_memory_directory(machine)


def local_settings_of_a_home_that_is_the_root(machine):
    _repository(machine, machine.home)
    write(machine.config / "settings.local.json", {"autoMemoryDirectory": "~/local"})
    (start := machine.home / "work").mkdir()
    return start, _default(machine, machine.home)


def hosted_memory(machine):
    machine.env.update(CLAUDE_CODE_REMOTE_MEMORY_DIR=str(machine.root / "hosted"))
    return machine.project, machine.root / "hosted/projects" / slug(str(machine.project)) / "memory"


def overridden_memory(machine):
    auto_memory_directory(machine)
    machine.env.update(CLAUDE_COWORK_MEMORY_PATH_OVERRIDE=str(machine.root / "override"))
    return machine.project, machine.root / "override"


LAYOUTS = [
    subfolder, worktree, worktree_of_a_bare_repository, submodule, spaces_dots_and_emoji,
    long_path, linked_project, config_dir, project_dir_name, auto_memory_directory,
    local_settings_of_the_main_checkout, relative_auto_memory_directory,
    null_auto_memory_directory, local_settings_of_a_home_that_is_the_root, hosted_memory,
    overridden_memory,
]  # fmt: skip
