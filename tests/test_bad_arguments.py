"""Whatever is passed to a public function, it works or raises an error of purelr's own."""

import inspect
import math
import os
import signal
import subprocess
import sys
import time

import pytest
from problems import PENGUINS, ROOT

import purelr
from purelr import PurelrError, oracle
from purelr.estimator import LogisticRegression

X, Y = [[1], [2], [3], [4]], [0, 1, 0, 1]
MODEL = purelr.fit(X, Y)
METRICS = MODEL.evaluate(X, Y)
USUAL = {
    "rows": lambda: zip([[1], [2], [3], [4]], [0, 1, 0, 1]),
    **dict.fromkeys(["z", "p", "margin", "learning_rate"], 0.1),
    **dict.fromkeys(["a", "b", "v", "params"], (1, 2)),
    "A": [[2, 0], [0, 2]],
    "X": X,
    "y": Y,
    "scores": [-1, 2, 0, 1],
    "table": {"x0": [1, 2, 3, 4], "y": Y},
    "formula": "y ~ x0",
    "name": "x0",
    "solve": lambda problem: {"unsupported": "all"},
    "function": purelr.sigmoid,
    "kernel": "sigmoid",
    "other": {"x0": 2},
    "record": {"x0": 1},
    "saved": MODEL.to_dict(),
    "certificate": oracle.certify(X, Y).certificate,
    "smaller": purelr.fit([[]] * 4, Y),
}
JUNK = [None, True, -1, 2.5, math.nan, math.inf, 10**400, 1j, "", "x", b"x", object(), {1}]
JUNK += [
    [],
    [None],
    [[None]],
    [[[1]]],
    [[1], 2],
    [{}] * 4,
    ["a"] * 4,
    [[1, 2]] * 4,
    {},
    {"x0": []},
    {1: object()},
]


def public_functions():
    for owner in (purelr, oracle):
        for name in owner.__all__:
            if inspect.isfunction(getattr(owner, name)):
                yield getattr(owner, name)
    yield from (purelr.Feature, purelr.Metrics, oracle.Judge)
    for owner in (
        MODEL,
        METRICS,
        oracle.certify(X, Y),
        oracle.Judge(X, Y),
        LogisticRegression().fit(X, Y),
    ):
        for name in dir(owner):
            if not name.startswith("_") and callable(getattr(owner, name)):
                yield getattr(owner, name)


@pytest.mark.parametrize(
    "function", list(public_functions()), ids=lambda f: f"{f.__module__}.{f.__name__}"
)
@pytest.mark.slow
def test_bad_arguments_raise_purelrs_own_errors(function):
    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    usual = {p.name: USUAL[p.name] for p in named if p.default is p.empty or p.name == "scores"}
    if function is oracle.conform:
        usual.update(cases="three_rows", groups="not_unique")
    faults = []
    for parameter in named:
        for junk in JUNK if function is not oracle.suite else JUNK[2:3] + JUNK[4:]:
            try:
                function(**{**usual, parameter.name: junk})
            except PurelrError:
                continue
            except Exception as error:
                if not (function.__name__ == "assert_close" and type(error) is AssertionError):
                    faults.append((parameter.name, junk, error))
    assert faults == []


def command(*argv, **options):
    return subprocess.Popen([sys.executable, "-m", "purelr", *map(str, argv)], cwd=ROOT, **options)


@pytest.mark.skipif(os.name != "posix", reason="these streams and signals are POSIX's")
class TestProcesses:
    PREDICT = ("predict", ROOT / "tests" / "data" / "model-v1.json", PENGUINS)

    def finished(self, closed, *argv):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = command(*argv, preexec_fn=lambda: [os.close(fd) for fd in closed], **pipes)
        output, error = process.communicate()
        assert "Traceback" not in error and "Exception" not in error
        return process.returncode, output, error

    def test_notes_stay_out_of_the_output_when_standard_error_is_closed(self):
        status, output, _ = self.finished([2], *self.PREDICT)
        assert status == 0 and len(output.splitlines()) == 345 and "purelr" not in output

    def test_closed_input_and_output(self, tmp_path):
        assert self.finished([0], "fit", "-", "--target", "y")[::2] == (
            2,
            "purelr: the file is empty\n",
        )
        assert self.finished([1], "fit", PENGUINS, "--target", "sex")[0] == 2
        assert self.finished([0, 1, 2], *self.PREDICT, "--output", tmp_path / "out")[0] == 0
        assert (tmp_path / "out").read_text() == self.finished([], *self.PREDICT)[1]

    def stop_once(self, process, is_ready):
        deadline = time.monotonic() + 60
        while not is_ready() and time.monotonic() < deadline:
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 143 and process.communicate()[1].endswith(b"terminated\n")

    def test_sigterm_leaves_no_temporary_file(self, tmp_path):
        options = ["-", "--decimal", ".", "--output", tmp_path / "out"]
        process = command(
            *self.PREDICT[:2], *options, stdin=subprocess.PIPE, stderr=subprocess.PIPE
        )
        process.stdin.write(PENGUINS.read_bytes())
        process.stdin.flush()
        self.stop_once(process, lambda: list(tmp_path.iterdir()))
        assert list(tmp_path.iterdir()) == []

    def test_sigterm_leaves_no_child(self, tmp_path):
        path = tmp_path / "pid"
        child = f"import os, time; open({str(path)!r}, 'w').write(str(os.getpid())); time.sleep(60)"
        process = command("conform", "--", sys.executable, "-c", child, stderr=subprocess.PIPE)
        self.stop_once(process, lambda: path.exists() and path.read_text())
        with pytest.raises(ProcessLookupError):
            os.kill(int(path.read_text()), 0)
