"""Shapes from files, and back."""

from flexform.io.curves import CURVE_SUFFIXES, read_curves
from flexform.io.records import ReadError, ReadWarning
from flexform.io.writing import write_curves, write_masks, write_table

__all__ = [
    "CURVE_SUFFIXES",
    "ReadError",
    "ReadWarning",
    "read_curves",
    "write_curves",
    "write_masks",
    "write_table",
]
