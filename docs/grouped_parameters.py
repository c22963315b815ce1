"""A Griffe extension that gives each of `a, b : type` in a docstring an entry of its own.

Without it, every name in such a group is shown with the type and default of the first.
"""

import re

import griffe

GROUP = re.compile(r"^(\w+(?:, \w+)+)((?: : .*)?(?:\n    .*)+)", re.MULTILINE)


def separately(group: re.Match[str]) -> str:
    return "\n".join(name + group[2] for name in group[1].split(", "))


class GroupedParameters(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **_: object) -> None:
        if obj.docstring:
            obj.docstring.value = GROUP.sub(separately, obj.docstring.value)
