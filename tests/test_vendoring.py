"""Copy it in and it works; and the layout that keeps it so."""

import ast
import builtins
import dis
import inspect
import math
import shutil
import subprocess
import sys
import types
import zipfile

import pytest
from problems import PENGUINS, ROOT, close, stored

import purelr
import purelr.oracle
from purelr.cli.amalgamate import single_file
from purelr.cli.slim import slim_file
from purelr.export import export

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
    "penalties",
    "tables",
    "model",
    "extras",
    "table_fitting",
    "stream_fitting",
    "fitting",
    "iterates",
    "derivatives",
    "functions",
    "selfcheck",
    "conventions",
    "estimator",
    "__init__",
    "display",
    "oracle",
    "export",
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


@pytest.mark.slow
def test_the_single_file_defines_each_name_once():
    defined = []
    for node in ast.parse(single_file()).body:
        targets = [part for target in getattr(node, "targets", ()) for part in ast.walk(target)]
        defined += (
            [node.name] if hasattr(node, "name") else [t.id for t in targets if hasattr(t, "id")]
        )
    assert [name for name in defined if defined.count(name) > 1] == []


def test_the_single_file_keeps_public_docstrings_and_the_rest_as_comments():
    text = single_file()
    tree = ast.parse(text)
    docstrings = {n.name: ast.get_docstring(n) for n in tree.body if isinstance(n, ast.FunctionDef)}
    for name in purelr.__all__:
        if inspect.isfunction(getattr(purelr, name)):
            assert docstrings[name] == inspect.getdoc(getattr(purelr, name))
    assert f"    # {purelr.maths.vector.times.__doc__}\n" in text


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


@pytest.mark.slow
def test_a_zipped_copy_under_another_name(copied, tmp_path):
    archive = tmp_path / "app.zip"
    with zipfile.ZipFile(archive, "w") as file:
        for path in (tmp_path / "myapp").rglob("*"):
            file.write(path, path.relative_to(tmp_path))
    require_checks_pass(archive, "myapp._vendor.lr", "--oracle")
    assert "species[Gentoo]" in command(archive, "fit", PENGUINS, "--target", "sex").stdout
    assert command(archive, "vendor", tmp_path / "one.py").returncode == 0
    assert (tmp_path / "one.py").read_bytes() == single_file().encode()


@pytest.mark.slow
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


def loaded(text):
    module = types.ModuleType("lr")
    exec(text, vars(module))
    return module


@pytest.fixture(scope="module")
def slim():
    return loaded(slim_file())


def test_the_slim_file_uses_no_name_that_it_lacks(slim):
    for function in [f for owner in [slim, *vars(slim).values()] for f in functions_of(owner)]:
        codes = [function.__code__]
        for code in codes:
            codes += [
                constant for constant in code.co_consts if isinstance(constant, types.CodeType)
            ]
            used = {i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL"}
            assert used <= {*function.__globals__, *vars(builtins)}, code


def functions_of(owner):
    members = vars(owner).values() if isinstance(owner, (type, types.ModuleType)) else ()
    return [member for member in members if isinstance(member, types.FunctionType)]


@pytest.mark.slow
def test_the_slim_file_passes_the_suite_but_for_l1(slim):
    def solve(problem):
        try:
            model = slim.fit(**problem)
        except slim.SeparationError:
            return {"verdict": "separated"}
        except slim.CollinearityError:
            return {"verdict": "rank_deficient"}
        except slim.InputError as error:
            return {"unsupported": problem["l1"] and "slim copy" in str(error)}
        scores = model.predict_proba(problem["X"], problem["offset"])
        return {"params": model.params, "probabilities": scores}

    score = purelr.oracle.conform(solve)
    assert (score.surprises, score.passed > 90) == ([], True)


def test_the_slim_file_predicts_or_refuses(slim):
    X, y = [[1], [2], [3], [4]], ["no", "Yes", "no", "Yes"]
    model, full = slim.fit_stream(lambda: zip(X, y), names=["dose"]), purelr.fit(X, y)
    assert (model.params, model.names[1]) == (close(full.params), "dose")
    assert model.predict(X) == full.predict(X) and max(model.error_bound) < 1e-12
    assert slim.Model.from_params(model.params).predict(X, threshold=0.3) == [0, 1, 1, 1]
    for bad in ([{"dose": 1}], {"dose": [1]}, [[1, 2]], [[math.nan]], [["1"]], [1], 3):
        with pytest.raises(slim.InputError):
            model.predict(bad)
    for options in ({"firth": True}, {"solver": "gd"}):
        with pytest.raises(slim.InputError, match="slim copy"):
            slim.fit(X, y, **options)


def test_another_copys_features_and_models_are_understood():
    other = loaded(single_file())
    model = purelr.fit([[0], [1]], [0.25, 0.5], names=[other.Feature("g", ["a", "b"])])
    assert model.names == ["(Intercept)", "g[b]"]
    saved = stored("model-v2.json")
    assert export(other.Model.from_dict(saved), "sql") == export(
        purelr.Model.from_dict(saved), "sql"
    )
