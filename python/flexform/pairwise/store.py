"""A matrix on disk that is filled tile by tile, and survives a kill at any moment.

The format is in docs/reference/store.md.
"""

import json
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from flexform.base.files import PathLike, atomic_path
from flexform.base.types import Floats

_VERSION = 1
_DTYPE = np.dtype("<f8")
_SECONDS_BETWEEN_CHECKPOINTS = 2.0


class TileStore:
    """The folder for one job. ``job`` holds everything that the matrix depends on."""

    def __init__(
        self, folder: PathLike, job: dict[str, Any], shape: tuple[int, int], tile: int
    ) -> None:
        self._folder = Path(folder)
        self._manifest = self._folder / "manifest.json"
        self._finished = self._folder / "distances.npy"
        self._unfinished = self._folder / "unfinished.bin"
        self._marks = self._folder / "tiles.bin"
        self._shape = shape
        self._pending: list[int] = []
        self._checkpoint_time = time.monotonic()
        if not self._manifest.exists():
            self._create({"version": _VERSION, **job, "tile": tile})
        self.tile = self._read_manifest(job)

    @property
    def is_finished(self) -> bool:
        return self._finished.exists()

    def begin(self, tiles: int) -> list[int]:
        """Start or resume, and list the numbers of the tiles that are still to do."""
        if not self._can_resume(tiles):
            self._allocate(tiles)
        self._offset = np.load(self._unfinished, mmap_mode="r").offset
        return [number for number, mark in enumerate(self._marks.read_bytes()) if mark != 1]

    def write(self, row: int, column: int, block: Floats) -> None:
        # Plain writes: pages dirtied through a memory map would count as this process's memory.
        with self._unfinished.open("rb+") as file:
            for i, values in enumerate(np.ascontiguousarray(block, dtype=_DTYPE), start=row):
                file.seek(self._offset + (i * self._shape[1] + column) * _DTYPE.itemsize)
                file.write(values.data)

    def mark_done(self, number: int) -> None:
        self._pending.append(number)
        if time.monotonic() - self._checkpoint_time >= _SECONDS_BETWEEN_CHECKPOINTS:
            self.checkpoint()

    def checkpoint(self) -> None:
        """Record the tiles written so far, but only once their values have reached the disk."""
        if not self._pending:
            return
        with self._unfinished.open("rb+") as file:
            os.fsync(file.fileno())
        with self._marks.open("rb+") as file:
            for number in self._pending:
                file.seek(number)
                file.write(b"\1")
        self._pending.clear()
        self._checkpoint_time = time.monotonic()

    def finish(self) -> None:
        self.checkpoint()
        self._unfinished.replace(self._finished)
        self._marks.unlink()

    def matrix(self) -> Floats:
        """The finished matrix, as a read-only memory map."""
        matrix = self._open_matrix(self._finished)
        if matrix is None:
            raise ValueError(f"{self._finished} is damaged; delete it to compute it again")
        return matrix

    def _open_matrix(self, path: Path) -> Floats | None:
        with suppress(FileNotFoundError, ValueError, EOFError):
            matrix: Floats = np.load(path, mmap_mode="r")
            if matrix.shape == self._shape and matrix.dtype == _DTYPE:
                return matrix
        return None

    def _can_resume(self, tiles: int) -> bool:
        has_marks = self._marks.exists() and self._marks.stat().st_size == tiles
        return has_marks and self._open_matrix(self._unfinished) is not None

    def _create(self, manifest: dict[str, Any]) -> None:
        if self._folder.is_file():
            raise ValueError(f"the store {self._folder} must be a folder, but it is a file")
        self._folder.mkdir(parents=True, exist_ok=True)
        if any(not entry.name.startswith(".") for entry in self._folder.iterdir()):
            raise ValueError(f"{self._folder} holds other files; a new store needs an empty folder")
        self._check_space()
        with atomic_path(self._manifest) as scratch:
            scratch.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")

    def _read_manifest(self, job: dict[str, Any]) -> int:
        """Check that the store is this job's, and return its tile size."""
        try:
            manifest = json.loads(self._manifest.read_bytes())
            newer = manifest["version"] > _VERSION
            changed = [] if newer else [key for key in job if manifest[key] != job[key]]
            tile = 1 if newer else int(manifest["tile"])
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{self._manifest} is damaged, or not a flexform store's") from error
        if newer:
            raise ValueError(f"the store {self._folder} was made by a newer flexform; upgrade")
        if changed:
            raise ValueError(
                f"the store {self._folder} was made with {_difference(changed[0], manifest, job)}; "
                "use another folder, or delete this one to start again"
            )
        if tile < 1:
            raise ValueError(f"{self._manifest} is damaged: its tile size is {tile}")
        return tile

    def _check_space(self) -> None:
        needed = self._shape[0] * self._shape[1] * _DTYPE.itemsize
        free = shutil.disk_usage(self._folder).free
        if needed > free:
            raise ValueError(
                f"a {self._shape[0]} x {self._shape[1]} matrix needs {needed / 1e9:.3g} GB, "
                f"but the disk of {self._folder} has {free / 1e9:.3g} GB free"
            )

    def _allocate(self, tiles: int) -> None:
        # The marks go first and come back last, so that they never describe another file.
        self._marks.unlink(missing_ok=True)
        self._unfinished.unlink(missing_ok=True)
        self._check_space()
        header = {"descr": _DTYPE.str, "fortran_order": False, "shape": self._shape}
        with self._unfinished.open("xb") as file:
            np.lib.format.write_array_header_1_0(file, header)  # type: ignore[no-untyped-call, unused-ignore]
            file.truncate(file.tell() + self._shape[0] * self._shape[1] * _DTYPE.itemsize)
        self._marks.write_bytes(bytes(tiles))


def _difference(key: str, stored: dict[str, Any], job: dict[str, Any]) -> str:
    if key == "settings" and isinstance(stored[key], dict):
        old, new = stored[key], job[key]
        name = next(name for name in {**old, **new} if old.get(name, ...) != new.get(name, ...))
        return f"other settings ({name}={old.get(name)!r}, not {new.get(name)!r})"
    if key == "metric":
        return f"another metric ({stored[key]})"
    if key == "definition":
        return "a release of flexform that defines the distance differently"
    return "other shapes, or the same in another order"
