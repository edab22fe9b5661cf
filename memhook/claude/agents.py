"""Which memory an agent loads, where several scopes have a folder of its name."""

from __future__ import annotations

import os

from memhook.claude.locate import LOCAL_AGENTS
from memhook.claude.project import Project, plain_name
from memhook.document.links import Topic
from memhook.store import files, topics
from memhook.store.memory import Memory


def loaded_by_agent(project: Project, namesakes: list[Memory]) -> list[Memory]:
    """The one that the agent's definition names. Without a definition, the nearest."""
    existing = [memory for memory in namesakes if os.path.lexists(memory.path)]
    if not existing:
        return []
    wanted = _declared_scope(project, existing[0].agent)
    if wanted is None:
        return existing[-1:]
    return [memory for memory in existing if _scope(project, memory) == wanted][-1:]


def _declared_scope(project: Project, agent: str | None) -> str | None:
    bases = [os.path.join(base, ".claude") for base in (project.folder, project.checkout)]
    for base in dict.fromkeys([*bases, project.config]):
        folder = os.path.join(base, "agents")
        for name in topics.scan(folder):
            definition = Topic(topics.read_opening(folder, name))
            if plain_name(definition.value("name")) == agent:
                return definition.value("memory").lower() or None
    return None


def _scope(project: Project, memory: Memory) -> str:
    if os.path.basename(os.path.dirname(memory.folder)) == LOCAL_AGENTS:
        return "local"
    return "user" if files.is_inside(memory.folder, project.memories) else "project"
