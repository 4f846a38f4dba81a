"""Room for long numbers. PyPy's `decimal` works through text, which Python limits in length."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_TEXT = 50_000
_lock = threading.Lock()  # The limit belongs to the whole interpreter.
_limits: list[int] = []  # One for each call in progress. The first is the user's own.


@contextmanager
def long_numbers() -> Iterator[None]:
    """Raise the limit on the digits of an integer's text, and then put it back."""
    with _lock:
        _limits.append(getattr(sys, "get_int_max_str_digits", lambda: 0)())
        if 0 < _limits[-1] < LONGEST_TEXT:
            sys.set_int_max_str_digits(LONGEST_TEXT)
    try:
        yield
    finally:
        with _lock:
            limit = _limits.pop()
            if 0 < limit < LONGEST_TEXT:
                sys.set_int_max_str_digits(limit)
