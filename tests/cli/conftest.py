import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

import flexform as ff
from flexform.cli import main
from flexform.io import write_curves, write_masks


@pytest.fixture(scope="session")
def outlines():
    return ff.datasets.make_outlines(n_classes=3, per_class=4, variation=2)


@pytest.fixture(scope="session")
def meshes():
    return ff.datasets.make_surfaces(n_classes=2, per_class=3, vertices=400)


@pytest.fixture(scope="session")
def examples(tmp_path_factory, outlines, meshes):
    folder = tmp_path_factory.mktemp("examples")
    write_masks(folder / "masks", outlines, size=96)
    write_curves(folder / "set.npz", outlines)
    write_curves(folder / "space.npz", ff.datasets.make_space_curves(2, 3))
    for name, position in (("a", 0), ("b", 1), ("c", 5)):
        np.savetxt(folder / f"{name}.csv", outlines[position], delimiter=",")
    (folder / "meshes").mkdir()
    for name, (vertices, faces) in zip(meshes.names, meshes, strict=True):
        lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in vertices.tolist()]
        lines += [f"f {a} {b} {c}" for a, b, c in faces + 1]
        (folder / "meshes" / f"{name}.obj").write_text("\n".join(lines))
    return folder


@pytest.fixture(autouse=True)
def folder(examples, tmp_path, monkeypatch):
    """Each test runs in its own copy of the examples."""
    monkeypatch.delenv("FLEXFORM_DEBUG", raising=False)
    monkeypatch.chdir(shutil.copytree(examples, tmp_path / "work"))
    return tmp_path / "work"


@pytest.fixture
def run():
    def run(line):
        result = CliRunner().invoke(main, line)
        assert result.exit_code == 0, result.output
        return result

    return run


@pytest.fixture
def ask(run):
    return lambda line: json.loads(run(f"{line} --json").stdout)


@pytest.fixture
def refusal():
    """The message of a command that must fail, in one line."""

    def refusal(line):
        result = CliRunner().invoke(main, line)
        assert isinstance(result.exception, SystemExit)
        assert result.exit_code != 0
        assert result.stdout == ""
        *before, message = result.stderr.splitlines()
        assert all(line.startswith(("Read ", "Warning: ")) for line in before), before
        assert message.startswith("Error: ")
        assert "FLEXFORM_DEBUG" not in message
        return message

    return refusal
