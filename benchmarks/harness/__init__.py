"""What every benchmark shares.

A benchmark is one file in a folder beside this one. Each function in it that is marked `@part`
yields a `Table` and then its rows, and any `Target` or `Picture`. Its keyword arguments become
command-line options.
"""

from benchmarks.harness.parts import part
from benchmarks.harness.results import Picture, Results, Table, Target, significant

__all__ = ["Picture", "Results", "Table", "Target", "part", "significant"]
