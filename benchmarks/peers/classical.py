"""Procrustes and elliptic Fourier distances, with mirror images allowed."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from benchmarks.harness.data import Curves, Floats
from benchmarks.harness.geometry import points_along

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
    """Compared over the two ends of the first ellipse's major axis, and over mirror images."""
    ends = fourier_readings(data)
    flat = ends[0].view(np.float64)
    readings = [*ends, *ends.conj()]
    return np.min([cdist(flat, reading.view(np.float64)) for reading in readings], axis=0)


def fourier_readings(data: Curves) -> NDArray[np.complex128]:
    """Coefficients normalised by the first ellipse (Kuhl and Giardina, 1982), from each end of its
    major axis, as (2, curves, coefficients)."""
    spectra = np.fft.fft(evenly_sampled(data, 512) @ [1, 1j])
    orders = np.arange(1, HARMONICS + 1)
    ahead, behind = spectra[:, orders], spectra[:, -orders]
    clockwise = np.abs(ahead[:, :1]) < np.abs(behind[:, :1])
    ahead, behind = np.where(clockwise, behind, ahead), np.where(clockwise, ahead, behind)
    start = np.exp(0.5j * orders * (np.angle(behind[:, :1]) - np.angle(ahead[:, :1])))
    ahead, behind = ahead * start, behind / start
    coefficients = np.hstack([ahead, behind]) / (ahead[:, :1] + behind[:, :1])
    other_end = np.tile((-1.0) ** (orders + 1), 2)
    return np.ascontiguousarray([coefficients, coefficients * other_end])
