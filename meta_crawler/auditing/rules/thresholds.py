"""The numbers in the rules that users may change. Each is a flag of `audit` and `diff`."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any


def _threshold(default: float, meaning: str, kind: type[float] = int) -> Any:
    read = partial(_number, kind)
    flag = {"metavar": "N"}
    return field(default=default, metadata={"read": read, "meaning": meaning, "flag": flag})


def _number(kind: type[float], value: object) -> float:
    with suppress(ValueError):
        if 0 <= (number := kind(str(value))) < math.inf:
            return number
    raise ValueError(f"{value!r} is not a {'whole ' if kind is int else ''}number of 0 or more")


@dataclass(frozen=True, slots=True)
class Thresholds:
    title_min: int = _threshold(30, "the fewest characters in a title")
    title_max: int = _threshold(60, "the most characters in a title")
    description_min: int = _threshold(70, "the fewest characters in a description")
    description_max: int = _threshold(155, "the most characters in a description")
    image_min_pixels: int = _threshold(200, "the least width and height of a social image")
    image_max_pixels: int = _threshold(4096, "the most width and height of a social image")
    image_max_mb: float = _threshold(5, "the largest social image, in MB of 1,048,576 bytes", float)
    image_ratio_percent: float = _threshold(
        25, "how far a large card's image may be from 1.91:1", float
    )
    asset_max_mb: float = _threshold(1, "the largest image or font of a page; scripts get twice it")
    words_min: int = _threshold(20, "the fewest words of its own on a page")
    inlinks_min: int = _threshold(3, "the fewest pages that link to a page with traffic")
    redirects_max: int = _threshold(1, "the most redirects on the way to a page")
    depth_max: int = _threshold(3, "the most clicks from the start page to a page")
