"""The stubs of the compiled module. mypy's stubtest cannot read pybind11's signatures."""

import ast
import re
from pathlib import Path

import pytest

import flexform
from flexform import _core

STUBS = sorted((Path(flexform.__file__).parent / "_core").glob("*.pyi"))


def declarations(body, owner):
    """Each function, class and attribute of a stub, with the object that should have it."""
    for node in body:
        if "type_check_only" in map(ast.unparse, getattr(node, "decorator_list", ())):
            continue
        if isinstance(node, ast.AnnAssign) and node.value is None:
            yield owner, node.target.id, node
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield owner, node.name, node
            if isinstance(node, ast.ClassDef) and hasattr(owner, node.name):
                yield from declarations(node.body, getattr(owner, node.name))


def parameter_counts(function):
    """How many parameters each overload has, from the docstring that pybind11 writes."""
    signatures = re.findall(rf"\b{function.__name__}\((.*)\) ->", function.__doc__)
    return [len(re.findall(r"(?:^|, )\w+: ", signature)) for signature in signatures]


@pytest.mark.parametrize("stub", STUBS, ids=lambda stub: stub.stem)
def test_a_stub_matches_its_module(stub):
    module = _core if stub.stem == "__init__" else getattr(_core, stub.stem)
    declared = list(declarations(ast.parse(stub.read_bytes()).body, module))
    bound = {name for name, value in vars(module).items() if callable(value)}
    assert bound <= {name for _, name, _ in declared}

    for owner, name, node in declared:
        value = getattr(owner, name)
        if isinstance(node, ast.FunctionDef) and callable(value):
            count = len(node.args.posonlyargs + node.args.args + node.args.kwonlyargs)
            assert count in parameter_counts(value), f"{owner.__name__}.{name}"
