"""Atomic output: a file is written beside its target, and replaces it only once it is whole."""

import errno
import os
import platform
import re
import stat
import sys
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

PathLike = str | os.PathLike[str]

_SCRATCH_NAME = re.compile(r"\.partial-(?P<machine>[0-9a-f]{8})[0-9a-f]{24}(\.[^.]*)?")
# Another machine's locks may not show here, so its scratch files are judged by their age.
_SECONDS_UNTIL_STALE = 24 * 3600
# Writing many files to one folder spends at most this share of its time listing the folder.
_SWEEPING_SHARE = 0.02
_QUICK_SWEEP_SECONDS = 2e-4
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_PROBE_BYTES = 1 << 16

_next_sweep = (Path(), 0.0)


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces ``path`` if the block succeeds.

    A file that is replaced keeps its permissions. Scratch files that killed saves left in the same
    folder are removed.
    """
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: its folder does not exist")
    if target.exists() and not target.is_file():
        raise OSError(f"cannot write {path}: it exists and is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"cannot write {path}: it is read-only")
    _sweep_now_and_then(target.parent)
    name = f".partial-{_machine()}{uuid.uuid4().hex[:24]}{Path(path).suffix}"
    scratch = target.with_name(name)
    try:
        with naming_full_disk(path), _create_locked(scratch, path) as held:
            _copy_permissions(target, scratch)  # now, or a private file would be open meanwhile
            try:
                yield scratch
            except OSError as error:
                if error.errno is None:  # NumPy hides why a write fell short, so provoke the cause
                    held.write(bytes(_PROBE_BYTES))
                    held.flush()
                raise
            os.fsync(held.fileno())
            if sys.platform == "win32":
                held.close()
            scratch.replace(target)
    finally:
        with suppress(OSError):
            scratch.unlink()


@contextmanager
def naming_full_disk(path: PathLike) -> Iterator[None]:
    """Put ``path`` into the error for a full disk or quota, which names no file by itself."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise OSError(error.errno, os.strerror(error.errno), os.fspath(path)) from None


def _machine() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"


def _create_locked(scratch: Path, path: PathLike) -> IO[bytes]:
    """The lock lasts while the file is open, and tells a sweep that its writer is alive."""
    while True:
        try:
            file = scratch.open("ab")
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        with suppress(OSError):  # Where there are no locks, nothing is swept either.
            _lock(file, wait=True)
        if scratch.exists():  # or else a sweep came before the lock
            return file
        file.close()


def _lock(file: IO[bytes], wait: bool) -> None:
    # Not filelock, which would empty the file. Windows refuses by itself to delete an open file.
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)


def _copy_permissions(target: Path, scratch: Path) -> None:
    """As far as this user and this file system allow."""
    if not target.exists():
        return
    old = target.stat()
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(scratch, owner, group)
    with suppress(OSError):
        scratch.chmod(stat.S_IMODE(old.st_mode))
    if sys.platform == "linux":
        with suppress(OSError):
            access_list = "system.posix_acl_access"
            os.setxattr(scratch, access_list, os.getxattr(target, access_list))


def _sweep_now_and_then(folder: Path) -> None:
    global _next_sweep
    last_folder, due = _next_sweep
    if folder == last_folder and time.monotonic() < due:
        return
    started = time.thread_time()
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208 (a Path for each is far slower)
            if found := _SCRATCH_NAME.fullmatch(name):
                with suppress(OSError):
                    _remove_if_abandoned(folder / name, found["machine"])
    seconds = max(0, time.thread_time() - started - _QUICK_SWEEP_SECONDS)
    _next_sweep = folder, time.monotonic() + seconds / _SWEEPING_SHARE


def _remove_if_abandoned(scratch: Path, machine: str) -> None:
    status = scratch.lstat()
    is_recent = time.time() - status.st_mtime < _SECONDS_UNTIL_STALE
    if not stat.S_ISREG(status.st_mode) or (is_recent and machine != _machine()):
        return
    with scratch.open("rb+") as file:
        _lock(file, wait=False)
        if sys.platform == "win32":
            file.close()
        scratch.unlink()
