"""The ``flexform`` command. Its modules import NumPy only once a command runs."""

import click

from flexform import __version__
from flexform.cli.commands import COMMANDS
from flexform.cli.program import Program


@click.group(
    cls=Program,
    name="flexform",
    commands=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="flexform")
def main() -> None:
    """Compare the shapes of outlines, curves and meshes.

    Inputs are images, tables, TPS, ROI, SVG, JSON, array and mesh files, or folders of them.
    """
