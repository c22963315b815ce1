"""The distances that users would otherwise reach for, with mirror images allowed."""

import numpy as np
from common import Curves, Floats, points_along
from scipy.spatial.distance import cdist

SAMPLES = 100
HARMONICS = 20


def evenly_sampled(data: Curves, count: int = SAMPLES) -> Floats:
    """Centred samples of unit norm, as (curves, count, dimension)."""
    positions = np.linspace(0, 1, count, endpoint=not data.closed)
    samples = np.array([points_along(curve, positions, bool(data.closed)) for curve in data])
    samples -= samples.mean(axis=1, keepdims=True)
    return samples / np.linalg.norm(samples, axis=(1, 2), keepdims=True)


def procrustes(data: Curves, *, free: bool = True) -> Floats:
    """The Procrustes distance; if ``free``, over rotations, mirrors, directions and starts."""
    samples = evenly_sampled(data)
    if not free:
        return cdist(*[samples.reshape(len(samples), -1)] * 2)
    if data.closed:
        points = (samples @ [1, 1j]).astype(np.complex64)
        spectra = np.fft.fft(points)
        readings = np.fft.fft([points, points.conj(), points[:, ::-1], points[:, ::-1].conj()])
        fits = [np.abs(np.fft.ifft(readings * row.conj())).max(axis=(0, 2)) for row in spectra]
    else:
        readings = np.array([samples, samples[:, ::-1]])
        fits = [np.linalg.norm(row.T @ readings, "nuc", axis=(2, 3)).max(axis=0) for row in samples]
    return np.sqrt(np.maximum(0, 2 - 2 * np.array(fits, dtype=np.float64)))


def elliptic_fourier(data: Curves) -> Floats:
    """Coefficients normalised by the first ellipse (Kuhl and Giardina, 1982), compared over the two
    ends of its major axis and over mirror images."""
    spectra = np.fft.fft(evenly_sampled(data, 512) @ [1, 1j])
    orders = np.arange(1, HARMONICS + 1)
    ahead, behind = spectra[:, orders], spectra[:, -orders]
    clockwise = np.abs(ahead[:, :1]) < np.abs(behind[:, :1])
    ahead, behind = np.where(clockwise, behind, ahead), np.where(clockwise, ahead, behind)
    start = np.exp(0.5j * orders * (np.angle(behind[:, :1]) - np.angle(ahead[:, :1])))
    ahead, behind = ahead * start, behind / start
    coefficients = np.hstack([ahead, behind]) / (ahead[:, :1] + behind[:, :1])
    other_end = np.tile((-1.0) ** (orders + 1), 2)
    readings = [c * end for c in (coefficients, coefficients.conj()) for end in (1, other_end)]
    flat = coefficients.view(np.float64)
    return np.min([cdist(flat, reading.view(np.float64)) for reading in readings], axis=0)


def fdasrsf_distance(a: Floats, b: Floats, closed: bool, rotate: bool = True) -> float:
    from fdasrsf import elastic_distance_curve

    # It takes (dimension, samples) arrays, and overwrites them.
    return float(elastic_distance_curve(a.T.copy(), b.T.copy(), int(closed), rotate)[0])


def fdasrsf_distances(queries: Curves, gallery: Curves, *, free: bool = True) -> Floats:
    """fdasrsf searches no direction, so outlines are turned anticlockwise, and open curves are
    tried both ways if ``free``. It has no mirror images."""

    def readings(data: Curves, both_ways: bool) -> list[list[Floats]]:
        curves = evenly_sampled(data)
        if not data.closed:
            return [[c, c[::-1]] if both_ways else [c] for c in curves]
        areas = (
            curves[..., 0] * np.roll(curves[..., 1], -1, 1)
            - curves[..., 1] * np.roll(curves[..., 0], -1, 1)
        ).sum(1)
        return [[c if area > 0 else c[::-1]] for c, area in zip(curves, areas, strict=True)]

    columns = readings(gallery, free)
    return np.array(
        [
            [
                min(fdasrsf_distance(a, b, bool(gallery.closed), free) for b in ways)
                for ways in columns
            ]
            for [a] in readings(queries, False)
        ]
    )
