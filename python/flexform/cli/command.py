"""What every command does: it checks its paths first, and has a help page in sections."""

import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from flexform.cli.options.sections import Shared
from flexform.cli.output import CURVES, PICTURES
from flexform.cli.paths import (
    Input,
    Output,
    check_outputs,
    is_inside,
    refuse_among_inputs,
    warn_of_strays,
)
from flexform.cli.program import write_examples

_RANGE = re.compile(r"\s+\[(\d+<=)?x[<>]=\d+.*\]$")  # as click adds it to the help


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> None:
        given = ctx.params
        if "plot" in given and given.get("output") and given["output"].suffix.lower() in PICTURES:
            if given["plot"]:
                raise click.UsageError("-o and --plot both name a picture")
            given["plot"], given["output"] = given["output"], None

        inputs, outputs = self._paths(given, Input), self._paths(given, Output)
        if "" in [*inputs, *given.values()]:
            raise click.UsageError("an argument is empty")
        if given.get("store") and is_inside(given["store"], inputs):
            raise click.UsageError("--store must be outside the input, or it would be read too")
        check_outputs(inputs, outputs)
        refuse_among_inputs(inputs, list(self._curve_outputs(given)))
        super().invoke(ctx)
        warn_of_strays(inputs, outputs)

    def _paths(self, given: dict[str, Any], kind: type) -> list[Any]:
        """The values of every parameter of this type."""
        paths: list[Any] = []
        for param in self.params:
            if isinstance(param.type, kind) and (value := given.get(str(param.name))) is not None:
                paths += value if isinstance(value, tuple) else [value]
        return paths

    def _curve_outputs(self, given: dict[str, Any]) -> Iterator[Path]:
        for param in self.params:
            takes_curves = isinstance(param.type, Output) and set(CURVES) <= set(
                param.type.suffixes
            )
            if (
                takes_curves
                and (path := given.get(str(param.name)))
                and path.suffix.lower() not in PICTURES
            ):
                yield path

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.epilog:
            write_examples(formatter, self.epilog)
        sections = defaultdict(list)
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                flags, text = record[0].replace("INTEGER RANGE", "N"), _RANGE.sub("", record[1])
                heading = param.heading if isinstance(param, Shared) else Shared.heading
                sections[heading].append((flags, text))
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The examples stand above the options, where they are seen."""


def command(*shared: Iterable[Shared]) -> Callable[[Callable[..., None]], Command]:
    """Make a command. Its docstring ends with "Examples:" and then one command a line."""

    def make(function: Callable[..., None]) -> Command:
        text, _, examples = inspect.cleandoc(function.__doc__ or "").partition("Examples:\n")
        made = click.command(cls=Command, help=text, epilog=examples)(function)
        made.params += [option for group in shared for option in group]
        return made

    return make
