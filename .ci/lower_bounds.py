"""Print the requirements of pyproject.toml, each held at its lower bound.

python .ci/lower_bounds.py [EXTRA ...]    Without an extra, those of the package itself.
"""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = [line for extra in sys.argv[1:] for line in project["optional-dependencies"][extra]]
for requirement in extras or project["dependencies"]:
    if requirement.startswith(f"{project['name']}["):
        continue
    if ">=" not in requirement:
        sys.exit(f"{requirement} has no lower bound")
    print(requirement.replace(">=", "=="))
