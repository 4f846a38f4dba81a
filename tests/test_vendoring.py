"""Copy it in and it works; and the layout that keeps it so."""

import ast
import shutil
import subprocess
import sys
import zipfile

import pytest
from problems import PENGUINS, ROOT

import purelr
from purelr.cli.amalgamate import single_file

PACKAGE = ROOT / "purelr"
# A part may import only from itself and those before it. From the oracle on, they can be deleted.
ORDER = [
    "runtime",
    "errors",
    "maths",
    "data",
    "coordinates",
    "check",
    "solvers",
    "verdicts",
    "method",
    "optimum",
    "inference",
    "tables",
    "model",
    "table_fitting",
    "stream_fitting",
    "fitting",
    "iterates",
    "derivatives",
    "functions",
    "selfcheck",
    "estimator",
    "__init__",
    "oracle",
    "cli",
    "__main__",
]


def python(*argv, cwd=ROOT):
    return subprocess.run(
        [sys.executable, "-I", "-S", "-B", *argv], cwd=cwd, capture_output=True, text=True
    )


def require_checks_pass(folder, module, *more):
    result = python("tests/runtimes/checks.py", folder, module, *more)
    assert (result.stderr, result.stdout[-3:]) == ("", "ok\n")


def modules():
    for path in sorted(PACKAGE.rglob("*.py")):
        yield path.relative_to(PACKAGE).with_suffix("").parts, ast.parse(path.read_text("utf-8"))


def test_imports_point_one_way_and_stay_in_the_standard_library():
    assert {parts[0] for parts, _ in modules()} == set(ORDER)
    for parts, tree in modules():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                target = [*parts[: -node.level], *(node.module or "__init__").split(".")]
                assert ORDER.index(target[0]) <= ORDER.index(parts[0]), (parts, target)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                named = [node.module] if hasattr(node, "module") else [a.name for a in node.names]
                for top in {module.split(".")[0] for module in named}:
                    assert top in getattr(sys, "stdlib_module_names", [top])
                    assert top not in ("ctypes", "purelr")


def test_the_single_file_defines_each_name_once():
    defined = []
    for node in ast.parse(single_file()).body:
        targets = [part for target in getattr(node, "targets", ()) for part in ast.walk(target)]
        defined += (
            [node.name] if hasattr(node, "name") else [t.id for t in targets if hasattr(t, "id")]
        )
    assert [name for name in defined if defined.count(name) > 1] == []


def test_importing_loads_little_and_opens_nothing_else():
    code = f"""if True:
        import sys
        sys.path.insert(0, {str(ROOT)!r})
        import array, collections.abc, math, operator, struct
        before, opened = set(sys.modules), []
        sys.addaudithook(lambda event, args: event == "open" and opened.append(args[0]))
        import purelr
        new = set(sys.modules) - before
        print([m for m in new if not m.startswith("purelr") or "oracle" in m or "cli" in m])
        print([path for path in opened if not path.endswith((".py", ".pyc"))])"""
    assert python("-c", code).stdout == "[]\n[]\n"


@pytest.fixture
def copied(tmp_path):
    folder = tmp_path / "myapp" / "_vendor" / "lr"
    shutil.copytree(PACKAGE, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for parent in list(folder.parents)[:2]:
        (parent / "__init__.py").touch()
    return folder


def command(root, *argv):
    code = f"import runpy, sys; sys.path.insert(0, {str(root)!r}); "
    code += "runpy.run_module('myapp._vendor.lr', run_name='__main__')"
    return python("-c", code, *argv)


def test_a_zipped_copy_under_another_name(copied, tmp_path):
    archive = tmp_path / "app.zip"
    with zipfile.ZipFile(archive, "w") as file:
        for path in (tmp_path / "myapp").rglob("*"):
            file.write(path, path.relative_to(tmp_path))
    require_checks_pass(archive, "myapp._vendor.lr", "--oracle")
    assert "species[Gentoo]" in command(archive, "fit", PENGUINS, "--target", "sex").stdout
    assert command(archive, "vendor", tmp_path / "one.py").returncode == 0
    assert (tmp_path / "one.py").read_bytes() == single_file().encode()


def test_a_copy_without_the_oracle_or_the_command_line(copied, tmp_path):
    shutil.rmtree(copied / "oracle")
    assert command(tmp_path, "selftest").stdout.startswith("All")
    assert "this copy of purelr cannot conform" in command(tmp_path, "conform").stderr
    shutil.rmtree(copied / "cli")
    assert "has no command line" in command(tmp_path, "selftest").stderr
    require_checks_pass(tmp_path, "myapp._vendor.lr")
    assert (copied / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()


def test_the_single_file(run, tmp_path):
    path = tmp_path / "lr.py"
    assert run("vendor", path)[0] == run("vendor", path)[0] == run("selftest")[0] == 0
    text = path.read_text(encoding="utf-8")
    assert all(
        part in text
        for part in (
            f"purelr {purelr.__version__}",
            "# MIT License",
            "# Bits in a significand",
            "-> float:",
        )
    )
    require_checks_pass(tmp_path, "lr")
    path.write_text("precious = 1")
    assert run("vendor", path)[0] == 2 and path.read_text() == "precious = 1"
