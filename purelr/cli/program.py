"""A program that answers problems: one process for each, or in batch mode one for them all."""

import json
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import IO, Any, Optional

from ..errors import InputError
from ..oracle.scoring import Reply

MAX_REPLY_BYTES = 1_000_000
SHOWN_OUTPUT = 2000  # Characters, from the end.


class _Process:
    """It prints to files, which unlike pipes can neither fill up nor be held open by a child."""

    def __init__(self, command: Sequence[str], cleanup: ExitStack):
        folder = cleanup.enter_context(tempfile.TemporaryDirectory())
        paths = [os.path.join(folder, name) for name in ("out", "err")]
        out, err = (cleanup.enter_context(open(path, "ab")) for path in paths)  # noqa: SIM115
        self.out, self.err = (cleanup.enter_context(open(path, "rb")) for path in paths)  # noqa: SIM115
        self.child = subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
        cleanup.callback(self._kill)

    def send(self, line: bytes, is_last: bool) -> None:
        """From a thread, because a program that never reads would block this one."""

        def write(pipe: IO[bytes], rest: bytes) -> None:
            with suppress(OSError, ValueError):
                while rest:
                    rest = rest[pipe.write(rest) :]
                if is_last:
                    pipe.close()

        threading.Thread(target=write, args=(self.child.stdin, line), daemon=True).start()

    def _kill(self) -> None:
        with suppress(OSError, AttributeError):  # Its children too, where there are groups.
            os.killpg(self.child.pid, signal.SIGKILL)
        self.child.kill()
        self.child.wait()
        assert self.child.stdin is not None
        self.child.stdin.close()


class Program:
    def __init__(self, command: Sequence[str], timeout: float, batch: bool):
        self.command, self.timeout, self.batch = command, timeout, batch
        self._cleanup, self._has_answered = ExitStack(), False
        self._process: Optional[_Process] = None

    def close(self) -> None:
        self._cleanup.close()
        self._process = None

    def ask(self, problem: dict[str, Any]) -> Reply:
        """After any error the process ends, so that one case cannot spoil the next."""
        was_running = self._process is not None
        process = self._process = self._process or _Process(self.command, self._cleanup)
        process.send(json.dumps(problem).encode() + b"\n", is_last=not self.batch)
        out, err, error = self._wait(process)
        content = None
        if not error:
            try:
                content = json.loads(out)
            except (ValueError, RecursionError):
                error = "the reply is not JSON"
        if error or not self.batch:
            self.close()
        if was_running and error == "it ended without a reply":  # It answers once, and ends.
            return self.ask(problem)
        self._has_answered = self._has_answered or not error
        printed = (out + err if error else err).decode(errors="replace")
        return Reply(content, error, printed[-SHOWN_OUTPUT:])

    def _wait(self, process: _Process) -> tuple[bytes, bytes, str]:
        """What it printed on each stream, and what went wrong."""
        out, err, deadline = b"", b"", time.monotonic() + self.timeout
        while True:
            status = process.child.poll()
            out += process.out.read(MAX_REPLY_BYTES + 1)
            err += process.err.read(MAX_REPLY_BYTES + 1)
            if max(len(out), len(err)) > MAX_REPLY_BYTES:
                return out, err, "it printed too much"
            if status:
                last_line = err.decode(errors="replace").strip().split("\n")[-1]
                return out, err, f"exit status {status}: {last_line[:200]}"
            if status == 0 or (self.batch and out.strip() and out.endswith(b"\n")):
                return out, err, "" if out.strip() else "it ended without a reply"
            if time.monotonic() > deadline:
                if self.batch and not self._has_answered:
                    raise InputError(
                        f"the program gave no first answer in {self.timeout:g} s",
                        "Under --batch it must answer each line as it comes, and flush its output.",
                    )
                return out, err, f"no answer in {self.timeout:g} s"
            time.sleep(0.002)
