"""Files that belong to another file of the source, and so are not shapes of their own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath

from flexform.io.finding import absolute, stem_of, suffix_of
from flexform.io.formats import IMAGE_FORMATS

_PARTS = {".tri": ".vert", **dict.fromkeys((".shx", ".dbf", ".prj", ".cpg"), ".shp")}
# What Cellpose adds to the name of an image. The first five hold its cells, the best form first.
_CELLPOSE = re.compile(
    r"(.+?)(?:(_cp_masks\.\w+)|(_masks\.\w+)|(_cp_outlines\.txt)|(_rois\.zip)"
    r"|(?:_cp)?_(?:seg\.npy|(?:flows|dP|output|outlines|img)\.(?:png|tiff?)))"
)
_PHOTOGRAPHS = (".jpg", ".jpeg", ".jfif", ".heic", ".heif")


def whole_files(files: Sequence[Path]) -> list[Path]:
    """A part, such as a shapefile's .dbf, is read with the main file beside it."""

    def main(file: Path) -> Path:
        if (suffix := _PARTS.get(suffix_of(file))) is None:
            return file
        beside = file.with_suffix(suffix.upper() if file.suffix.isupper() else suffix)
        return beside if beside.is_file() else file

    return list(dict.fromkeys(map(main, files)))


def cellpose_repeats(files: Sequence[Path]) -> dict[Path, str]:
    """Cellpose saves one field in several forms. All but the best of them, with the cause."""
    fields: dict[Path, dict[Path, int | None]] = defaultdict(dict)
    for file in files:
        if match := _CELLPOSE.fullmatch(file.name):
            rank = match.lastindex if match.lastindex != 1 else None
            fields[file.parent / match[1]][file] = rank
    for file in files:
        if suffix_of(file) in IMAGE_FORMATS and file.parent / stem_of(file) in fields:
            fields[file.parent / stem_of(file)].setdefault(file, None)
    repeats: dict[Path, str] = {}
    for members in fields.values():
        if ranks := {file: rank for file, rank in members.items() if rank}:
            best = min(ranks, key=ranks.__getitem__)
            repeats |= {f: f"its cells are read from {best.name}" for f in members if f != best}
    return repeats


def annotated_images(
    pictures: Iterable[tuple[Path, str]], images: Sequence[Path]
) -> dict[Path, str]:
    """The images on which shapes were drawn, with the cause.

    ``pictures`` pairs an annotation file with each path that it gives for an image.
    """
    by_stem: dict[str, list[Path]] = defaultdict(list)
    for image in images:
        by_stem[image.stem.casefold()].append(image)
    given: dict[Path, set[str]] = defaultdict(set)
    for annotation, spelling in pictures:
        given[annotation].add(spelling)

    annotated: dict[Path, str] = {}
    for annotation, paths in given.items():
        folder = absolute(annotation).parent
        for picture in map(PureWindowsPath, paths):
            alike = by_stem[picture.stem.casefold()]
            places = (absolute(folder / picture.as_posix()).parent, folder)
            matches = [image for image in alike if absolute(image).parent in places]
            # A data set may keep its images anywhere. One picture's name proves less, as it may
            # also be that of a mask of another class.
            if not matches and (len(paths) > 1 or picture.suffix.lower() in _PHOTOGRAPHS):
                matches = [image for image in alike if image.name.lower() == picture.name.lower()]
            cause = f"its shapes are read from {annotation.name}"
            annotated |= dict.fromkeys(matches, cause)
    return annotated
