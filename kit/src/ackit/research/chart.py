"""The progress chart: every measured attempt, and the best result so far."""

import io
from collections.abc import Callable
from itertools import cycle
from math import ceil, floor, log10

from PIL import Image, ImageDraw, ImageFont

from ackit.formatting import rounded
from ackit.research.results import Results

# Drawn at twice the size and reduced, which smooths the edges.
_WIDTH, _HEIGHT = 1800, 1000
_LEFT, _TOP, _RIGHT, _BOTTOM = 190, 170, 1740, 870
# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_INK, _GRID = "#222222", "#e4e4e4"


def progress_chart(results: Results) -> bytes:
    """A PNG with no metadata. Attempts that were not kept, or that the review refused, are hollow."""
    attempts = [row for row in results.rows if row.is_attempt]
    values = [row.metric for row in results.rows if row.metric is not None] or [0.0]
    image = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
    draw = ImageDraw.Draw(image)
    draw.font = ImageFont.load_default(28)
    place = _draw_axes(draw, max(1, len(attempts)), min(values), max(values))
    draw.text((_LEFT, 50), f"{results.metric[:90]} ({results.direction} is better)", _INK, anchor="lm")

    best = results.baseline
    steps = [place(0, best)] if best is not None else []
    colours = dict(zip(sorted({row.researcher for row in attempts}), cycle(_COLOURS), strict=False))
    dots = []
    number = 0
    for row in results.rows:
        number += row.is_attempt
        if best is not None:
            steps.append(place(number, best))
        if row.metric is not None and row.is_attempt:
            dots.append((place(number, row.metric), colours[row.researcher], row.stands))
        if row.metric is not None and row.stands and (best is None or results.gain(best, row.metric) > 0):
            best = row.metric
            steps.append(place(number, best))
    draw.line(steps, _INK, width=4)
    for centre, colour, stands in dots:
        draw.circle(centre, 10, colour if stands else "white", colour, width=4)

    legend = [(name, colour, colour) for name, colour in colours.items() if name]
    position: float = _LEFT + 10
    for name, fill, outline in [*legend, ("kept", _INK, _INK), ("not kept", "white", _INK)]:
        draw.circle((position, 110), 10, fill, outline, width=4)
        draw.text((position + 20, 110), name, _INK, anchor="lm")
        position += draw.textlength(name) + 60
    draw.line([(position - 10, 110), (position + 30, 110)], _INK, width=4)
    draw.text((position + 40, 110), "best so far", _INK, anchor="lm")
    png = io.BytesIO()
    image.reduce(2).save(png, "PNG")
    return png.getvalue()


def _draw_axes(
    draw: ImageDraw.ImageDraw, attempts: int, low: float, high: float
) -> Callable[[float, float], tuple[float, float]]:
    margin = (high - low) / 20 or abs(high) / 20 or 1
    low, high = low - margin, high + margin

    def place(attempt: float, value: float) -> tuple[float, float]:
        return _LEFT + attempt / attempts * (_RIGHT - _LEFT), _BOTTOM - (value - low) / (high - low) * (
            _BOTTOM - _TOP
        )

    for value in _ticks(low, high):
        height = place(0, value)[1]
        draw.line([(_LEFT, height), (_RIGHT, height)], _GRID, width=2)
        draw.text((_LEFT - 20, height), rounded(value), _INK, anchor="rm")
    for attempt in filter(float.is_integer, _ticks(0, attempts)):
        draw.text((place(attempt, low)[0], _BOTTOM + 20), rounded(attempt), _INK, anchor="mt")
    draw.line([(_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)], _INK, width=2)
    draw.text(((_LEFT + _RIGHT) / 2, _BOTTOM + 75), "attempt", _INK, anchor="mt")
    return place


def _ticks(low: float, high: float) -> list[float]:
    unit = 10.0 ** floor(log10((high - low) / 6))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= 8)
    return [step * multiple for multiple in range(ceil(low / step), floor(high / step) + 1)]
