"""``flexform model``."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from flexform.cli import options, study
from flexform.cli.command import command
from flexform.cli.output import PICTURES, TABLES, picture, print_json, say
from flexform.cli.paths import Output

if TYPE_CHECKING:
    from flexform.base.collection import Collection
    from flexform.report.effects import Effect


@command(options.LABELS, options.FOR_SHAPES)
@click.argument("formula")
@options.inputs()
@study.groups
@options.output("Write the table of tests, or a picture", *TABLES, *PICTURES)
@options.plot("what each variable does to shape")
@click.option(
    "--amplify", type=click.FloatRange(min=0), metavar="FACTOR", help="The differences drawn."
)
@click.option("--contrasts", type=Output(*TABLES), help="Write the tests of each two levels.")
@click.option("--predicted", type=Output(*study.SHAPES), help="Write the shapes that --plot draws.")
@click.option(
    "--residuals", type=Output(*study.SHAPES), help="Write each shape less the model's effects."
)
@click.option("--remove", metavar="COLUMN", help="From --residuals, only this one's effect.")
@study.permutations
@options.seed
@options.as_json
def model(
    formula: str,
    sources: tuple[str, ...],
    groups: tuple[str, ...],
    output: Path | None,
    plot: Path | None,
    amplify: float | None,
    contrasts: Path | None,
    predicted: Path | None,
    residuals: Path | None,
    remove: str | None,
    permutations: int,
    seed: int,
    as_json: bool,
    **shared: Any,
) -> None:
    """Test what explains shape: factors, covariates and their interactions.

    The FORMULA names columns of --table, label, or a size: centroid_size, area, perimeter or
    greatest_length. Each term is tested after those before it. Write a*b for an interaction, a/b
    for b nested in a, and C(a) if numbers name groups.

    Examples:
      flexform model "length_cm + stock" otoliths/ --table fish.csv --plot effects.png
      flexform model "log(area) * label" leaves/ --table leaves.csv --groups plant -o tests.csv
      flexform model "log(centroid_size)" skulls/ --residuals size-free.npz
    """
    from flexform.report.effects import contrasts_of, effects_of
    from flexform.stats import linear_model

    if remove and not residuals:
        raise click.UsageError("--remove needs --residuals")
    loader, data = study.read_specimens(shared, sources, groups, formula, (predicted, residuals))
    fitted = linear_model(
        formula,
        data,
        None,
        loader.metric,
        groups or None,
        permutations,
        seed=seed,
        n_jobs=loader.n_jobs,
    )
    pairs, causes = contrasts_of(fitted)
    for cause in causes:
        say(f"No contrasts: {cause}")
    if residuals:
        shapes = fitted.adjusted(remove) if remove else fitted.residuals
        study.save_shapes(residuals, study.with_shapes(data, shapes))
    if plot or predicted:
        if not (effects := effects_of(fitted)):
            raise ValueError("no variable has few enough levels to draw or predict")
        if plot:
            _draw(plot, effects, data.closed, amplify)
        if predicted:
            _save_predicted(predicted, effects, data)
    study.save_frame(output, fitted.anova)
    study.save_frame(contrasts, pairs)
    if as_json:
        tables = {"terms": study.records_of(fitted.anova), "contrasts": study.records_of(pairs)}
        print_json({"r2": fitted.r2, "r2_adjusted": fitted.r2_adjusted, **tables})
        return
    study.print_frame(fitted.anova)
    if len(pairs):
        click.echo()
        study.print_frame(pairs)


def _draw(path: Path, effects: list["Effect"], closed: bool | None, amplify: float | None) -> None:
    from flexform.plot.style import INK, PLAIN, short

    across = 1 if closed is None else min(len(effects), 3)  # meshes are a row of their own
    down = -(-len(effects) // across)
    width, height = (11, 3.4) if closed is None else (5.5 * across, 4.2)
    with picture(path, width, height * down) as figure:
        for number, effect in enumerate(effects, 1):
            effect.draw(ax := figure.add_subplot(down, across, number), closed, amplify)
            ax.set_title(short(effect.variable), color=INK, **PLAIN)


def _save_predicted(path: Path, effects: list["Effect"], data: "Collection[Any]") -> None:
    from flexform.base.collection import Collection

    shapes = {
        f"{effect.variable} {value if effect.is_factor else f'{value:.6g}'}": shape
        for effect in effects
        for value, shape in zip(effect.values, effect.shapes, strict=True)
    }
    study.save_shapes(path, Collection(list(shapes.values()), list(shapes), closed=data.closed))
