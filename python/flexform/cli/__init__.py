"""The ``flexform`` command. Its modules import NumPy only once a command runs."""

import click

from flexform import __version__
from flexform.cli import files, groups, matrices, pairs, searching
from flexform.cli.program import Program


@click.group(cls=Program, name="flexform", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="flexform")
def main() -> None:
    """Compare the shapes of outlines, curves and meshes.

    Inputs are images, tables, TPS, ROI, SVG, JSON, array and mesh files, or folders of them.
    """


for _command in (
    *(matrices.demo, files.report, files.outlines),
    *(pairs.distance, pairs.match, pairs.geodesic, pairs.transfer),
    *(matrices.pairwise, matrices.evaluate),
    *(groups.mean, groups.cluster, groups.pca, groups.classify),
    *(searching.index, searching.search, files.codes),
):
    main.add_command(_command)
