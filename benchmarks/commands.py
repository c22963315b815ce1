"""Whole commands, from starting Python to the last byte written."""

import os
import subprocess
import sys
from functools import partial
from tempfile import TemporaryDirectory

from common import best_time, data_dir


def main() -> None:
    masks = data_dir() / "files" / "mpeg7_images"
    cells = data_dir() / "curves" / "osteosarcoma_cells.npz"
    jobs = [
        ("--help", ["--help"], 5, 0.3),
        ("report, 650 cells", ["report", cells], 1, 30),
        ("evaluate --mirror, 1400 masks", ["evaluate", masks, "--mirror"], 1, 90),
    ]
    with TemporaryDirectory() as folder:
        for name, arguments, repeats, target in jobs:
            command = [sys.executable, "-m", "flexform", *arguments]
            shown = None if arguments[0] == "evaluate" else subprocess.DEVNULL
            run = partial(subprocess.run, command, cwd=folder, stdout=shown, check=True)
            before = sum(os.times()[2:4])
            seconds = best_time(run, repeats)
            cpu = (sum(os.times()[2:4]) - before) / repeats
            print(f"{name}: {seconds:.2f} s (target: {target} s), {cpu:.2f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
