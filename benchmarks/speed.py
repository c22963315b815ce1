"""flexform's speed and memory, beside other libraries and against its targets.

Writes speed.json and speed.png, and prints Markdown. Curves are synthetic unless FLEXFORM_DATA is
set. Needs Linux, the [bench] extra, and for `kernel` and `operations` CMake and a C++ compiler.
"""

import argparse
import json
import os
import platform
import re
import shutil
import sys
import time
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import speed_growth
import speed_operations
import speed_pairs
from speed_harness import REAL_DATA, Cell, Run, Table, Target
from speed_plot import draw

import flexform as ff
from flexform import _core

SECTIONS = {
    "pairs": speed_pairs.pairs,
    "threads": speed_pairs.threads,
    "paths": speed_pairs.paths,
    "kernel": speed_pairs.kernel,
    "samples": speed_growth.samples,
    "shapes": speed_growth.shapes,
    "vertices": speed_growth.vertices,
    "surfaces": speed_growth.surfaces,
    "operations": speed_operations.operations,
}
WITH_TARGETS = ("pairs", "threads", "paths", "samples", "shapes")
PEERS = ("fdasrsf", "geomstats", "dtaidistance", "pyfmaps", "scipy")
DOCS = Path(__file__).parents[1] / "docs"
BEGIN, END = "<!-- begin: benchmarks/speed.py -->", "<!-- end: benchmarks/speed.py -->"


def setting(quick: bool) -> dict[str, str]:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = names[0] if names else platform.machine()
    extent = "quick" if quick else "full"
    real = "MPEG-7 outlines, character trajectories and DIPY's fibres"
    return {
        "Processor": f"{processor}, {_core.available_cores()} cores",
        "Vector path": ff.vector_path(),
        "Curves": real if REAL_DATA else "synthetic",
        "Run": f"{extent}, begun at a load average of {os.getloadavg()[0]:.1f}",
        "Peers": ", ".join(f"{name} {version(name)}" for name in PEERS),
    }


def formatted(cell: Cell) -> str:
    if isinstance(cell, float):
        # Three significant digits, and never an exponent.
        exponent = int(f"{cell:.2e}".partition("e")[2])
        return f"{round(cell, 2 - exponent):,.{max(0, 2 - exponent)}f}"
    return f"{cell:,}" if isinstance(cell, int) else cell or ""


def markdown(table: Table) -> str:
    columns = zip(*table.rows, strict=True)
    rule = ["---" if any(isinstance(c, str) for c in column) else "--:" for column in columns]
    rows = [table.header, rule, *([formatted(cell) for cell in row] for row in table.rows)]
    return f"{table.title}:\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def verdicts(targets: list[Target]) -> Table:
    return Table(
        "Targets",
        ["Figure", "Measured", "Target", "Result"],
        [
            [t.name, t.measured, f"{t.side} {t.bound:,g}", "met" if t.met else "MISSED"]
            for t in targets
        ],
    )


def update_docs(text: str, picture: Path) -> None:
    page = DOCS / "methods" / "speed.md"
    before, rest = page.read_text(encoding="utf-8").split(BEGIN)
    page.write_text(f"{before}{BEGIN}\n\n{text}\n{END}{rest.split(END)[1]}", encoding="utf-8")
    shutil.copyfile(picture, DOCS / "images" / "speed.png")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "sections",
        nargs="*",
        metavar="SECTION",
        help=f"any of {', '.join(SECTIONS)}; `targets` is the first three, samples and shapes. "
        "By default, all",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--quick", action="store_true", help="small inputs, timed once")
    parser.add_argument("--update-docs", action="store_true", help="rewrite the manual's tables")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - {*SECTIONS, "targets"}:
        parser.error(f"no section is called {', '.join(sorted(unknown))}")
    if arguments.update_docs and (arguments.quick or arguments.sections):
        parser.error("--update-docs takes a full run of every section")
    arguments.targets_only = arguments.sections == ["targets"]
    chosen = {*arguments.sections, *(WITH_TARGETS if "targets" in arguments.sections else ())}
    arguments.sections = [name for name in SECTIONS if name in chosen or not chosen]
    return arguments


def main() -> None:
    import scipy.linalg  # noqa: F401  (only a BLAS that is loaded can be limited)
    from threadpoolctl import threadpool_limits

    arguments = parse_arguments()
    arguments.output.mkdir(parents=True, exist_ok=True)
    facts = setting(arguments.quick)
    heading = "".join(f"- {name}: {value}\n" for name, value in facts.items())
    print(heading)
    tables: dict[str, Table] = {}
    targets: list[Target] = []
    with TemporaryDirectory() as scratch, threadpool_limits(1):
        run = Run(arguments.quick, arguments.targets_only, Path(scratch))
        for section in arguments.sections:
            started = time.perf_counter()
            for result in SECTIONS[section](run):
                if isinstance(result, Target):
                    targets.append(result)
                else:
                    tables[section] = result
                    print(markdown(result), flush=True)
            print(f"({section} took {time.perf_counter() - started:.0f} s)", file=sys.stderr)

    record = {
        "setting": facts,
        "targets": [{**asdict(target), "met": target.met} for target in targets],
        "tables": {section: asdict(table) for section, table in tables.items()},
    }
    (arguments.output / "speed.json").write_text(json.dumps(record, indent=1) + "\n")
    draw(tables, arguments.output / "speed.png")
    summary = [markdown(verdicts(targets))] if targets else []
    print(*summary)
    if arguments.update_docs:
        text = "\n".join([heading, *summary, *map(markdown, tables.values())])
        update_docs(text, arguments.output / "speed.png")


if __name__ == "__main__":
    main()
