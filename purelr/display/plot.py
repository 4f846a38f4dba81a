"""Small SVG charts."""

import math
import random
from collections.abc import Iterable, Sequence
from html import escape
from typing import Optional

Pair = tuple[float, float]
BLUE, ORANGE, GREY = "#0b62a4", "#d9730d", "#8a8f98"
WIDTH, HEIGHT = 440, 330
LEFT, RIGHT, TOP, BOTTOM = 72, 420, 28, 284


def span(values: Iterable[float]) -> Pair:
    """A range that holds the finite values, with a margin."""
    finite = [value for value in values if math.isfinite(value)] or [0.0]
    low, high = min(finite), max(finite)
    margin = max((high - low) / 25, abs(high) / 1e12) or 0.5
    return low - margin, high + margin


def grid(low: float, high: float, count: int = 120) -> list[float]:
    return [low + (high - low) * i / count for i in range(count + 1)]


def ticks(low: float, high: float) -> list[tuple[float, str]]:
    """Up to six round values, with just enough digits to tell them apart."""
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * k for k in (1, 2, 5, 10, 20) if (high - low) / (power * k) < 6)
    digits = max(4, math.ceil(math.log10(max(-low, high) / step)) + 1)
    values = [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
    marks = [(value, f"{value:.{digits}g}") for value in values]
    return marks[::2] if max(len(label) for _, label in marks) > 8 else marks


def _text(x: float, y: float, words: str, anchor: str = "middle", more: str = "") -> str:
    words = words if len(words) <= 44 else words[:43] + "…"
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{escape(words)}</text>'


class Plot:
    def __init__(self, x_label: str, y_label: str, x_range: Pair, y_range: Pair):
        self.x_range, self.y_range, self.title = x_range, y_range, f"{y_label} against {x_label}"
        self.marks: list[str] = []
        self.keys: list[str] = []
        self.axes = [
            _text((LEFT + RIGHT) / 2, HEIGHT - 8, x_label),
            _text(-(TOP + BOTTOM) / 2, 12, y_label, more='transform="rotate(-90)"'),
        ]
        for value, label in ticks(*x_range):
            self.line([(value, y) for y in y_range], "#e6e8eb", width=1)
            self.axes.append(_text(self._at((value, y_range[0]))[0], BOTTOM + 16, label))
        for value, label in ticks(*y_range):
            self.line([(x, value) for x in x_range], "#e6e8eb", width=1)
            self.axes.append(_text(LEFT - 5, self._at((x_range[0], value))[1] + 4, label, "end"))

    def _at(self, point: Pair) -> Pair:
        across, up = (
            (v - low) / (high - low) for v, (low, high) in zip(point, (self.x_range, self.y_range))
        )
        return LEFT + across * (RIGHT - LEFT), BOTTOM - up * (BOTTOM - TOP)

    def _key(self, label: str, colour: str) -> None:
        if label:
            label = label if len(label) <= 24 else label[:23] + "…"
            self.keys.append(f'<tspan fill="{colour}" dx="10">● {escape(label)}</tspan>')

    def line(
        self, points: Iterable[Pair], colour: str = BLUE, label: str = "", width: float = 2
    ) -> None:
        path = " ".join(dict.fromkeys(f"{x:.1f},{y:.1f}" for x, y in map(self._at, points)))
        self.marks.append(
            f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
        )
        self._key(label, colour)

    def dots(self, points: Sequence[Pair], colour: str = BLUE, label: str = "") -> None:
        """At most 1,000 of the points, so that the page stays small."""
        circles = map(self._at, random.Random(0).sample(points, min(len(points), 1000)))
        shapes = "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3"/>' for x, y in circles)
        self.marks.append(f'<g fill="{colour}" fill-opacity="0.6">{shapes}</g>')
        self._key(label, colour)

    def level_line(self, constant: float, a: float, b: float, colour: str = "#222") -> None:
        """The line constant + a·x + b·y = 0."""
        (left, right), (low, high) = self.x_range, self.y_range
        if abs(a) * (right - left) > abs(b) * (high - low):
            self.line([(-(constant + b * y) / a, y) for y in self.y_range], colour)
        elif b:
            self.line([(x, -(constant + a * x) / b) for x in self.x_range], colour)

    def svg(self) -> str:
        box = f'x="{LEFT}" y="{TOP}" width="{RIGHT - LEFT}" height="{BOTTOM - TOP}"'
        window = f'viewBox="{LEFT} {TOP} {RIGHT - LEFT} {BOTTOM - TOP}"'  # This clips the marks.
        body = (
            f"<svg {box} {window}>{''.join(self.marks)}</svg>"
            f'<rect {box} fill="none" stroke="{GREY}"/>{"".join(self.axes)}'
            f'<text x="{LEFT - 10}" y="18">{"".join(self.keys)}</text>'
        )
        return _picture(self.title, HEIGHT, body)


def whiskers(rows: Sequence[tuple[str, float, Optional[float], Optional[float]]]) -> str:
    """Each row's name, and its log-odds with any limits, on an axis that is marked in odds."""
    low, high = span([0.0, *(value for row in rows for value in row[1:] if value is not None)])
    left, step, bottom = 190, 20, 20 * len(rows) + 8

    def across(value: float) -> float:
        return left + (RIGHT - left) * min(1, max(0, (value - low) / (high - low)))

    parts = [f'<path d="M{across(0):.1f} 0V{bottom}" stroke="{GREY}"/>']
    for value in _round_ratios(low, high):
        label = f"{math.exp(value):.4g}" if abs(value) < 700 else f"e^{value:.3g}"
        parts.append(_text(across(value), bottom + 16, label))
        parts.append(f'<path d="M{across(value):.1f} {bottom}v4" stroke="{GREY}"/>')
    for k, (name, estimate, lower, upper) in enumerate(rows):
        y = step * k + 14
        parts.append(
            _text(left - 8, y + 4, name if len(name) <= 28 else f"{name[:13]}…{name[-14:]}", "end")
        )
        if lower is not None and upper is not None:
            parts.append(
                f'<path d="M{across(lower):.1f} {y}H{across(upper):.1f}" stroke="{BLUE}"/>'
            )
        parts.append(f'<circle cx="{across(estimate):.1f}" cy="{y}" r="3.5" fill="{BLUE}"/>')
    parts.append(f'<path d="M{left} {bottom}H{RIGHT}" stroke="{GREY}"/>')
    return _picture("odds ratios", bottom + 26, "".join(parts))


def _round_ratios(low: float, high: float) -> list[float]:
    """The logs of up to four round odds ratios in this range, 1 among them."""
    steps = [math.log(base) for base in (1.001, 1.01, 1.1, 1.5, 2, 4, 10)]
    tens = max(1, math.ceil((high - low) / 4 / steps[-1]))
    step = next((step for step in steps if (high - low) / step < 4), tens * steps[-1])
    return [k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _picture(title: str, height: int, body: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        f'width="{WIDTH}" role="img" font-family="sans-serif" font-size="12">'
        f'<title>{escape(title)}</title><rect width="100%" height="100%" fill="#fff"/>{body}</svg>'
    )
