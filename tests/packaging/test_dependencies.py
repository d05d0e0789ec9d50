"""What the source imports is declared, pinned, credited, and kept in the bundle."""

import ast
import json
import re
import sys
import tomllib
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.program import ROOT, linux_only

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
RUN_TIME, GROUPS = PROJECT["project"]["dependencies"], PROJECT["dependency-groups"]
DECLARED = RUN_TIME + [line for group in GROUPS.values() for line in group if isinstance(line, str)]
LICENCES = ROOT / "resources/licences"
PINNED = dict(line.split("==") for line in PROJECT["tool"]["uv"]["constraint-dependencies"])


def dependencies(requirements):
    """The names of these packages, and of all that they need on this system."""
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            yield canonicalize_name(requirement.name)
            yield from dependencies(metadata.requires(requirement.name) or [])


@cache
def imported():
    """Everything that the source imports by its full name, however late."""
    names = set()
    for file in [*ROOT.glob("gui/**/*.py"), *ROOT.glob("solver/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def test_the_tests_run_on_exactly_the_pinned_versions():
    """`.ci/pin-versions --check` also covers the packages of other systems."""
    installed = {name: metadata.version(name) for name in dependencies(RUN_TIME + GROUPS["test"])}
    assert installed == {name: PINNED.get(name) for name in installed}


def test_the_checkout_is_built_with_the_setuptools_that_is_tested():
    assert PROJECT["tool"]["uv"]["build-constraint-dependencies"] == [
        f"setuptools=={PINNED['setuptools']}"
    ]


def test_a_declared_range_holds_the_pin_and_ends_before_the_next_breaking_version():
    """`pip install .` goes by these ranges alone. Below 1.0, any minor version may break."""
    for requirement in map(Requirement, DECLARED):
        pinned = Version(PINNED[canonicalize_name(requirement.name)])
        assert pinned in requirement.specifier, requirement
        if pinned.major == 0:
            for minor in (pinned.minor - 1, pinned.minor + 1):
                assert f"0.{minor}.99" not in requirement.specifier, requirement


def test_whatever_the_source_imports_is_a_dependency():
    tops = {name.split(".")[0] for name in imported()} - sys.stdlib_module_names
    owners, installed = metadata.packages_distributions(), set(dependencies(RUN_TIME))
    for name in tops - {"marginlab"}:
        assert installed & set(map(canonicalize_name, owners[name])), name


def test_the_bundle_leaves_out_nothing_that_the_source_imports():
    recipe = (ROOT / "resources/packaging/marginlab.spec").read_text("utf-8")
    left_out = re.search(r'UNUSED_MODULES = """(.*?)"""', recipe, re.DOTALL)[1].split()
    assert not [n for n in imported() if f"{n}.".startswith(tuple(f"{m}." for m in left_out))]


def test_every_dependency_is_credited():
    credits = (LICENCES / "README.md").read_text("utf-8").lower()
    assert not set(dependencies(RUN_TIME)) - set(re.findall(r"[\w-]+", credits))


def test_every_dependency_has_a_licence_text_in_its_package_or_in_ours():
    ours = dict.fromkeys(("pyside6-essentials", "shiboken6"), "LGPL-3.0")
    for name in set(dependencies(RUN_TIME)):
        files = " ".join(file.as_posix() for file in metadata.files(name))
        if not re.search(r"dist-info/(licenses/|LICEN|COPYING)", files):
            assert (LICENCES / f"{ours.get(name, name)}.txt").exists(), name


def test_every_gnu_licence_that_is_named_has_its_text():
    named = set(re.findall(r"LGPL-\d\.\d|GPL-3\.0", (LICENCES / "README.md").read_text("utf-8")))
    assert "LGPL-2.1" in named
    assert named <= {file.stem for file in LICENCES.iterdir()}


@linux_only
def test_every_crate_in_calamine_is_listed():
    (bill,) = (file for file in metadata.files("python-calamine") if "sboms" in file.parts)
    crates = json.loads(bill.read_text("utf-8"))["components"]
    linked = {f"{c['name']} {c['version']}" for c in crates if c["scope"] == "required"}
    listed = re.findall(
        r"(?m)^(\S+ [\d.]+):", (LICENCES / "calamine-crates.txt").read_text("utf-8")
    )
    assert set(listed) == linked


def test_the_fonts_that_come_inside_the_dependencies_have_their_licences():
    files = (file for name in set(dependencies(RUN_TIME)) for file in metadata.files(name))
    licences = {"DejaVuSans": "DejaVu.txt", "STIXTwoMath-Regular": "OFL-1.1.txt"}
    assert {file.stem for file in files if file.suffix in (".ttf", ".otf")} == set(licences)
    assert all((LICENCES / name).exists() for name in licences.values())
