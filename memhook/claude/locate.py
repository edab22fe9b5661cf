"""Finds memories, and decides which settings govern each and how far it is trusted."""

from __future__ import annotations

import os

from memhook.claude.configure import configure
from memhook.claude.project import Project
from memhook.settings import Settings
from memhook.store import files
from memhook.store.memory import NAME, Memory

AGENT_FOLDERS = ("agent-memory", "agent-memory-local")


class Locator:
    def __init__(self, project: Project, flags: dict[str, object]) -> None:
        self.project = project
        self.flags = flags
        self._governance: dict[str, tuple[Settings, str | None]] = {}

    def main(self) -> list[Memory]:
        """The main memory, which need not exist yet, unless memory is switched off."""
        project = self.project
        if not project.has_memory():
            return []
        folder, chosen_by = project.memory_folder()
        memory = self.memory(os.path.join(folder, NAME), agent=None)
        is_outside = not files.is_inside(folder, project.checkout)
        if chosen_by and is_outside and project.came_with_clone(chosen_by):
            memory.named_by_clone = chosen_by
        return [memory]

    def agents(self, *more_folders: str) -> list[Memory]:
        """The subagent memories of the user and the project."""
        project = self.project
        if not project.has_memory():
            return []
        bases = (project.folder, project.checkout, *more_folders)
        homes = [os.path.join(project.config, AGENT_FOLDERS[0])]
        homes += [os.path.join(base, ".claude", name) for base in bases for name in AGENT_FOLDERS]
        return [memory for home in dict.fromkeys(homes) for memory in self.agents_in(home)]

    def agents_in(self, home: str) -> list[Memory]:
        paths = {name: f"{home}{os.sep}{name}{os.sep}{NAME}" for name in files.names_in(home)}
        return [self.memory(path, name) for name, path in paths.items() if os.path.lexists(path)]

    def memory(self, path: str, agent: str | None) -> Memory:
        folder = path.rpartition(os.sep)[0]
        home = folder.rpartition(os.sep)[0] if agent else folder
        if home not in self._governance:
            repository, projects = self._owners(home)
            settings = configure(self.project.config, projects, agent and home, self.flags)
            self._governance[home] = settings, repository
        memory = Memory(path, agent, self._governance[home][0])
        memory.repository = self._governance[home][1]
        return memory

    def _owners(self, folder: str) -> tuple[str | None, list[str]]:
        """The checkout that holds a folder, and the project folders whose settings reach it."""
        project = self.project
        if files.is_inside(folder, project.config):
            return None, []
        base, found, _ = folder.rpartition(os.path.join(os.sep, ".claude", AGENT_FOLDERS[0]))
        if not files.is_inside(folder, project.checkout):
            return (base, [base]) if found else (None, [])
        owners = dict.fromkeys([project.checkout, base if found else project.folder])
        return project.checkout, [o for o in owners if os.path.join(o, ".claude") != project.config]
