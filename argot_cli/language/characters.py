"""Classes of characters."""

import numpy as np
from numpy.typing import NDArray

CHINESE_RANGES = ((0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF))
CHINESE = "".join(f"{chr(first)}-{chr(last)}" for first, last in CHINESE_RANGES)
"""For a character class."""

NEGATORS = frozenset("不没无非未别否莫勿沒無別")

NUMERALS = "零〇二三四五六七八九十百千万亿两萬億兩"
"""The Chinese numerals except 一, which is part of too many words to be always read as a number."""


def chinese_mask(text: str) -> NDArray[np.bool_]:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    inside: NDArray[np.bool_] = np.searchsorted(np.add(CHINESE_RANGES, (0, 1)).ravel(), codes, "right") % 2 == 1
    return inside
