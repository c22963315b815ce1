"""Errors that name the shape or the missing package."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class ShapeError(ValueError):
    """One shape is unusable. ``shape`` is its name, or else its position, and ``cause`` is why."""

    def __init__(self, shape: int | str, cause: str) -> None:
        super().__init__(shape, cause)
        self.shape = shape
        self.cause = cause

    def __str__(self) -> str:
        return f"shape {self.shape!r}: {self.cause}"


@contextmanager
def naming_shapes(names: Sequence[str] | None) -> Iterator[None]:
    """Replace the position in a ShapeError by the name at that position."""
    try:
        yield
    except ShapeError as error:
        if names is None or not isinstance(error.shape, int):
            raise
        raise ShapeError(str(names[error.shape]), error.cause) from None


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of optional packages, so that a missing one gives the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"this needs the package {error.name!r}, from flexform's [{extra}] extra: "
            f'run pip install ".[{extra}]" in the flexform source folder',
            name=error.name,
        ) from None
