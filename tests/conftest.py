import os
from pathlib import Path
from subprocess import CompletedProcess

import pytest
from hypothesis import HealthCheck, settings

from memhook.cli.main import run
from tests.support.client_rig import Client
from tests.support.machine import Machine, build_zipapp

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def zipapp(tmp_path_factory):
    if stand_in := os.environ.get("MEMHOOK_TEST_ZIPAPP"):
        return Path(stand_in)
    return build_zipapp(tmp_path_factory.mktemp("build") / "memhook.pyz")


@pytest.fixture
def machine(tmp_path, zipapp):
    return Machine(tmp_path, zipapp)


@pytest.fixture
def memhook(machine, monkeypatch, capsys):
    """Runs a command in this process, for tests that need hundreds of runs or a patched call."""
    monkeypatch.chdir(machine.project)
    monkeypatch.setenv("HOME", str(machine.home))
    for name in [name for name in os.environ if name.startswith(("CLAUDE_", "XDG_"))]:
        monkeypatch.delenv(name)

    def command(*arguments):
        status = run(list(map(str, arguments)))
        command.streams = capsys.readouterr()
        command.output = "".join(command.streams)
        assert "a bug in memhook" not in command.output
        return status

    command.machine = machine
    return command


@pytest.fixture
def commands_in_process(memhook, machine):
    """Spares `machine.run` and its kin an interpreter's start. Hooks still run the zipapp."""

    def execute(*arguments, **process_options):
        if process_options:
            return Machine.execute(machine, *arguments, **process_options)
        status = memhook(*arguments)
        return CompletedProcess(arguments, status, *(text.encode() for text in memhook.streams))

    machine.execute = execute


def required(variable, what):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to {what}; .ci/run does")
    return Path(os.environ[variable])


@pytest.fixture
def client_binary():
    return required("MEMHOOK_TEST_CLIENT", "the Claude Code binary from npm")


@pytest.fixture
def client(client_binary, machine):
    return Client(client_binary, machine)


@pytest.fixture(scope="session")
def windows_python():
    return required("MEMHOOK_TEST_WINDOWS_PYTHON", "a python.exe that Wine can run")


@pytest.fixture
def other_pythons():
    return str(required("MEMHOOK_TEST_OTHER_PYTHONS", "other interpreters")).split(os.pathsep)
