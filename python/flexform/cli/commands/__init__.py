"""A file for each command. NumPy is imported inside them, so that ``--help`` is quick."""

from flexform.cli.commands import (
    align,
    classify,
    cluster,
    codes,
    demo,
    difference,
    distance,
    evaluate,
    geodesic,
    index,
    match,
    mean,
    outlines,
    pairwise,
    pca,
    report,
    search,
    transfer,
)

# In the order of the help.
COMMANDS = (
    demo.demo,
    report.report,
    outlines.outlines,
    distance.distance,
    match.match,
    geodesic.geodesic,
    transfer.transfer,
    pairwise.pairwise,
    evaluate.evaluate,
    mean.mean,
    align.align,
    difference.difference,
    cluster.cluster,
    pca.pca,
    classify.classify,
    index.index,
    search.search,
    codes.codes,
)
