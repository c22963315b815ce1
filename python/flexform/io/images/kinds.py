"""Telling masks, label images and photographs apart."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from flexform.io.images.background import rim
from flexform.io.images.tracing import EIGHT_NEIGHBOURS, Mask

Labelled = tuple[NDArray[Any], NDArray[Any]]
"""A label image renumbered from 1, and the values that it had."""

_WHITES = (0xFF, 0xFFFF, 0xFFFFFF)
_SOLID = 0.2  # the share of a label's pixels that start a 2 x 2 block of it, at least
_USUALLY_SOLID = 0.6  # of the labels
_SMALL_STEP = 0x030303  # in grey or in packed colour
_MOST_BANDS = 32  # that are looked at
_CRUMB = 10  # pixels


def is_flat(pixels: NDArray[Any]) -> bool:
    """Whether a page is a mask or a label image."""
    whole = pixels.dtype.kind != "f" or (pixels == np.round(pixels)).all()
    return lighter_of_two(pixels) is not None or bool(
        whole and evident_labels(pixels.astype(np.int64))
    )


def lighter_of_two(pixels: NDArray[Any]) -> Mask | None:
    """The lighter pixels of an image with at most two colours."""
    if pixels.ndim == 3:
        if len(np.unique(pixels[::16, ::16, 1])) > 2:
            return None
        pixels = pixels @ np.array([1 << 8, 1 << 16, 1], np.int32)
    low, high = pixels.min(), pixels.max()
    light = pixels > low
    if low == high or np.count_nonzero(light) == np.count_nonzero(pixels == high):
        return np.asarray(light)
    return None


def labels_of(codes: NDArray[Any]) -> Labelled:
    objects = codes != _ground(codes)
    values = np.unique(codes[objects])
    labels = np.zeros(codes.shape, np.int32)
    labels[objects] = np.searchsorted(values, codes[objects]) + 1
    return labels, values


def evident_labels(codes: NDArray[Any]) -> Labelled | None:
    """The labels, if the image is flat patches of several values with hard edges."""
    if lighter_of_two(codes) is not None:
        return None
    ground = _ground(codes)
    objects, corner = codes != ground, codes[:-1, :-1]
    flat = (corner == codes[1:, :-1]) & (corner == codes[:-1, 1:]) & (corner == codes[1:, 1:])
    flat &= objects[:-1, :-1]
    if np.count_nonzero(flat) < _SOLID * np.count_nonzero(objects):
        return None
    labels, values = labels_of(codes)
    areas = np.bincount(labels[objects])[1:]
    low, high = int(values[0]), int(values[-1])
    if high < 256 and high - low < 32 and abs(low - ground) > 192:
        return None  # a mask whose white, or black, is not quite even
    solid = np.bincount(labels[:-1, :-1][flat], minlength=len(values) + 1)[1:]
    counted = low == 1 and high == len(values) < 128
    if np.mean(solid > _SOLID * areas) < _USUALLY_SOLID and not counted:
        return None
    changes = codes[:, 1:] != codes[:, :-1]
    steps = np.abs(codes[:, 1:][changes].astype(np.int64) - codes[:, :-1][changes].astype(np.int64))
    if len(values) > 12 and len(steps) and np.mean(steps & ~_SMALL_STEP == 0) > 0.7:
        return None  # the bands of a smooth gradient
    windows = ndimage.find_objects(labels)
    if len(values) > 20 and sum(labels[window].size for window in windows) > 40 * areas.sum():
        return None  # values strewn all over are the pixels of an enlarged picture
    return labels, values


def is_crumbled(labels: NDArray[Any]) -> bool:
    """The shades of a picture lie in many crumbs, where a label lies in a few whole pieces."""
    windows = ndimage.find_objects(labels, min(labels.max(), _MOST_BANDS))
    crumbled = 0
    for label, window in enumerate(windows, 1):
        own = labels[window] == label
        pieces, _ = ndimage.label(own, EIGHT_NEIGHBOURS)
        sizes = np.bincount(pieces[own])[1:]
        crumbled += bool(np.count_nonzero(sizes < _CRUMB) > max(10, len(sizes) / 2))
    return 2 * crumbled >= len(windows)


def _ground(codes: NDArray[Any]) -> int:
    """Zero is the background, unless it is a patch on a ground of white, as in coloured labels."""
    border, counts = np.unique(rim(codes), return_counts=True)
    usual = border[counts.argmax()]
    on_white = usual in _WHITES and counts.max() > counts.sum() / 2
    return int(usual if on_white or not (codes == 0).any() else 0)
