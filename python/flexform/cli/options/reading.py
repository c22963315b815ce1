"""The options for reading files. Each is named after the argument of the readers that it sets."""

import click

from flexform.cli.options.sections import section
from flexform.cli.paths import Input

LABELS = section(
    "Reading",
    ("--labels TABLE", Input(), "A table of classes, or 'folders', 'files' or 'names'."),
    ("--label-column NAME", str, "The table's column of classes."),
)
FILES = section(
    "Reading",
    ("--skip-bad", None, "List unusable files and shapes, and go on."),
    ("--encoding NAME", str, "Of text files. [UTF-8]"),
)
CURVE_FILES = section(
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
