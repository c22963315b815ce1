"""Print the requirements of pyproject.toml, each held at its lower bound.

python .ci/lower_bounds.py GROUP ...    A group is an extra, or "core" for the package itself.
"""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
groups = {"core": project["dependencies"], **project["optional-dependencies"]}
for requirement in (line for group in sys.argv[1:] for line in groups[group]):
    if requirement.startswith(f"{project['name']}["):
        continue
    if ">=" not in requirement:
        sys.exit(f"{requirement} has no lower bound")
    print(requirement.replace(">=", "=="))
