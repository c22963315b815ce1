"""Options that many commands share, in sections, and the values that the user gave them."""

from collections.abc import Iterable, Mapping
from typing import Any

import click


class Shared(click.Option):
    """An option under its own heading in the help. It is None unless the user gives it."""

    heading = "Options"


def section(heading: str, *options: tuple[str, Any, str]) -> list[Shared]:
    """Each option is its flags, its type or None for a switch, and its help."""
    made = []
    for flags, kind, text in options:
        words = flags.split()
        metavar = words.pop() if words[-1].isupper() else None
        typed: dict[str, Any] = {"is_flag": True} if kind is None else {"type": kind}
        option = Shared(words, default=None, metavar=metavar, help=text, **typed)
        option.heading = heading
        made.append(option)
    return made


class Given(dict[str, Any]):
    """The shared options that are on the command line, by name."""

    def __init__(self, shared: Mapping[str, Any]) -> None:
        super().__init__({name: value for name, value in shared.items() if value is not None})

    def among(self, *sections: Iterable[click.Option]) -> dict[str, Any]:
        names = {option.name for options in sections for option in options}
        return {name: value for name, value in self.items() if name in names}

    def refuse(self, reason: str, *sections: Iterable[click.Option]) -> None:
        """Fail if an option of these sections was given, naming it as the user did."""
        for option in (option for options in sections for option in options):
            if option.name in self:
                flags = option.secondary_opts if self[option.name] is False else option.opts
                raise click.UsageError(f"{flags[0]} {reason}")
