"""The record of one run: printed as it grows, saved as JSON, and copied into the manual."""

import json
import platform
import re
from dataclasses import asdict, dataclass, field
from importlib.metadata import distributions
from pathlib import Path

import psutil

import flexform as ff
from benchmarks.harness.data import REAL_DATA
from benchmarks.harness.results import Picture, Results, Table, Target, verdicts
from benchmarks.harness.timing import CORES

DOCS = Path(__file__).parents[2] / "docs"
PEERS = ("fdasrsf", "geomstats", "dtaidistance", "pyfmaps", "scikit-image", "scipy")


def describe_machine() -> dict[str, str]:
    cpuinfo = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else []
    versions = {found.name.lower(): found.version for found in distributions()}
    return {
        "Processor": f"{names[0] if names else platform.machine()}, {CORES} cores",
        "Vector path": ff.vector_path(),
        "Data": "the real sets, unless a table says otherwise" if REAL_DATA else "synthetic",
        "Load average at the start": f"{psutil.getloadavg()[0]:.1f}",
        "Peers": ", ".join(f"{name} {versions[name]}" for name in PEERS if name in versions),
    }


@dataclass
class Record:
    name: str  # of the benchmark
    folder: Path
    setting: dict[str, str] = field(default_factory=describe_machine)
    tables: list[Table] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)

    def heading(self) -> str:
        return "".join(f"- {name}: {value}\n" for name, value in self.setting.items())

    def take(self, results: Results) -> None:
        """Keeps and prints what one part yields."""
        table, printed = None, 0  # the latest table, and how many of its characters are shown
        for result in results:
            if isinstance(result, Target):
                self.targets.append(result)
            elif isinstance(result, Picture):
                self.pictures.append(result)
                print(f"\nDrew {result.save(self.folder)}")
            elif isinstance(result, Table):
                table, printed = result, 0
                self.tables.append(table)
            elif table is None:
                raise TypeError(f"a part must yield a Table before the row {result}")
            else:
                table.rows.append(result)
            if table is not None:
                text = "\n" + table.markdown()
                print(text[printed:], end="", flush=True)
                printed = len(text)

    def save(self) -> None:
        content = {
            "setting": self.setting,
            "targets": [{**asdict(target), "met": target.met} for target in self.targets],
            "tables": [{"title": t.title, "header": t.header, "rows": t.rows} for t in self.tables],
        }
        text = json.dumps(content, indent=1, default=lambda scalar: scalar.item())
        (self.folder / f"{self.name.replace('/', '-')}.json").write_text(text + "\n")

    def update_docs(self) -> None:
        """Replaces the pictures, and the text between this benchmark's marks in any page."""
        for picture in self.pictures:
            picture.save(DOCS / "images")
        begin, end = (f"<!-- {side}: benchmarks {self.name} -->" for side in ("begin", "end"))
        tables = [table.markdown() for table in (verdicts(self.targets), *self.tables)]
        block = "\n".join([f"{begin}\n", self.heading(), *filter(None, tables), end])
        for page in DOCS.rglob("*.md"):
            before, found, rest = page.read_text("utf-8").partition(begin)
            if found:
                page.write_text(before + block + rest.split(end)[1], "utf-8")
