"""Statistical tests and models."""

from flexform.stats.anova import permanova
from flexform.stats.canonical import canonical_variates
from flexform.stats.model import linear_model
from flexform.stats.replicates import repeatability
from flexform.stats.spread import disparity
from flexform.stats.symmetry import asymmetry

__all__ = [
    "asymmetry",
    "canonical_variates",
    "disparity",
    "linear_model",
    "permanova",
    "repeatability",
]
