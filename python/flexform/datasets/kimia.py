"""The Kimia silhouettes, as the authors of the curve paper traced them."""

from flexform.base.collection import Collection
from flexform.base.errors import needs_extra
from flexform.base.files import PathLike
from flexform.base.types import Floats

_SOURCE = (
    "https://raw.githubusercontent.com/DemisseG/Curved_shape_representation/"
    "44104ba0880ed9fb5f158ae303c4aa90ee21a169/Datasets/"
)
_CHECKSUMS = {
    "KIMIA99.mat": "sha256:7f440804d60cc9befe25d70b5140037967a42ab55f5a29e61cdcff45ced8a77f",
    "KIMIA216.mat": "sha256:751903564ea66ab3ce73de5bda2b1fe830b847e6ccfdc8c7614af7f359e00299",
}


def fetch_kimia99(cache: PathLike | None = None, *, base_url: str = _SOURCE) -> Collection[Floats]:
    """99 closed outlines in 9 classes, downloaded once and checked against a checksum.

    The shapes are by Sebastian, Klein and Kimia, and the outlines by Demisse.

    Parameters
    ----------
    cache : path, optional
        The folder to keep the file in. By default, the user's cache folder.
    base_url : str
        Where the file is, if not in the authors' repository.
    """
    return _fetch("KIMIA99.mat", cache, base_url)


def fetch_kimia216(cache: PathLike | None = None, *, base_url: str = _SOURCE) -> Collection[Floats]:
    """216 closed outlines in 18 classes. See ``fetch_kimia99``."""
    return _fetch("KIMIA216.mat", cache, base_url)


def _fetch(name: str, cache: PathLike | None, base_url: str) -> Collection[Floats]:
    from flexform.io import read_curves

    with needs_extra("io"):
        import pooch

    folder = pooch.os_cache("flexform") if cache is None else cache
    url = f"{base_url.rstrip('/')}/{name}"
    try:
        path = pooch.retrieve(url, _CHECKSUMS[name], fname=name, path=folder)
    except OSError as error:
        raise OSError(f"cannot download {url} into {folder}: {error}") from error
    return read_curves(path, closed=True, labels="columns")
