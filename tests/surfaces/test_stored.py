"""Stores that 0.1.0 finished must open for ever. Never write them again."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from surfaces.meshes import grid

import flexform as ff

STORED = Path(__file__).parent / "data"


def holed_sheets():
    points, quads = grid(12, 9)
    return [(points * [width, 1, 1], np.delete(quads, 35, axis=0)) for width in (1, 2, 3)]


def test_a_store_of_meshes_opens_although_it_has_a_setting_that_is_now_refused(tmp_path):
    store = shutil.copytree(STORED / "codes-v1", tmp_path / "store")
    with pytest.warns(UserWarning, match="definition 1"):
        matrix = ff.SurfaceMetric("codes", samples=50).pairwise(holed_sheets(), store=store)
    np.testing.assert_array_equal(matrix, np.load(STORED / "codes-v1" / "distances.npy"))


def test_definition_1_knew_a_surface_by_its_spectrum_with_its_holes_open():
    metric = ff.SurfaceMetric()
    earlier = metric.pack_earlier(holed_sheets(), 1)
    with np.load(STORED / "spectra-v1.npz") as stored:
        assert set(earlier) == set(stored)
        np.testing.assert_allclose(earlier["log_values"], stored["log_values"], atol=1e-8)
        assert len(metric.unpack_earlier(dict(stored), 1)) == 3
    assert not np.allclose(
        metric.pack(metric.prepare(holed_sheets()))["log_values"], earlier["log_values"]
    )
