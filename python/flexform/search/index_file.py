"""The file that holds an Index. The format is in docs/reference/index-file.md."""

import inspect
import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

import flexform
from flexform.base.checks import check_storable
from flexform.base.files import PathLike, atomic_path
from flexform.base.protocols import Metric, StorableMetric, UpgradingMetric
from flexform.pairwise.metric import BaseMetric
from flexform.pairwise.settings import metric_record

_FORMAT = "flexform index"
_VERSION = 1
# Shapes are packed a batch at a time, so that saving and loading need little extra memory.
_BATCH = 1024
_NEWER = "was saved by a newer flexform; upgrade to open it"
# Damage to a ZIP directory shows as any of these.
_DAMAGE = (
    zipfile.BadZipFile,
    ValueError,
    LookupError,
    TypeError,
    EOFError,
    OSError,
    RuntimeError,
    OverflowError,
)


@dataclass(frozen=True)
class Contents:
    metric: Metric
    names: list[str]
    shapes: list[Any]
    descriptors: NDArray[np.float32]

    def fault(self) -> str | None:
        """Why these cannot be an index. What ``load`` would refuse is never saved."""
        names, descriptors = self.names, self.descriptors
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            return "its names are not a list of strings"
        if descriptors.ndim != 2 or not len(names) == len(self.shapes) == len(descriptors):
            return "its names, shapes and descriptors differ in number"
        if descriptors.dtype != np.float32 or not np.isfinite(descriptors).all():
            return "its descriptors are not finite single-precision numbers"
        return None


class _UnsuitableError(Exception):
    """The file is whole, but cannot be opened as asked."""


def write_index(path: PathLike, contents: Contents) -> None:
    metric = check_storable(contents.metric)
    if fault := contents.fault():
        raise ValueError(f"cannot save the index to {path}: {fault}")
    starts = range(0, len(contents.shapes), _BATCH)
    header = {"format": _FORMAT, "version": _VERSION, **metric_record(metric)}
    header |= {"batches": len(starts), "names": contents.names}
    with atomic_path(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:

        def write_array(name: str, array: NDArray[Any]) -> None:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)

        archive.writestr(zipfile.ZipInfo("header.json"), json.dumps(header, indent=1))
        write_array("descriptors", contents.descriptors)
        for batch, start in enumerate(starts):
            packed = metric.pack(contents.shapes[start : start + _BATCH])
            for name, array in packed.items():
                write_array(f"shapes/{batch}/{name}", array)


def read_index(path: PathLike, metric: StorableMetric | None) -> tuple[Contents, int]:
    """The contents, and the version of the distance's definition that they were saved under."""
    with Path(path).open("rb") as file:
        try:
            return _read(file, metric)
        except _UnsuitableError as error:
            raise ValueError(f"{path} {error}") from None
        except _DAMAGE as error:
            raise ValueError(f"{path} is damaged, or is not a flexform index: {error}") from error


def _read(file: IO[bytes], given: StorableMetric | None) -> tuple[Contents, int]:
    with zipfile.ZipFile(file) as archive:
        # Nothing is compressed, so nothing can need more memory than the file's size.
        if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
            raise ValueError("it is a compressed archive")
        header = json.loads(archive.read("header.json"))
        metric = _restore_metric(header, given)
        folders: dict[str, list[str]] = {}
        for member in archive.namelist():
            folders.setdefault(member.rpartition("/")[0], []).append(member)
        shapes = []
        for batch in range(header["batches"]):
            members = folders[f"shapes/{batch}"]
            arrays = {Path(member).stem: _read_array(archive, member) for member in members}
            if header["definition"] < metric.definition and isinstance(metric, UpgradingMetric):
                shapes += metric.unpack_earlier(arrays, header["definition"])
            else:
                shapes += metric.unpack(arrays)
        descriptors = _read_array(archive, "descriptors.npy")
    contents = Contents(metric, header["names"], shapes, descriptors)
    if fault := contents.fault():
        raise ValueError(fault)
    return contents, header["definition"]


def _restore_metric(header: dict[str, Any], given: StorableMetric | None) -> StorableMetric:
    if header["format"] != _FORMAT:
        raise ValueError(f"its format is {header['format']!r}")
    if header["version"] > _VERSION:
        raise _UnsuitableError(_NEWER)
    name, settings = header["metric"], header["settings"]
    if "." not in name:
        metric = _public_metric(name, settings)
    elif given is not None:
        metric = given
    else:  # Importing the class that a file names would run code.
        raise _UnsuitableError(f"was saved with your own {name}: pass one as metric=")
    if given is not None:
        wanted = metric_record(given)
        stored = header if metric is given else metric_record(metric)
        if (wanted["metric"], wanted["settings"]) != (stored["metric"], stored["settings"]):
            raise _UnsuitableError(f"was saved with another metric: {name} with {settings}")
    if header["definition"] > metric.definition:
        raise _UnsuitableError(_NEWER)
    return metric


def _public_metric(name: str, settings: dict[str, Any]) -> StorableMetric:
    """A file may name any metric among flexform's public names."""
    kind: Any = getattr(flexform, name) if name in dir(flexform) else None
    if not (isinstance(kind, type) and issubclass(kind, BaseMetric)):
        raise _UnsuitableError(_NEWER)
    if set(settings) - set(inspect.signature(kind).parameters):
        raise _UnsuitableError(_NEWER)
    return kind.from_settings(settings)


def _read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    # Read whole, so that the checksum is verified before anything is parsed.
    return np.asarray(np.load(io.BytesIO(archive.read(name)), allow_pickle=False))
