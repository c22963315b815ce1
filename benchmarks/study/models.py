"""Linear models beside adonis2 of R's vegan: the same numbers, and how much sooner."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import flexform as ff
from benchmarks.harness import Results, Table, Target, part, significant
from benchmarks.harness.data import Floats, data_dir
from benchmarks.harness.timing import Stopwatch, best_seconds, one_blas_thread

# The distances are made before the clock starts, and adonis2 has one thread.
ADONIS = """
suppressMessages(library(vegan))
given <- commandArgs(TRUE)
distances <- dist(read.csv("rows.csv", header = FALSE))
covariates <- read.csv("table.csv", stringsAsFactors = TRUE)
model <- as.formula(paste("distances ~", given[1]))
taken <- system.time(
  found <- adonis2(model, covariates, permutations = as.integer(given[2]), by = "terms"))
found$seconds <- taken[["user.self"]] + taken[["sys.self"]]
write.csv(format(as.data.frame(found), digits = 17, trim = TRUE), "found.csv")
"""


def adonis2(formula: str, rows: Floats, table: pd.DataFrame, permutations: int) -> pd.DataFrame:
    if not shutil.which("Rscript"):
        raise SystemExit("This needs Rscript on the path, with the package vegan.")
    with TemporaryDirectory() as name:
        folder = Path(name)
        np.savetxt(folder / "rows.csv", rows, "%.17g", ",")
        table.to_csv(folder / "table.csv", index=False)
        (folder / "adonis.R").write_text(ADONIS)
        command = ["env", "OPENBLAS_NUM_THREADS=1", "Rscript", "adonis.R"]
        subprocess.run([*command, formula, str(permutations)], cwd=folder, check=True)
        return pd.read_csv(folder / "found.csv", index_col=0)


def difference(ours: pd.DataFrame, theirs: pd.DataFrame) -> float:
    """The largest relative one, among the degrees of freedom, sums of squares, R² and F."""
    ratios = ours[["df", "ss", "r2", "f"]].to_numpy() / theirs[["Df", "SumOfSqs", "R2", "F"]]
    return float(np.nanmax(np.abs(ratios - 1)))


@part
def agreement() -> Results:
    """On the herring otoliths."""
    data = ff.read_curves(data_dir() / "curves" / "herring_otoliths.npz")
    table = data.table.rename(columns={"label": "stock", "length_cm": "length"})
    table["station"] = "s" + table.station.astype(str)
    rows = ff.ShapeSpace(ff.CurveMetric(closed=True)).fit_transform(data)
    yield (found := Table(["Model", "Largest relative difference"], numbers=significant))
    for formula in ("stock", "length + stock", "log(length) * stock", "length + stock / station"):
        ours = ff.stats.linear_model(formula, rows, table, permutations=9).anova
        yield [formula, difference(ours, adonis2(formula, rows, table, 9))]
    yield Target("Difference from adonis2", max(row[1] for row in found.rows), "at most", 1e-8)


@part
def otoliths() -> Results:
    """Stock after length, with the fish taken as independent and then with their stations."""
    data = ff.read_curves(data_dir() / "curves" / "herring_otoliths.npz")
    space = ff.ShapeSpace(ff.CurveMetric(closed=True)).fit(data)
    yield Table(["Strata", "Term", "Adjusted R²", "F", "Error df", "p"], numbers=significant)
    for strata in (None, "station"):
        anova = ff.stats.linear_model("length_cm + label", data, None, space, strata).anova
        for name, term in anova.iloc[:2].iterrows():
            f, df = term.get("level_f", term.f), term.get("level_df", anova.df["Residual"])
            yield [strata or "none", name, term.r2_adjusted, f, int(df), term.p]


@part
def speed(outlines: int = 1000) -> Results:
    """Three terms and 999 permutations, in processor time on one thread."""
    data, formula = ff.datasets.make_outlines(4, outlines // 4), "length * stock"
    lengths = np.random.default_rng(0).normal(30, 3, len(data))
    table = pd.DataFrame({"stock": data.labels, "length": lengths})
    with Stopwatch() as aligning, one_blas_thread():
        rows = ff.ShapeSpace(ff.CurveMetric(closed=True), n_jobs=1).fit_transform(data)
    ours = best_seconds(lambda: ff.stats.linear_model(formula, rows, table))
    theirs = adonis2(formula, rows, table, 999)
    yield Table(["Job", "Seconds"], f"{formula} on {len(data):,} outlines", significant)
    yield ["Aligning", aligning.processor]
    yield ["linear_model", ours]
    yield ["adonis2", seconds := float(theirs.seconds.iloc[0])]
    yield Target("Seconds after alignment", ours, "at most", 2)
    yield Target("Times as fast as adonis2", seconds / ours, "at least", 10)
    anova = ff.stats.linear_model(formula, rows, table, permutations=9).anova
    yield Target("Difference from adonis2", difference(anova, theirs), "at most", 1e-8)
