"""The file that holds an Index. The format is in docs/reference/index-file.md."""

import io
import json
import zipfile
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from flexform.base.files import PathLike, atomic_path
from flexform.pairwise.metric import Metric
from flexform.pairwise.settings import describe

_FORMAT = "flexform index"
_VERSION = 1
_METRICS = ("CurveMetric", "SurfaceMetric")
# Shapes are packed a batch at a time, so that saving and loading need little extra memory.
_BATCH = 1024


@dataclass(frozen=True)
class Contents:
    metric: Metric
    names: list[str]
    shapes: list[Any]
    descriptors: NDArray[np.float32]


class _NewerFileError(Exception):
    pass


def write_index(path: PathLike, contents: Contents) -> None:
    starts = range(0, len(contents.shapes), _BATCH)
    header = {"format": _FORMAT, "version": _VERSION, **describe(contents.metric)}
    header |= {"batches": len(starts), "names": contents.names}
    with atomic_path(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:

        def write_array(name: str, array: NDArray[Any]) -> None:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)

        archive.writestr(zipfile.ZipInfo("header.json"), json.dumps(header, indent=1))
        write_array("descriptors", contents.descriptors)
        for batch, start in enumerate(starts):
            packed = contents.metric._pack(contents.shapes[start : start + _BATCH])
            for name, array in packed.items():
                write_array(f"shapes/{batch}/{name}", array)


def read_index(path: PathLike) -> tuple[Contents, int]:
    """The contents, and the version of the distance's definition that they were saved under."""
    with Path(path).open("rb") as file:
        try:
            return _read(file)
        except _NewerFileError:
            raise ValueError(f"{path} was saved by a newer flexform; upgrade to open it") from None
        # Damage to a ZIP directory shows as any of these.
        except (
            zipfile.BadZipFile,
            *(ValueError, LookupError, TypeError, EOFError, OSError, RuntimeError, OverflowError),
        ) as error:
            raise ValueError(f"{path} is damaged, or is not a flexform index: {error}") from error


def _read(file: IO[bytes]) -> tuple[Contents, int]:
    with zipfile.ZipFile(file) as archive:
        # Nothing is compressed, so nothing can need more memory than the file's size.
        if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
            raise ValueError("it is a compressed archive")
        header = json.loads(archive.read("header.json"))
        metric = _restore_metric(header)
        folders: dict[str, list[str]] = {}
        for member in archive.namelist():
            folders.setdefault(member.rpartition("/")[0], []).append(member)
        shapes = []
        for batch in range(header["batches"]):
            members = folders[f"shapes/{batch}"]
            shapes += metric._unpack({Path(m).stem: _read_array(archive, m) for m in members})
        descriptors = _read_array(archive, "descriptors.npy")
    names = header["names"]
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError("its names are not a list of strings")
    if descriptors.ndim != 2 or not len(names) == len(shapes) == len(descriptors):
        raise ValueError("its names, shapes and descriptors differ in number")
    if descriptors.dtype != np.float32 or not np.isfinite(descriptors).all():
        raise ValueError("its descriptors are not finite single-precision numbers")
    return Contents(metric, names, shapes, descriptors), header["definition"]


def _restore_metric(header: dict[str, Any]) -> Metric:
    if header["format"] != _FORMAT:
        raise ValueError(f"its format is {header['format']!r}")
    if header["version"] > _VERSION or header["metric"] not in _METRICS:
        raise _NewerFileError
    kind = getattr(import_module("flexform"), header["metric"])
    unknown_settings = set(header["settings"]) - set(kind.__dataclass_fields__)
    if header["definition"] > kind.definition or unknown_settings:
        raise _NewerFileError
    metric: Metric = kind(**header["settings"])
    return metric


def _read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    # Read whole, so that the checksum is verified before anything is parsed.
    return np.asarray(np.load(io.BytesIO(archive.read(name)), allow_pickle=False))
