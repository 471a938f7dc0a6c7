"""The tree keeps its shape: imports point one way, and everything is packaged."""

import ast
import configparser
import sys
from collections import Counter

from tests.commands import ROOT

PACKAGE = ROOT / "argot_cli"
LAYERS = [
    {"cli"},
    {"api"},
    {"learning", "report", "restore", "train"},
    {"search"},
    {"runner"},
    {"constraints", "victims"},
    {"transformations"},
    {"language"},
    {"records"},
    {"arguments"},
    {"errors", "memo", "paths"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    wrong = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for name in imported(path):
            top, other, *_ = [*name.split("."), ""]
            ours = top == "argot_cli" and other not in (part, "__version__")
            if top in ("tests", "tools") or (ours and DEPTH[other] <= DEPTH[part]):
                wrong.append(f"{path.relative_to(ROOT)} imports {name}")
    assert wrong == []


def test_every_package_is_installed():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in PACKAGE.rglob("*.py")}
    assert found | {"argot_cli.share"} == set(setup["options"]["packages"].split())


def test_no_class_name_means_two_things():
    names = Counter(
        node.name
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_a_folder_holds_few_modules():
    modules = Counter(path.parent for path in PACKAGE.rglob("*.py") if path.name != "__init__.py")
    assert {folder.name: count for folder, count in modules.items() if count > 12} == {}


def test_the_dependencies_are_the_packages_that_are_imported():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    listed = " ".join([setup["options"]["install_requires"], *setup["options.extras_require"].values()])
    used = {name.partition(".")[0] for path in PACKAGE.rglob("*.py") for name in imported(path)}
    assert used - sys.stdlib_module_names - {"argot_cli"} == {
        name.partition(">")[0].replace("-", "_") for name in listed.split()
    }
