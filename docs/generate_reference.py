"""A MkDocs hook that fills the reference from the installed package.

`<!-- generated from flexform.PACKAGE -->` becomes an mkdocstrings entry for each public name
defined in that package, and for the classes that those return. A new public name needs no edit.
"""

import inspect
import logging
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import click

import flexform
from flexform.cli import main

PACKAGE_MARK = re.compile(r"<!-- generated from (flexform\.\w+) -->")
COMMANDS_MARK = "<!-- generated from the commands -->"

log = logging.getLogger("mkdocs.hooks.reference")
documented_packages: set[str] = set()


def has_entry(value: object) -> bool:
    return inspect.isclass(value) or inspect.isfunction(value)


def package_of(value: Any) -> str:
    return ".".join(value.__module__.split(".")[:2])


def exported(module: Any) -> dict[Any, str]:
    """The classes and functions that `module` exports, with the name to call each by."""
    prefix = re.sub("^flexform", "ff", module.__name__)
    values = {name: getattr(module, name) for name in getattr(module, "__all__", [])}
    return {value: f"{prefix}.{name}" for name, value in values.items() if has_entry(value)}


def returned_classes(value: Any) -> Iterator[type]:
    """The classes named in the return annotation of a function, or of a class's public methods."""
    methods = inspect.getmembers(value, inspect.isfunction) if inspect.isclass(value) else []
    for function in [value, *(method for name, method in methods if not name.startswith("_"))]:
        annotation = inspect.get_annotations(function).get("return", "")
        for word in re.findall(r"\w+", str(annotation)):
            found = getattr(sys.modules[function.__module__], word, None)
            if inspect.isclass(found):
                yield found


def package_entries(package: str) -> str:
    documented_packages.add(package)
    names = exported(import_module(package)) | exported(flexform)
    names = {value: name for value, name in names.items() if package_of(value) == package}
    ordered = sorted(names, key=lambda value: (not inspect.isclass(value), names[value]))
    for value in ordered:  # The list grows, so that results of results are found too.
        for result in returned_classes(value):
            if package_of(result) == package and result not in names:
                names[result] = result.__name__
                ordered.append(result)
    return "\n".join(
        f"::: {value.__module__}.{value.__qualname__}\n"
        f"    options: {{heading: {names[value]}, toc_label: {value.__name__}}}\n"
        for value in ordered
    )


def command_entries() -> str:
    program = click.Context(main, info_name="flexform", terminal_width=88)
    entries = []
    for name in main.list_commands(program):
        command = main.get_command(program, name)
        text = command.get_help(click.Context(command, program, name))
        entries.append(f"## `{name}`\n\n```text\n{text}\n```\n")
    return "\n".join(entries)


def on_page_markdown(markdown: str, **_: object) -> str:
    if COMMANDS_MARK in markdown:
        markdown = markdown.replace(COMMANDS_MARK, command_entries())
    return PACKAGE_MARK.sub(lambda found: package_entries(found[1]), markdown)


def on_post_build(**_: object) -> None:
    for value, name in exported(flexform).items():
        if package_of(value) not in documented_packages:
            log.warning("%s has no entry: no page is generated from %s", name, package_of(value))
