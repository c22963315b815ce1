"""Data sets for examples and tests."""

from flexform.datasets.curves import make_open_curves, make_outlines, make_space_curves
from flexform.datasets.kimia import fetch_kimia99, fetch_kimia216
from flexform.datasets.study import make_study
from flexform.datasets.surfaces import make_surfaces

__all__ = [
    "fetch_kimia99",
    "fetch_kimia216",
    "make_open_curves",
    "make_outlines",
    "make_space_curves",
    "make_study",
    "make_surfaces",
]
