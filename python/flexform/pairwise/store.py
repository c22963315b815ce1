"""A matrix on disk that is filled tile by tile, and survives a kill at any moment.

A job locks its store and holds the files open, so even if the folder is deleted and used again,
one job's tiles cannot reach another's matrix. The format is in docs/reference/store.md.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np

from flexform.base.files import PathLike, naming_full_disk
from flexform.base.types import Floats
from flexform.pairwise.manifest import Job, read_manifest, write_manifest

_DTYPE = np.dtype("<f8")
_SECONDS_BETWEEN_CHECKPOINTS = 2.0


class TileStore:
    """The folder for one job."""

    def __init__(self, folder: PathLike, job: Job) -> None:
        self._folder = Path(folder).absolute()
        self._manifest = self._folder / "manifest.json"
        self._finished = self._folder / "distances.npy"
        self._unfinished = self._folder / "unfinished.bin"
        self._marks = self._folder / "tiles.bin"
        self._job = job
        self._pending: list[int] = []
        self._checkpoint_time = time.monotonic()

    @property
    def is_finished(self) -> bool:
        return self._manifest.exists() and self._finished.exists()

    @contextmanager
    def claimed(self, tile: int) -> Iterator[int]:
        """Keep other jobs out. Yields the store's tile size, which is ``tile`` if it is new."""
        from filelock import FileLock, Timeout

        if self._folder.is_file():
            raise ValueError(f"the store {self._folder} must be a folder, but it is a file")
        with naming_full_disk(self._folder), ExitStack() as stack:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._check_not_foreign()
            try:
                stack.enter_context(FileLock(self._folder / ".lock", timeout=0))
            except Timeout:
                raise ValueError(
                    f"the store {self._folder} is in use by another job; "
                    "wait for it to end, or use another folder"
                ) from None
            if not self._manifest.exists():
                self._check_space()
                write_manifest(self._manifest, self._job, tile)
            yield read_manifest(self._manifest, self._job)

    @contextmanager
    def filling(self, tiles: int) -> Iterator[list[int]]:
        """Start or resume. Yields the tiles still to do, and finishes the store once they are."""
        if not self._can_resume(tiles):
            self._allocate(tiles)
        self._offset = np.load(self._unfinished, mmap_mode="r").offset
        with self._unfinished.open("rb+") as values, self._marks.open("rb+") as marks:
            self._values_file, self._marks_file = values, marks
            try:
                yield [number for number, mark in enumerate(marks.read()) if mark != 1]
            finally:
                self._checkpoint()
            self._check_still_there()
        self._unfinished.replace(self._finished)
        self._marks.unlink(missing_ok=True)

    def write(self, row: int, column: int, block: Floats) -> None:
        # Plain writes: pages dirtied through a memory map would count as this process's memory.
        file, columns = self._values_file, self._job.shape[1]
        for i, values in enumerate(np.ascontiguousarray(block, dtype=_DTYPE), start=row):
            file.seek(self._offset + (i * columns + column) * _DTYPE.itemsize)
            file.write(values.data)
        file.flush()

    def mark_done(self, number: int) -> None:
        self._pending.append(number)
        if time.monotonic() - self._checkpoint_time >= _SECONDS_BETWEEN_CHECKPOINTS:
            self._checkpoint()
            self._check_still_there()

    def matrix(self) -> Floats:
        """The finished matrix, as a read-only memory map. Readers need no lock."""
        read_manifest(self._manifest, self._job)
        matrix = self._open_matrix(self._finished)
        read_manifest(self._manifest, self._job)  # in case another job took the folder meanwhile
        if matrix is None:
            raise ValueError(f"{self._finished} is damaged; delete it to compute it again")
        return matrix

    def _checkpoint(self) -> None:
        """Record the tiles written so far, but only once their values have reached the disk."""
        done, self._pending = self._pending, []
        if done:
            os.fsync(self._values_file.fileno())
            for number in done:
                self._marks_file.seek(number)
                self._marks_file.write(b"\1")
            self._marks_file.flush()
        self._checkpoint_time = time.monotonic()

    def _check_still_there(self) -> None:
        if not _is_at(self._values_file, self._unfinished):
            raise OSError(f"the store {self._folder} was deleted or moved while this job ran")

    def _check_not_foreign(self) -> None:
        # Listed first: a job that starts meanwhile writes its manifest before any other file.
        has_files = any(not entry.name.startswith(".") for entry in self._folder.iterdir())
        if has_files and not self._manifest.exists():
            raise ValueError(f"{self._folder} holds other files; a new store needs an empty folder")

    def _check_space(self) -> None:
        rows, columns = self._job.shape
        needed, free = rows * columns * _DTYPE.itemsize, shutil.disk_usage(self._folder).free
        if needed > free:
            raise ValueError(
                f"a {rows} x {columns} matrix needs {needed / 1e9:.3g} GB, "
                f"but the disk of {self._folder} has {free / 1e9:.3g} GB free"
            )

    def _open_matrix(self, path: Path) -> Floats | None:
        with suppress(FileNotFoundError, ValueError, EOFError):
            matrix: Floats = np.load(path, mmap_mode="r")
            if matrix.shape == self._job.shape and matrix.dtype == _DTYPE:
                return matrix
        return None

    def _can_resume(self, tiles: int) -> bool:
        has_marks = self._marks.exists() and self._marks.stat().st_size == tiles
        return has_marks and self._open_matrix(self._unfinished) is not None

    def _allocate(self, tiles: int) -> None:
        # The marks go first and come back last, so that they never describe another file.
        self._marks.unlink(missing_ok=True)
        self._unfinished.unlink(missing_ok=True)
        self._check_space()
        rows, columns = self._job.shape
        header = {"descr": _DTYPE.str, "fortran_order": False, "shape": (rows, columns)}
        with self._unfinished.open("xb") as file:
            np.lib.format.write_array_header_1_0(file, header)  # type: ignore[no-untyped-call, unused-ignore]
            file.truncate(file.tell() + rows * columns * _DTYPE.itemsize)
        self._marks.write_bytes(bytes(tiles))


def _is_at(file: IO[bytes], path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except OSError:
        return False
