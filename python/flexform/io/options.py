"""The settings that every reader of curves receives."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from flexform.base.types import Floats
from flexform.io.records import Record

CurveRecord: TypeAlias = Record[Floats]
Objects = Literal["auto", "largest", "all"]
Foreground = Literal["auto", "light", "dark"]


@dataclass(frozen=True)
class Options:
    """See ``read_curves``."""

    objects: Objects = "auto"
    foreground: Foreground = "auto"
    curve: int | None = None
    encoding: str = "utf-8-sig"
