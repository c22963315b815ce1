"""Rotations, ``so``, and rigid motions, ``se``, in two or more dimensions.

Examples
--------
>>> import numpy as np
>>> import flexform as ff
>>> quarter_turn = [[0, -1], [1, 0]]
>>> ff.lie.so.geodesic(np.eye(2), quarter_turn, 0.5).round(3)
array([[ 0.707, -0.707],
       [ 0.707,  0.707]])
"""

from flexform.lie.group import Group

so = Group("so")
se = Group("se")

__all__ = ["Group", "se", "so"]
