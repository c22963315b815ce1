"""Commands on a collection: mean, cluster, pca and classify."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from flexform.cli import options
from flexform.cli.loading import Loader, require_labels
from flexform.cli.output import (
    CURVES,
    PICTURES,
    TABLES,
    count,
    give_curves,
    give_table,
    named,
    picture,
    save_curves,
    say,
)
from flexform.cli.paths import Output

if TYPE_CHECKING:
    from flexform.base.collection import Collection

_MOST_PANELS = 80
_MOST_MEMBERS = 10
_MOST_MODES = 4


@options.command(options.LABELS, options.FOR_CURVES)
@options.inputs()
@options.output("Write the mean, or a picture", *CURVES, *PICTURES)
@click.option("--by-label", is_flag=True, help="Give a mean for each class.")
@options.plot("each mean over its members")
@options.as_json
def mean(
    sources: tuple[str, ...],
    output: Path | None,
    by_label: bool,
    plot: Path | None,
    as_json: bool,
    **shared: Any,
) -> None:
    """Compute the mean of some curves.

    Examples:
      flexform mean leaves/oak/ -o mean.csv
      flexform mean leaves/ --by-label --plot means.png
    """
    from flexform.base.collection import Collection

    loader = Loader(shared, curves_only=True)
    data = loader.load(sources)
    groups = {"mean": data}
    if by_label:
        labels = require_labels(data)
        groups = {str(label): data[labels == label] for label in sorted(set(labels))}
    means = {name: loader.metric.mean(x, n_jobs=loader.n_jobs) for name, x in groups.items()}
    if plot:
        _draw_means(plot, means, data)
    for name, found in means.items():
        say(f"{name}: {count(len(groups[name]), 'curve')}, variance {found.variance:.4g}")
    give_curves(
        Collection([found.shape for found in means.values()], list(means), closed=data.closed),
        output,
        plot,
        as_json,
        variance={name: found.variance for name, found in means.items()},
        converged=all(found.converged for found in means.values()),
    )


@options.command(options.LABELS, options.FOR_SHAPES)
@options.inputs()
@click.option(
    "-k",
    "--clusters",
    "--n-clusters",
    "k",
    type=options.POSITIVE,
    required=True,
    help="How many. [required]",
)
@options.output("Write each shape's cluster, or a picture", *TABLES, *PICTURES)
@click.option("--medoids", is_flag=True, help="Take members as centres, as meshes always do.")
@click.option(
    "--centres", "--centers", "centres", type=Output(*CURVES), help="Write the centres of curves."
)
@options.plot("each centre and some of its members")
@options.seed
@options.as_json
def cluster(
    sources: tuple[str, ...],
    k: int,
    output: Path | None,
    medoids: bool,
    centres: Path | None,
    plot: Path | None,
    seed: int,
    as_json: bool,
    **shared: Any,
) -> None:
    """Group shapes by k-means or k-medoids.

    Clusters count from 0. The table also has each shape's distance to its centre.

    Examples:
      flexform cluster leaves/ -k 6 -o clusters.csv --plot clusters.png
      flexform cluster cells.tif -k 4 --centres means.csv
    """
    from sklearn.metrics import adjusted_rand_score

    from flexform.base.collection import Collection
    from flexform.learn.kmeans import KMeans
    from flexform.learn.kmedoids import KMedoids

    loader = Loader(shared)
    data = loader.load(sources)
    if k > len(data):
        raise ValueError(f"cannot make {k} clusters of {count(len(data), 'shape')}")
    if centres and loader.has_meshes:
        raise click.UsageError("--centres is for curves; the table marks the medoids of meshes")
    estimator = KMedoids if medoids or loader.has_meshes else KMeans
    model = estimator(loader.metric, k, random_state=seed, n_jobs=loader.n_jobs).fit(data)
    distances = model.transform(data)[range(len(data)), model.labels_]
    columns = named(data) | {"cluster": model.labels_, "distance": distances}
    if isinstance(model, KMedoids):
        columns["medoid"] = [data.names[i] for i in model.medoid_indices_[model.labels_]]
    sizes = [int((model.labels_ == number).sum()) for number in range(k)]
    say(f"Cluster sizes: {', '.join(map(str, sizes))}")
    summary = {"sizes": sizes, "inertia": model.inertia_, "converged": model.converged_}
    if data.labels is not None:
        summary["adjusted_rand_index"] = agreement = adjusted_rand_score(data.labels, model.labels_)
        say(f"Agreement with the labels (adjusted Rand index): {agreement:.3f}")
    middles: Any = model.cluster_centers_
    if centres:
        names = [f"cluster-{number}" for number in range(k)]
        save_curves(centres, Collection(middles, names, closed=data.closed))
    if plot:
        from flexform.plot import clusters
        from flexform.report.posing import posed

        members = posed(loader.metric, data, [middles[number] for number in model.labels_])
        with picture(plot, _MOST_MEMBERS + 2, min(k, 200) + 0.3) as figure:
            clusters(
                members,
                model.labels_,
                middles,
                most=_MOST_MEMBERS,
                closed=data.closed,
                ax=figure.subplots(),
            )
    give_table(columns, output, as_json, **summary)


@options.command(options.LABELS, options.FOR_CURVES)
@options.inputs()
@click.option(
    "-n",
    "-k",
    "--components",
    "--n-components",
    "components",
    type=options.POSITIVE,
    help="How many to give. [up to 10]",
)
@options.output("Write the scores, or a picture", *TABLES, *PICTURES)
@options.plot("the morphospace")
@click.option(
    "--modes", type=Output(*CURVES, *PICTURES), help="Write or draw the mean ±1 and 2 deviations."
)
@options.as_json
def pca(
    sources: tuple[str, ...],
    components: int | None,
    output: Path | None,
    plot: Path | None,
    modes: Path | None,
    as_json: bool,
    **shared: Any,
) -> None:
    """Find the main ways in which curves vary.

    Examples:
      flexform pca leaves/ -o scores.csv --plot morphospace.png
      flexform pca wings.csv --closed -n 3 --modes modes.png
    """
    from flexform.learn.pca import PCA

    loader = Loader(shared, curves_only=True)
    data = loader.load(sources)
    wanted = components or max(1, min(10, len(data) - 1, loader.metric.samples))
    model = PCA(loader.metric, wanted, n_jobs=loader.n_jobs)
    scores, explained = model.fit_transform(data), model.explained_variance_ratio_
    shares = (f"PC{i + 1} {share:.1%}" for i, share in enumerate(explained[:5]))
    say(f"Variance explained: {', '.join(shares)}")
    if plot:
        from flexform.plot import morphospace
        from flexform.report.posing import posed

        shapes = posed(loader.metric, data, [model.mean_] * len(data))
        with picture(plot, 9, 7) as figure:
            morphospace(
                scores,
                shapes,
                data.labels,
                explained=explained,
                closed=data.closed,
                ax=figure.subplots(),
            )
    if modes:
        _give_modes(modes, model, data)
    give_table(
        named(data) | {f"PC{i + 1}": column for i, column in enumerate(scores.T)},
        output,
        as_json,
        explained_variance=model.explained_variance_,
        explained_variance_ratio=explained,
    )


@options.command(options.LABELS, options.FOR_SHAPES)
@options.one_input("known")
@options.inputs("queries", "[QUERY]...", required=False)
@click.option(
    "-k",
    "--neighbours",
    "--neighbors",
    "k",
    type=options.POSITIVE,
    default=1,
    help="How many vote. [1]",
)
@options.output("Write the predictions", *TABLES)
@options.as_json
def classify(
    known: str, queries: tuple[str, ...], k: int, output: Path | None, as_json: bool, **shared: Any
) -> None:
    """Name shapes after their nearest labelled ones.

    KNOWN has the labelled shapes. Without a QUERY, each of them is classified by the others, which
    gives the leave-one-out accuracy.

    Examples:
      flexform classify herbarium/ new_leaves/ -o species.csv
      flexform classify herbarium/ -k 3
    """
    from flexform.learn.neighbors import KNeighborsClassifier

    loader = Loader(shared)
    training = loader.load([known])
    labels = require_labels(training)
    asked = loader.load(queries, labelled=False) if queries else training
    if k > (voters := len(training) - (not queries)):
        raise ValueError(f"-k is {k}, but only {count(voters, 'shape')} can vote")
    model = KNeighborsClassifier(loader.metric, k, n_jobs=loader.n_jobs).fit(training, labels)
    distances, positions = model.kneighbors(asked if queries else None)
    # As in the classifier, a tied vote goes to the class with the nearest shape.
    predicted = [Counter(row).most_common(1)[0][0] for row in labels[positions].tolist()]
    # File names such as scan-12 look like labels too, so only known classes count as the truth.
    if asked.labels is not None and not set(asked.labels) & set(labels):
        asked = replace(asked, labels=None)
    summary = {}
    if asked.labels is not None:
        summary["accuracy"] = accuracy = float((asked.labels == predicted).mean())
        say(f"{'Accuracy' if queries else 'Leave-one-out accuracy'}: {accuracy:.2%}")
    nearest = {"nearest": [training.names[i] for i in positions[:, 0]], "distance": distances[:, 0]}
    give_table(named(asked) | {"predicted": predicted} | nearest, output, as_json, **summary)


def _draw_means(path: Path, means: dict[str, Any], data: "Collection[Any]") -> None:
    from flexform.plot import mean as draw
    from flexform.plot.style import PLAIN, colour, short

    shown = list(means.items())[:_MOST_PANELS]
    if len(shown) < len(means):
        say(f"The picture has the first {len(shown)} of {len(means)} means")
    columns = min(len(shown), max(3, round(len(shown) ** 0.5)))
    rows, side = -(-len(shown) // columns), 5 if len(shown) == 1 else 2.8
    projection = "3d" if data[0].shape[1] == 3 else None
    with picture(path, side * columns, side * rows) as figure:
        for i, (name, found) in enumerate(shown):
            axes = figure.add_subplot(rows, columns, i + 1, projection=projection)
            draw(found.shape, found.aligned, closed=data.closed, colour=colour(i), ax=axes)
            axes.set_anchor("N")
            axes.set_title(f"{short(name)} (n = {len(found.aligned)})", size=10, **PLAIN)


def _give_modes(path: Path, model: Any, data: "Collection[Any]") -> None:
    from flexform.base.collection import Collection

    grid = model.modes()
    if path.suffix.lower() in PICTURES:
        from flexform.plot import modes

        grid = grid[:_MOST_MODES]
        with picture(path, 8, 1.4 * len(grid) + 0.3) as figure:
            modes(grid, model.explained_variance_ratio_, closed=data.closed, ax=figure.subplots())
    else:
        names = [f"PC{i + 1} {step:+d} SD" for i in range(len(grid)) for step in range(-2, 3)]
        curves = list(grid.reshape(-1, *grid.shape[2:]))
        save_curves(path, Collection(curves, names, closed=data.closed))
