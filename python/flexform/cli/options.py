"""The options that commands share, and the class that gives every command its manners."""

import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from flexform.cli.output import PICTURES
from flexform.cli.paths import Input, Output, check_outputs, either, is_inside, warn_of_strays
from flexform.cli.program import write_examples

Function = TypeVar("Function", bound=Callable[..., Any])
Decorator = Callable[[Function], Function]
POSITIVE = click.IntRange(min=1)
MODELS = click.Choice(["affine", "sparse", "lp", "smce"])
_RANGE = re.compile(r"\s+\[(\d+<=)?x[<>]=\d+.*\]$")  # as click adds it to the help


class Shared(click.Option):
    """An option under its own heading in the help. It is None unless the user gives it."""

    section = "Options"


def _section(title: str, *options: tuple[str, Any, str]) -> list[Shared]:
    """Each option is its flags, its type or None for a switch, and its help."""
    made = []
    for flags, kind, text in options:
        words = flags.split()
        metavar = words.pop() if words[-1].isupper() else None
        option = Shared(
            words, type=kind, is_flag=kind is None or None, default=None, metavar=metavar, help=text
        )
        option.section = title
        made.append(option)
    return made


# Each option is named after the argument of the reader or metric that it sets.
LABELS = _section(
    "Reading",
    ("--labels TABLE", Input(), "A table of classes, or 'folders', 'files' or 'names'."),
    ("--label-column NAME", str, "The table's column of classes."),
)
FILES = _section(
    "Reading",
    ("--skip-bad", None, "List unusable files and shapes, and go on."),
    ("--encoding NAME", str, "Of text files. [UTF-8]"),
)
CURVE_FILES = _section(
    "Reading",
    ("--closed/--open", None, "For formats that do not say which their curves are."),
    ("--objects WHICH", click.Choice(["auto", "largest", "all"]), "Trace the 'largest' or 'all'."),
    (
        "--foreground TONE",
        click.Choice(["auto", "light", "dark"]),
        "Objects are 'light' or 'dark'.",
    ),
    ("--curve N", click.IntRange(min=0), "Which curve of each TPS specimen; 0 is its landmarks."),
)
METRIC = _section(
    "Comparing",
    (
        "--method NAME",
        click.Choice(["lattice", "srv", "paper", "spectral", "codes"]),
        "Curves: lattice, srv or paper. Meshes: spectral, codes or paper. [the first]",
    ),
    ("--samples N", int, "Points on each curve [100], or points to code on each mesh."),
)
CURVE_METRIC = _section(
    "Comparing curves",
    ("--mirror/--no-mirror", None, "A mirror image is the same shape. [no]"),
    ("--rotate/--no-rotate", None, "A rotated curve is the same shape. [yes]"),
    ("--reverse/--no-reverse", None, "A curve that runs the other way is the same. [yes]"),
    ("--keep-size", None, "Size counts; distances are in the input's units."),
    ("--detail WEIGHT", float, "The weight of local detail. [1]"),
    ("--thorough", None, "Search more starts and a wider window."),
)
PAPER_METRIC = _section(
    "Comparing curves with --method paper",
    (
        "--sampling NAME",
        click.Choice(["uniform", "optimal", "both"]),
        "uniform, optimal or both. [optimal]",
    ),
    ("--alpha WEIGHT", float, "The weight of the deformation cost. [1]"),
    ("--beta WEIGHT", float, "The weight of the area or length penalty. [0.1]"),
    ("--window N", int, "How far a sample may move, in half spacings. [20]"),
)
SURFACE_METRIC = _section(
    "Comparing meshes",
    ("--eigenvalues N", int, "How many to compare. [30]"),
    ("--smoothing N", int, "Smoothing steps against noise. [3]"),
    ("--strain/--no-strain", None, "Discount what a stretch of space explains. [yes]"),
    ("--model NAME", MODELS, "Of the codes: affine, sparse, lp or smce."),
)
JOBS = _section("Options", ("-j --n-jobs --jobs N", int, "Threads. [every core]"))

READING = [*JOBS, *FILES, *CURVE_FILES]
FOR_CURVES = [*READING, *METRIC, *CURVE_METRIC, *PAPER_METRIC]
FOR_SHAPES = [*FOR_CURVES, *SURFACE_METRIC]


class Command(click.Command):
    """Checks its paths before it runs, and has a help page in sections, with examples."""

    def invoke(self, ctx: click.Context) -> None:
        given = ctx.params
        if "plot" in given and given.get("output") and given["output"].suffix.lower() in PICTURES:
            if given["plot"]:
                raise click.UsageError("-o and --plot both name a picture")
            given["plot"], given["output"] = given["output"], None

        def paths(kind: type) -> list[Any]:
            values = [given.get(str(p.name)) for p in self.params if isinstance(p.type, kind)]
            return [x for v in values if v for x in (v if isinstance(v, tuple) else [v])]

        if "" in [given.get(str(p.name)) for p in self.params] or "" in paths(Input):
            raise click.UsageError("an argument is empty")
        if given.get("store") and is_inside(given["store"], paths(Input)):
            raise click.UsageError("--store must be outside the input, or it would be read too")
        check_outputs(paths(Input), paths(Output))
        super().invoke(ctx)
        warn_of_strays(paths(Input), paths(Output))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.epilog:
            write_examples(formatter, self.epilog)
        sections = defaultdict(list)
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                flags, text = record[0].replace("INTEGER RANGE", "N"), _RANGE.sub("", record[1])
                sections[getattr(param, "section", Shared.section)].append((flags, text))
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


def inputs(
    name: str = "sources", metavar: str = "INPUT...", required: bool = True
) -> Decorator[Any]:
    return click.argument(name, nargs=-1, required=required, type=Input(), metavar=metavar)


def one_input(name: str) -> Decorator[Any]:
    return click.argument(name, type=Input())


def output(what: str, *suffixes: str, **settings: Any) -> Decorator[Any]:
    formats = f" ({either(suffixes)})" if suffixes else ""
    return click.option(
        "-o", "--output", type=Output(*suffixes), help=f"{what}{formats}.", **settings
    )


def plot(what: str, *aliases: str) -> Decorator[Any]:
    text = f"Draw {what} ({either(PICTURES)})."
    return click.option("--plot", *aliases, "plot", type=Output(*PICTURES), help=text)


as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Of random choices."
)
