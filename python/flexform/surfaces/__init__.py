"""Comparing meshes and point clouds."""

from flexform.surfaces.metric import SurfaceMetric

__all__ = ["SurfaceMetric"]
