"""Which Python this is. It is imported first, and so must parse on any version."""

import sys

CPYTHON = sys.implementation.name == "cpython" if hasattr(sys, "implementation") else True
MICRO = not CPYTHON and sys.implementation.name in ("micropython", "circuitpython")
OLDEST_PYTHON = (3, 9)

if not MICRO and sys.version_info < OLDEST_PYTHON:
    _TOO_OLD = "purelr needs Python 3.9 or later, and this is " + sys.version.split()[0]
    _IS_COMMAND = getattr(sys, "argv", [""])[0].endswith(("-m", "purelr"))
    raise (SystemExit if _IS_COMMAND else ImportError)(_TOO_OLD)
