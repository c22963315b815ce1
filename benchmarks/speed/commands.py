"""Whole commands, from starting Python to the last byte written."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Results, Table, Target, part
from benchmarks.harness.data import data_dir
from benchmarks.harness.timing import time_command


@part
def commands() -> Results:
    masks = data_dir() / "files" / "mpeg7_images"
    cells = data_dir() / "curves" / "osteosarcoma_cells.npz"
    yield Table(["Command", "Seconds", "Processor seconds"])
    with TemporaryDirectory() as folder:
        for job, arguments, rounds, most_seconds in (
            ("`--help`", ["--help"], 5, 0.3),
            ("`report`, 650 cells", ["report", cells], 1, 30),
            ("`evaluate --mirror`, 1400 masks", ["evaluate", masks, "--mirror"], 1, 90),
        ):
            runs = [time_command(*arguments, folder=Path(folder)) for _ in range(rounds)]
            best = min(runs, key=lambda taken: taken.wall)
            yield [job, best.wall, best.processor]
            yield Target(f"{job}, seconds", best.wall, "at most", most_seconds)
