import json
import warnings
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import flexform as ff
from flexform.cli import main


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes under a name, and returns the path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def cases():
    """Small files, each of a kind that people have."""
    return Path(__file__).parent / "data" / "cases"


class FromPython:
    def curves(self, source, **settings):
        with warnings.catch_warnings(action="ignore", category=ff.io.ReadWarning):
            return ff.read_curves(source, **settings)

    def surfaces(self, source, **settings):
        with warnings.catch_warnings(action="ignore", category=ff.io.ReadWarning):
            return ff.read_surfaces(source, **settings)

    def spelt(self, name, value=""):
        return f"{name}={json.dumps(value) if isinstance(value, str) and value else value}"


class FromCommandLine:
    """Exports the shapes with ``flexform outlines``, and reads the export."""

    def __init__(self, folder):
        self._output = folder / "exported.npz"

    def curves(self, source, **settings):
        skipped = self._export(source, settings)
        return replace(ff.read_curves(self._output), skipped=skipped)

    def surfaces(self, source, **settings):
        skipped = self._export(source, settings)
        return replace(ff.read_surfaces(self._output), skipped=skipped)

    def spelt(self, name, value=""):
        flag = name.replace("_", "-")
        if value is False:
            return "--open" if name == "closed" else f"--no-{flag}"
        return f"--{flag}" if value is True or value == "" else f"--{flag} {value}"

    def _export(self, source, settings):
        flags = [word for item in settings.items() for word in self.spelt(*item).split(" ", 1)]
        line = ["outlines", str(source), *flags, "-o", str(self._output), "--json"]
        result = CliRunner().invoke(main, line)
        if result.exit_code:
            raise ff.io.ReadError(source, result.stderr)
        return json.loads(result.stdout)["skipped"]


@pytest.fixture(params=["python", "command line"])
def read(request, tmp_path_factory, monkeypatch):
    """The readers, through each interface."""
    monkeypatch.delenv("FLEXFORM_DEBUG", raising=False)
    if request.param == "python":
        return FromPython()
    return FromCommandLine(tmp_path_factory.mktemp("export"))


@pytest.fixture
def asks(read):
    """Checks that reading stops and names a setting, and returns what that setting gives."""

    def asks(source, name, value, **settings):
        with pytest.raises(ff.io.ReadError) as error:
            read.curves(source, **settings)
        assert read.spelt(name, value) in str(error.value)
        return read.curves(source, **settings, **{name: value})

    return asks
