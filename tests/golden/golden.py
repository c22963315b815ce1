"""The numbers that each definition of the distances gives, and the program that records them.

    python tests/golden/golden.py

writes KIND-DEFINITION.npz for a definition that has none. It never replaces a file: it lists what
differs from it, to the bit. inputs.npz holds synthetic shapes from flexform.datasets, stored so
that NumPy's generators play no part.
"""

import sys
import warnings
from pathlib import Path

import numpy as np

import flexform as ff

FOLDER = Path(__file__).parent
Curve, Surface = ff.CurveMetric, ff.SurfaceMetric
COARSE = {"samples": 24}

# The metric for each case, and the inputs that it runs on.
CURVE_CASES = {
    "default": (Curve(True), "outlines"),
    "mirror": (Curve(True, mirror=True, samples=60), "outlines"),
    "thorough": (Curve(True, thorough=True, samples=60), "outlines"),
    "no detail": (Curve(True, detail=0, **COARSE), "outlines"),
    "fixed": (Curve(True, rotate=False, reverse=False, keep_size=True, **COARSE), "outlines"),
    "same start": (Curve(True, same_start=True, **COARSE), "outlines"),
    "limited turn": (Curve(True, max_rotation=40, **COARSE), "space"),
    "landmarks": (Curve(True, **COARSE), "marked"),
    "open": (Curve(False, samples=60), "strokes"),
    "open 3D": (Curve(False, mirror=True, **COARSE), "space"),
    "closed 3D": (Curve(True, **COARSE), "space"),
    "open 4D": (Curve(False, **COARSE), "4D"),
    "srv": (Curve.srv(True, samples=60), "outlines"),
    "srv open 3D": (Curve.srv(False, keep_size=True, **COARSE), "space"),
    "paper uniform": (Curve.paper(True, "uniform", mirror=True, **COARSE), "outlines"),
    "paper optimal": (Curve.paper(True, **COARSE), "outlines"),
    "paper every start": (Curve.paper(True, window=6, thorough=True, **COARSE), "outlines"),
    "paper both": (Curve.paper(False, "both", window=4, **COARSE), "strokes"),
    "paper 3D": (Curve.paper(False, **COARSE), "space"),
    "paper 4D": (Curve.paper(False, "uniform", **COARSE), "4D"),
}
SURFACE_CASES = {
    "spectral": (Surface(), "meshes"),
    "no strain": (Surface(eigenvalues=12, smoothing=0, strain=False), "meshes"),
    "clouds": (Surface(), "clouds"),
    "aligned": (Surface("aligned"), "meshes"),
    "aligned clouds": (Surface("aligned", mirror=False, keep_size=True), "clouds"),
    "codes": (Surface("codes", samples=150), "meshes"),
    "paper": (Surface("paper", samples=80), "meshes"),
}


def inputs(name):
    with np.load(FOLDER / "inputs.npz") as stored:
        if name == "marked":
            return [
                ff.with_landmarks(c, c[[0, 30 + i, 70]]) for i, c in enumerate(stored["outlines"])
            ]
        if name == "4D":
            return [np.c_[curve, curve[:, 0] * curve[:, 1]] for curve in stored["space"]]
        if name in ("meshes", "clouds"):
            meshes = [(stored[f"vertices {i}"], stored[f"faces {i}"]) for i in range(3)]
            return meshes if name == "meshes" else [vertices for vertices, _ in meshes]
        return list(stored[name])


def curve_values(metric, shapes):
    match = metric.match(shapes[0], shapes[3])
    with warnings.catch_warnings(action="ignore"):
        mean = metric.mean(shapes[:3], max_iter=4)
    vectors = metric.log(mean.shape, shapes[:2])
    return {
        "distances": metric.pairwise(shapes),
        **{f"match {name}": getattr(match, name) for name in ("geodesic_length", "b", "path")},
        **{f"mean {name}": getattr(mean, name) for name in ("shape", "distances")},
        "log": vectors,
        "exp": metric.exp(mean.shape, vectors[0]),
        "geodesic": metric.geodesic(shapes[0], shapes[3], 3)[1],
        "transfer": metric.transfer(*shapes[:3]),
    }


def surface_values(metric, shapes):
    match = metric.match(shapes[0], shapes[1])
    values = {"distances": metric.pairwise(shapes), "match target_of": match.target_of}
    if metric.method == "aligned":
        with warnings.catch_warnings(action="ignore"):
            values["mean distances"] = metric.mean(shapes[:2], max_iter=2).distances
    return values


KINDS = {
    "curves": (Curve, CURVE_CASES, curve_values),
    "surfaces": (Surface, SURFACE_CASES, surface_values),
}


def file_of(kind):
    return FOLDER / f"{kind}-{KINDS[kind][0].definition}.npz"


def values_of(kind, case):
    _, cases, compute = KINDS[kind]
    metric, shapes = cases[case]
    values = compute(metric, inputs(shapes))
    return {f"{case}: {name}": np.asarray(value) for name, value in values.items()}


def main():
    differing = []
    for kind, (_, cases, _) in KINDS.items():
        values = {name: value for case in cases for name, value in values_of(kind, case).items()}
        if not file_of(kind).exists():
            np.savez_compressed(file_of(kind), **values)
        with np.load(file_of(kind)) as stored:
            differing += [
                f"{kind}, {name}"
                for name, value in values.items()
                if not np.array_equal(value, stored[name])
            ]
    print("\n".join(differing) or "Every value is the same to the bit.")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main())
