"""How often each statistical test rejects when it should not, and when it should."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

import flexform as ff
from benchmarks.harness import Results, Table, Target, part
from benchmarks.harness.data import REAL_DATA, Floats, load_curves
from benchmarks.harness.timing import one_blas_thread
from flexform import stats

PERMUTATIONS = 199
COMPONENTS = 30  # of the real variation, which keeps the simulations quick


@dataclass
class Simulator:
    """Draws studies whose noise is the variation of real outlines. ``effect`` plants a true one."""

    pool: Floats
    rng: np.random.Generator
    effect: float

    def noise(self, count: int) -> Floats:
        return self.pool[self.rng.choice(len(self.pool), count, replace=False)]

    def change(self, values: Floats) -> Floats:
        """One random change of shape, in proportion to the values."""
        return np.outer(values, self.noise(1))

    def flat(self) -> tuple[Floats, pd.DataFrame]:
        """Stocks of 10, 20 and 30 fish. Length differs between them, and changes shape."""
        stock = np.repeat([0, 1, 2], [10, 20, 30])
        length = stock + self.rng.normal(size=len(stock))
        table = pd.DataFrame({"stock": np.array(list("abc"))[stock], "length": length})
        return self.noise(len(stock)) + self.change(length), table

    def nested(self) -> tuple[Floats, pd.DataFrame]:
        """Stocks of 5, 7 and 9 sites, with 2 to 8 fish each. Sites differ as much as fish do."""
        site = np.repeat(np.arange(21), self.rng.integers(2, 9, 21))
        stock = np.repeat([0, 1, 2], [5, 7, 9])[site]
        length = stock + self.rng.normal(size=21)[site] + self.rng.normal(size=len(site))
        table = pd.DataFrame(
            {"stock": np.array(list("abc"))[stock], "site": site.astype(str), "length": length}
        )
        noise = self.noise(21 + len(site))
        return noise[site] + noise[21:] + self.change(length), table

    def planted(self, values: pd.Series) -> Floats:
        return self.effect * self.change(values.to_numpy(float))

    def settings(self, strata: Any = None) -> dict[str, Any]:
        return {"strata": strata, "permutations": PERMUTATIONS, "seed": self.rng.integers(2**32)}

    def model(self, formula: str, rows: Floats, table: pd.DataFrame, strata: Any = None) -> Any:
        return stats.linear_model(formula, rows, table, **self.settings(strata))


def flat_model(draw: Simulator) -> dict[str, float]:
    rows, table = draw.flat()
    rows += draw.planted(table.stock == "a") + draw.planted((table.stock == "b") * table.length)
    p = draw.model("length * stock", rows, table).anova.p
    return {"Stock, after length": p["stock"], "Their interaction": p["length:stock"]}


def flat_contrast(draw: Simulator) -> dict[str, float]:
    rows, table = draw.flat()
    rows += 2 * draw.change(table.stock == "c") + draw.planted(table.stock == "a")
    pairs = draw.model("length + stock", rows, table).contrasts("stock")
    return {"Contrast of two stocks, when the third differs": pairs.p[0]}


def nested_model(draw: Simulator) -> dict[str, float]:
    rows, table = draw.nested()
    table["weight"] = table.length + draw.rng.normal(size=len(table))
    rows += 2 * draw.planted(table.stock == "a") + draw.planted(table.weight) / 2
    fitted = draw.model("length + stock + weight", rows, table, "site")
    return {
        "Stock, after length, with sites as strata": fitted.anova.p["stock"],
        "Weight, after length, within sites": fitted.anova.p["weight"],
        "Contrast of two stocks, with sites as strata": fitted.contrasts("stock").p[0],
    }


def nested_term(draw: Simulator) -> dict[str, float]:
    rows, table = draw.nested()
    rows += 2 * draw.planted(table.stock == "a")
    stocks = draw.model("length + stock / site", rows, table).anova.p["stock"]
    rows = draw.noise(len(table)) + draw.change(table.length) + draw.change(table.stock == "a")
    rows += draw.effect * draw.noise(21)[table.site.astype(int)] / 2
    sites = draw.model("length + stock / site", rows, table).anova.p["stock:site"]
    return {"Stock in length + stock / site": stocks, "Site in the same": sites}


def distances(draw: Simulator) -> dict[str, float]:
    found = {}
    for name, (rows, table), strata in (
        ("PERMANOVA of city-block distances: stock, after length", draw.flat(), None),
        ("The same with sites as strata", draw.nested(), "site"),
    ):
        rows += 2 * draw.planted(table.stock == "a")
        matrix = squareform(pdist(rows, "cityblock"))
        found[name] = stats.permanova(matrix, "length + stock", table, **draw.settings(strata)).p[
            "stock"
        ]
    return found


def disparity(draw: Simulator) -> dict[str, float]:
    found = {}
    for name, (rows, table), strata in (
        ("Disparity, after length", draw.flat(), None),
        ("Disparity, with sites as strata", draw.nested(), "site"),
    ):
        first = (table.stock == "a").to_numpy()
        rows += draw.change(first) + draw.effect * first[:, None] * draw.noise(len(rows)) * 1.5
        settings = draw.settings(strata)
        result = stats.disparity(rows, "stock", covariates="length", table=table, **settings)
        found |= {name: result.p, f"{name}: one pair": result.pairs.p[0]}
    return found


def asymmetry(draw: Simulator) -> dict[str, float]:
    """24 individuals of 12 families, with each side measured twice."""
    who, side = np.repeat(np.arange(24), 4), np.tile([0, 0, 1, 1], 24)
    measured = 2 * draw.noise(24)[who] + draw.noise(len(who)) / 2
    own, of_family = draw.noise(24)[who] * side[:, None], draw.noise(12)[who // 2] * side[:, None]
    shared = draw.change(side)

    def p(rows: Floats, strata: Floats | None = None) -> pd.Series:
        settings = draw.settings(strata)
        return stats.asymmetry(rows, who, side, **settings).anova.p

    return {
        "Directional asymmetry": p(measured + own + draw.effect * shared)["directional"],
        "The same with families as strata": p(
            measured + own + of_family + 2 * draw.effect * shared, who // 2
        )["directional"],
        "Fluctuating asymmetry": p(measured + shared + draw.effect * own)["fluctuating"],
    }


def real_variation() -> Floats:
    """What is left of each otolith after its stock's mean. Without the data, synthetic outlines."""
    data = load_curves("herring_otoliths") if REAL_DATA else ff.datasets.make_outlines(2, 80)
    rows = ff.ShapeSpace(ff.CurveMetric(closed=True)).fit_transform(data)
    rows -= pd.DataFrame(rows).groupby(data.labels).transform("mean").to_numpy()
    rows = rows @ np.linalg.svd(rows, full_matrices=False)[2][:COMPONENTS].T
    return np.vstack([rows, -rows])


