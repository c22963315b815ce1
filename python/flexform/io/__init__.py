"""Shapes from files, and back."""

from flexform.io.curves.reading import read_curves
from flexform.io.formats import CURVE_SUFFIXES, SURFACE_SUFFIXES
from flexform.io.meshes.reading import read_surfaces
from flexform.io.records import ReadError, ReadWarning
from flexform.io.writing.curves import write_curves
from flexform.io.writing.landmarks import write_landmarks
from flexform.io.writing.masks import write_masks
from flexform.io.writing.meshes import write_mesh, write_surfaces
from flexform.io.writing.tables import write_table

__all__ = [
    "CURVE_SUFFIXES",
    "SURFACE_SUFFIXES",
    "ReadError",
    "ReadWarning",
    "read_curves",
    "read_surfaces",
    "write_curves",
    "write_landmarks",
    "write_masks",
    "write_mesh",
    "write_surfaces",
    "write_table",
]
