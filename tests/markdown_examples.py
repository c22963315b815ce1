"""Finds and runs the examples in a Markdown text."""

import re
import shlex
import textwrap
from contextlib import chdir
from itertools import takewhile

import matplotlib
from click.testing import CliRunner
from matplotlib import pyplot

from flexform.cli import main

BLOCK = re.compile(r"^ *```(\w+)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
RUNNABLE = ("python", "console")


def blocks(text, *languages):
    """The language, code and first line's offset of each block in one of these languages."""
    return [
        (found[1], textwrap.dedent(found[2]), text.count("\n", 0, found.start(2)))
        for found in BLOCK.finditer(text)
        if found[1] in languages
    ]


def commands(block):
    """The arguments of each `$ flexform ...` line, up to a pipe or a redirection."""
    for line in block.replace("\\\n", " ").splitlines():
        if line.startswith("$ flexform"):
            words = shlex.split(line, comments=True)[2:]
            yield list(takewhile(lambda word: word not in ("|", ">"), words))


def run_examples(text, file_name, folder):
    """Runs the Python and console blocks in order, in one namespace, as a reader would."""
    namespace = {"__name__": "__main__"}
    matplotlib.use("agg")
    with chdir(folder):
        for language, code, line in blocks(text, *RUNNABLE):
            if language == "python":
                exec(compile("\n" * line + code, file_name, "exec"), namespace)
                continue
            for arguments in commands(code):
                result = CliRunner().invoke(main, arguments)
                assert result.exit_code == 0, f"flexform {shlex.join(arguments)}\n{result.output}"
    pyplot.close("all")