def rejections(study: Callable[[Simulator], Any], draw: Simulator, count: int) -> pd.Series:
    return 100 * (pd.DataFrame([study(draw) for _ in range(count)]) <= 0.05).mean()


def rates(studies: Sequence[Callable[[Simulator], Any]], simulations: int, seed: int) -> Results:
    """The effect is planted in a tenth as many studies."""
    pool, rng = real_variation(), np.random.default_rng(seed)
    yield Table(
        ["Test", "No effect", "Planted effect"],
        f"Percentage of {simulations:,} simulated studies with p of at most 0.05",
        "{:.1f}".format,
    )
    found = []
    with one_blas_thread():
        for study in studies:
            null = rejections(study, Simulator(pool, rng, 0), simulations)
            planted = rejections(study, Simulator(pool, rng, 1), simulations // 10)
            yield from ([name, null[name], planted[name]] for name in null.index)
            found += null.tolist()
    yield Target("Least rate without an effect, %", min(found), "at least", 3)
    yield Target("Greatest rate without an effect, %", max(found), "at most", 7)


@part
def models(simulations: int = 1000, seed: int = 0) -> Results:
    yield from rates((flat_model, flat_contrast, nested_model, nested_term), simulations, seed)


@part
def others(simulations: int = 1000, seed: int = 0) -> Results:
    yield from rates((distances, disparity), simulations, seed)


@part
def sides(simulations: int = 1000, seed: int = 0) -> Results:
    yield from rates((asymmetry,), simulations, seed)
