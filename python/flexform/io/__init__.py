"""Shapes from files, and back."""

from flexform.io.curves.reading import CURVE_SUFFIXES, read_curves
from flexform.io.records import ReadError, ReadWarning
from flexform.io.surfaces import SURFACE_SUFFIXES, read_surfaces
from flexform.io.writing import write_curves, write_masks, write_table

__all__ = [
    "CURVE_SUFFIXES",
    "SURFACE_SUFFIXES",
    "ReadError",
    "ReadWarning",
    "read_curves",
    "read_surfaces",
    "write_curves",
    "write_masks",
    "write_table",
]
