"""The package's layers, as docs/development.md lists them."""

import ast
import re
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

import mapkit

ROOT = Path(mapkit.__file__).parent
MANUAL = (Path(__file__).parents[1] / "docs/development.md").read_text(encoding="utf-8")
TABLE = MANUAL.partition("## Layout")[2].partition("\n## ")[0]
# A module may import from its own part of the package, and from the parts in earlier rows.
LAYERS = [set(re.findall(r"`(\w+)", cell)) for cell in re.findall(r"^\| (`.*?) \|", TABLE, re.MULTILINE)]
MODULES = sorted(".".join(path.relative_to(ROOT).with_suffix("").parts) for path in ROOT.rglob("*.py"))


@cache
def source(module):
    return ast.parse(ROOT.joinpath(*module.split(".")).with_suffix(".py").read_text(encoding="utf-8"))


def imports(module):
    """The module and the name of each import from mapkit, late ones such as `mapkit.view.serve` included."""
    for node in ast.walk(source(module)):
        if isinstance(node, ast.ImportFrom) and (node.level or node.module.startswith("mapkit.")):
            assert not node.level, f"{module} has a relative import"
            yield from ((node.module.removeprefix("mapkit."), alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module == "mapkit":
            yield from ((home_of(alias.name), None) for alias in node.names)
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "mapkit":
            yield home_of(node.attr), None
        elif isinstance(node, ast.Import):
            assert not any(alias.name.startswith("mapkit.") for alias in node.names), module


def home_of(name):
    """The module that `mapkit.NAME` comes from."""
    found = re.search(rf"from \.(\S+) import {name} ", (ROOT / "__init__.pyi").read_text(encoding="utf-8"))
    return found[1] if found else name


def row(part):
    rows = [index for index, parts in enumerate(LAYERS) if part in parts]
    assert rows, f"mapkit.{part} has no row in docs/development.md"
    return rows[0]


def public_names(package):
    """What its `__init__` imports or defines, and what it lists to be imported late."""
    names = set(getattr(import_module(f"mapkit.{package}"), "__all__", ()))
    for node in source(f"{package}.__init__").body:
        if isinstance(node, ast.ImportFrom):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.Assign):
            names.add(ast.unparse(node.targets[0]))
        elif isinstance(node, ast.FunctionDef):
            names.add(node.name)
    return names


def test_imports_point_only_to_earlier_layers():
    pairs = {
        (module.split(".")[0], target.split(".")[0]) for module in MODULES for target, _ in imports(module)
    }
    assert {(own, other) for own, other in pairs if own != other and row(other) >= row(own)} == set()


def test_a_package_is_entered_only_through_its_public_names():
    faults = []
    for module in MODULES:
        for target, name in imports(module):
            is_package = f"{target}.__init__" in MODULES
            package = target if is_package else target.rpartition(".")[0]
            from_outside = package and not module.startswith(f"{package}.")
            if name and from_outside and not (is_package and name in public_names(package)):
                faults.append(f"{module} imports {name} from {target}")
    assert faults == []


@pytest.mark.parametrize(
    ("user", "forbidden"),
    [
        ("planning.walls.verify", ("planning.walls.search", "planning.walls.rank", "planning.walls.planner")),
        ("planning.layout", ("planning.walls.",)),
        ("planning.walls", ("planning.layout",)),
    ],
)
def test_the_parts_of_planning_keep_to_their_jobs(user, forbidden):
    """Above all, a proof must know nothing of how its wall was found."""
    targets = {target for module in MODULES if module.startswith(user) for target, _ in imports(module)}
    assert targets
    assert [target for target in targets if target.startswith(forbidden)] == []


def test_only_the_map_itself_uses_its_private_members():
    members = ast.walk(source("map"))
    private = {node.name for node in members if isinstance(node, ast.FunctionDef) and node.name[0] == "_"}
    uses = [
        f"{module} uses {node.attr}"
        for module in MODULES
        for node in ast.walk(source(module))
        if isinstance(node, ast.Attribute) and node.attr in private and not node.attr.endswith("__")
        if module != "map" and getattr(node.value, "id", None) != "self"
    ]
    assert uses == []
