"""Every example in the README, the docs and examples/ runs, and what they cite exists."""

import doctest
import inspect
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from problems import ROOT

import purelr
from purelr import oracle

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


@pytest.mark.slow
@each_page
def test_examples_on_the_page(page, run, tmp_path, monkeypatch):
    """Commands run first, in a scratch folder. Lines after a command must be in its output."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    for session in "".join(blocks(page, "console")).replace("\\\n", "").split("$ ")[1:]:
        command, *expected = session.splitlines()
        words = shlex.split(command.removeprefix("python3 -m purelr "))
        status, output, error = run(
            *[sys.executable if word == "python3" else word for word in words]
        )
        assert status == 0 or expected, (command, error)
        assert all(line in output + error for line in expected if line != "..."), output + error
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0
    assert not blocks(page, "python")  # These would not be run.


@each_page
def test_links_and_cited_names_exist(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / target).exists(), target
    tests = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests").glob("*.py"))
    for name in re.findall(r"`(test_(?!against)\w+)`", text):
        assert f"def {name}(" in tests, name


@pytest.mark.parametrize(
    "name, words",
    [
        ("quick_start", "3.2 hours: 0.6477"),
        ("separated", "Firth's penalty"),
        ("check_a_solver", "3.1 correct digits"),
    ],
)
def test_example_programs(name, words, capsys):
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"))
    assert words in capsys.readouterr().out


def test_the_figures_are_current(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path)])
    runpy.run_path(str(ROOT / "examples" / "figures.py"))
    for name in ("sigmoid.svg", "logloss.svg", "boundary.svg"):
        assert (tmp_path / name).read_text("utf-8") == Path(
            ROOT, "docs", "figures", name
        ).read_text("utf-8")
    assert "Newton" in (tmp_path / "solvers.svg").read_text(
        "utf-8"
    )  # Its last digits vary by runtime.


def test_public_functions_have_examples_and_they_run():
    runner, finder = doctest.DocTestRunner(), doctest.DocTestFinder()
    for package in (purelr, oracle):
        for name in package.__all__:
            item = getattr(package, name)
            tests = finder.find(item, globs={**vars(purelr), **vars(package)})
            assert inspect.isclass(item) or any(test.examples for test in tests), name
            assert item.__doc__ and not any(runner.run(test).failed for test in tests), name
