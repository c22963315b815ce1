"""Geodesics, transfer, means and tangent vectors: the part of CurveMetric beyond matching."""

from flexform.curves.matching import CurveMatching


class CurveStatistics(CurveMatching):
    pass
