"""Everything on the manual's page on speed, in one run, with its picture.

`--effort targets` measures only what the targets need, and `--effort quick` uses small inputs.
Curves are synthetic unless FLEXFORM_DATA is set. Needs Linux, the [bench] extra, CMake and a C++
compiler.
"""

from benchmarks.harness import Results, Table, part
from benchmarks.harness.timing import Effort
from benchmarks.speed import growth, operations, pairs, picture, surfaces

WITH_TARGETS = ("pairs", "threads", "paths", "samples", "shapes")


@part
def overview(effort: Effort = "full") -> Results:
    sections = {
        "pairs": pairs.pairs(effort),
        "threads": pairs.threads(effort),
        "paths": pairs.paths(effort),
        "kernel": pairs.kernel(),
        "samples": growth.samples(effort),
        "shapes": growth.shapes(effort),
        "vertices": growth.vertices(effort),
        "surfaces": surfaces.peers(effort),
        "operations": operations.operations(effort),
    }
    tables = {}
    for name in WITH_TARGETS if effort == "targets" else sections:
        for result in sections[name]:
            if isinstance(result, Table):
                tables[name] = result
            yield result
    yield picture.draw(tables)
