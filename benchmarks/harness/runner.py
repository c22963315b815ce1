"""The command line: python -m benchmarks [NAME [PART ...] [OPTIONS]]"""

import argparse
import inspect
import sys
from pathlib import Path
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from benchmarks.harness.parts import Part, file_names, load
from benchmarks.harness.record import Record
from benchmarks.harness.results import verdicts
from benchmarks.harness.timing import Stopwatch


def catalogue() -> str:
    lines = ["usage: python -m benchmarks NAME [PART ...]; with NAME, --help gives its options", ""]
    for name in file_names():
        description, parts = load(name)
        if parts:
            lines += [f"{name:24}{description.splitlines()[0]}", f"{'':26}{' '.join(parts)}"]
    return "\n".join(lines)


def option_for(annotation: Any) -> dict[str, Any]:
    """How argparse should read a keyword argument of this type."""
    if get_origin(annotation) in (Union, UnionType):  # X | None
        annotation = get_args(annotation)[0]
    if annotation is bool:
        return {"action": "store_true"}
    if get_origin(annotation) is Literal:
        return {"choices": get_args(annotation)}
    return {"type": annotation}


def parser_for(name: str, description: str, parts: dict[str, Part]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        f"python -m benchmarks {name}",
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; by default, all"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("build", "benchmarks"),
        help="the folder for the JSON record and pictures (default: %(default)s)",
    )
    parser.add_argument(
        "--update-docs",
        action="store_true",
        help="replace the manual's pictures, and the tables that it marks as this benchmark's",
    )
    keywords = {p.name: p for f in parts.values() for p in inspect.signature(f).parameters.values()}
    for keyword, parameter in keywords.items():
        flag = "--" + keyword.replace("_", "-")
        parser.add_argument(flag, default=argparse.SUPPRESS, **option_for(parameter.annotation))
    return parser


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("-h", "--help"):
        print(catalogue())
        return
    description, parts = load(name) if name in file_names() else ("", {})
    if not parts:
        raise SystemExit(f"No benchmark is called {name}.\n\n{catalogue()}")

    parser = parser_for(name, description, parts)
    options = vars(parser.parse_args(arguments))
    chosen, output, update_docs = (options.pop(key) for key in ("parts", "output", "update_docs"))
    if unknown := set(chosen) - set(parts):
        parser.error(f"no part is called {', '.join(sorted(unknown))}")
    if update_docs and (chosen or options):
        parser.error("--update-docs takes a run of every part, with no options")

    output.mkdir(parents=True, exist_ok=True)
    record = Record(name, output)
    record.setting["Command"] = f"`{' '.join([parser.prog, *arguments])}`"
    print(record.heading(), end="")
    for part_name in chosen or parts:
        keywords = inspect.signature(parts[part_name]).parameters
        with Stopwatch() as taken:
            record.take(parts[part_name](**{k: v for k, v in options.items() if k in keywords}))
        print(f"({part_name} took {taken.wall:.0f} s)", file=sys.stderr)
        record.save()
    print("\n" + verdicts(record.targets).markdown(), end="")
    if update_docs:
        record.update_docs()
