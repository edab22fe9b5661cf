"""The command line's grammar."""

from __future__ import annotations

import argparse

from memhook import __version__
from memhook.errors import Refusal
from memhook.settings import CHOICES, LEAST, NAMES, SWITCHES, Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

COMMANDS = {
    "trim": "carry the plan out",
    "status": "a row for each memory, and whether the hooks can run",
    "search": "find moved entries; with no words, list the newest",
    "restore": "put entries back under their headings, for good",
    "undo": "reverse the last trim, keeping later edits",
    "forget": "erase entries from all of memhook's files",
    "verify": "check the overflow, the pointer and archive pointers",
    "install": "register the hooks with Claude Code",
    "uninstall": "remove the hooks; memory and overflow stay",
    "schema": "print the JSON Schema of memhook.json and the reports",
}
_SETTINGS = {
    "budget_bytes": "trim a file that is larger",
    "budget_lines": "trim a file that is longer",
    "cliff_bytes": "the size at which Claude Code cuts",
    "cliff_lines": "the line at which Claude Code cuts",
    "unit": "bytes on disk, or the client's characters",
    "low_watermark_ratio": "drain to this share of a limit",
    "keep_floor_entries": "hold this many of the newest entries",
    "keep_newest_day": "hold this many of the latest date",
    "strike_threshold": "Stops over budget before a hook trims",
    "protect": "a pattern in place of the built-in ones; may be repeated",
    "floor": "whether a floor gives way at the cliff",
    "mode": "whether hooks trim or only warn",
    "pointer": "write the pointer line",
    "recall": "bring up moved entries for prompts",
}
_PATH = "a MEMORY.md, its folder, or a folder of agents' folders (default: this project's memories)"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # argparse would exit 2, which means damage here and loops the model in a hook.
        raise Refusal(f"{message} (see {self.prog} --help)")


def parse(arguments: list[str]) -> argparse.Namespace:
    command, rest = _split_command(arguments)
    parser = _parser(command)
    options = parser.parse_intermixed_args(rest)
    options.command = command
    given = {name: getattr(options, name, None) for name in NAMES}
    options.flags = {name: value for name, value in given.items() if value is not None}
    (settings := Settings()).apply(options.flags, "the command line")
    if settings.problems:
        raise Refusal(settings.problems[0])
    return options


def _split_command(arguments: list[str]) -> tuple[str | None, list[str]]:
    takes_value = {_flag(name) for name in NAMES} | {"--path", "--limit"}
    for at, argument in enumerate(arguments):
        if not argument.startswith("-") and (at == 0 or arguments[at - 1] not in takes_value):
            if argument in COMMANDS:
                return argument, arguments[:at] + arguments[at + 1 :]
            break
    return None, arguments


def _parser(command: str | None) -> Parser:
    parser = Parser(
        prog=f"memhook {command}" if command else "memhook",
        usage=None if command else "memhook --dry-run [PATH...]\n       memhook COMMAND [--help]",
        description=f"{COMMANDS[command].capitalize()}." if command else _overview(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    if command in (None, "trim", "status", "verify"):
        add("paths", nargs="*", metavar="PATH", help=_PATH)
    if command == "undo":
        add("path", nargs="?", metavar="PATH", help=_PATH)
    if command == "search":
        add("words", nargs="*", metavar="WORD")
        add("--verbose", action="store_true", help="show each entry whole")
        add("--limit", type=int, metavar="N", help="show at most N (default: 10; with --json, all)")
    if command in ("restore", "forget"):
        add("ids", nargs="+", metavar="ID", help="as search prints it")
    if command in ("search", "restore", "forget"):
        add("--path", help=_PATH)
    if command in (None, "trim", "install", "uninstall"):
        add("--dry-run", action="store_true", help="show what would be done, and write nothing")
    if command in (None, "trim"):
        add("--force", action="store_true", help="move valued, recent and protected entries too")
        add("--verbose", action="store_true", help="list every entry")
    if command == "status":
        add("--all", action="store_true", help="cover every project")
    if command in ("install", "uninstall"):
        scopes = parser.add_mutually_exclusive_group()
        for scope, whom in (
            ("project", "for everybody in this project"),
            ("local", "for you in this project"),
        ):
            scopes.add_argument(
                f"--{scope}", dest="scope", action="store_const", const=scope, help=whom
            )
    if command == "install":
        add("--post-tool-use", action="store_true", help="also trim right after a Write or Edit")
    add("--json", action="store_true", help="print JSON")
    if command is None:
        add("--version", action="version", version=f"memhook {__version__}")
    if command not in ("install", "uninstall", "schema"):
        _add_settings(parser, are_listed=command in (None, "trim", "status"))
    if command in ("trim", "status"):
        parser.usage = f"memhook {command} [OPTION...] [PATH...]"
    return parser


def _add_settings(parser: Parser, are_listed: bool) -> None:
    add = parser.add_argument_group(
        "settings, as in memhook.json" if are_listed else None
    ).add_argument
    for name, meaning in _SETTINGS.items():
        default = "" if name == "protect" else f" ({str(getattr(Settings, name)).lower()})"
        flag, text = _flag(name), meaning + default if are_listed else argparse.SUPPRESS
        if name in CHOICES:
            add(flag, choices=CHOICES[name], help=text)
        elif name in SWITCHES:
            add(flag, type=boolean, metavar="{true,false}", help=text)
        elif name == "protect":
            add(flag, action="append", metavar="WORDS", help=text)
        else:
            add(flag, type=int if name in LEAST else float, metavar="N", help=text)


def boolean(word: str) -> bool:
    if word.lower() not in ("true", "false"):
        raise ValueError(word)
    return word.lower() == "true"


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _overview() -> str:
    commands = "".join(f"\n  {name:<11}{meaning}" for name, meaning in COMMANDS.items())
    return (
        "Keeps Claude Code's MEMORY.md small enough to load whole, by moving its least\n"
        "valuable entries to MEMORY-overflow.md. With a payload on stdin, it is the hook.\n\n"
        f"commands:{commands}"
    )
